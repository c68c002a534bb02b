// Chooses what the Site screen shows, and in which language.

import { can, locales } from "../../client/store";
import { pickEntry } from "../../entries/picker";
import { touches } from "../../live/changes";
import { useQuery } from "../../live/query";
import { useAction } from "../../ui/action";
import { IconButton } from "../../ui/button";
import { go } from "../../ui/place";
import { languageName, words } from "../../ui/words";
import { listed, type Open, openOf, routeOf, useElements } from "./documents";
import { newPage } from "./new-page";

const MOST_PAGES = 200;
const SEARCH = "search";

interface Props {
  open: Open;
  locale: string;
  onLocale: (locale: string) => void;
}

export function Chooser({ open, locale, onLocale }: Props) {
  const { run } = useAction();
  const folder = `${locales.value[0]}/pages`;
  const pages = useQuery(
    folder,
    () => listed<{ title?: string }>(folder, ["title"], MOST_PAGES),
    (change) => touches(change, `${folder}/`),
  ).data;
  const templates = useQuery(
    "templates",
    () => listed<{ name?: string }>("templates/web", ["name"]),
    (change) => touches(change, "templates/web/"),
  ).data;
  const elements = useElements().data;
  const groups = [
    { type: "page", label: "Pages", rows: pages?.rows.map(({ id, title }) => ({ id, name: title })) },
    {
      type: "template",
      label: "Templates",
      rows: templates?.rows.filter(({ id }) => !id.startsWith("general/pages/")),
    },
    { type: "visualComponent", label: "Elements", rows: elements },
  ];
  const optionsOf = ({ type, rows = [] }: (typeof groups)[number]) => {
    const isLacking = type === open.type && !rows.some(({ id }) => id === open.id);
    return [...rows, ...(isLacking ? [{ id: open.id, name: "" }] : [])]
      .map(({ id, name }) => ({ value: `${type}/${id}`, name: name || words(id.split("/").at(-1) ?? id) }))
      .toSorted((a, b) => a.name.localeCompare(b.name));
  };
  const choose = async (select: HTMLSelectElement) => {
    if (select.value !== SEARCH) return go(routeOf(openOf(select.value.split("/")), { locale }));
    select.value = `${open.type}/${open.id}`;
    const found = await pickEntry("pages");
    if (found) go(routeOf({ type: "page", id: found.id }, { locale }));
  };
  return (
    <div class="row site-chooser">
      <select
        aria-label="Page or template"
        value={`${open.type}/${open.id}`}
        onChange={({ currentTarget }) => run(() => choose(currentTarget))}
      >
        {groups.map((group) => (
          <optgroup key={group.type} label={group.label}>
            {optionsOf(group).map(({ value, name }) => (
              <option key={value} value={value}>
                {name}
              </option>
            ))}
            {group.type === "page" && pages?.isCut && <option value={SEARCH}>Find another page…</option>}
          </optgroup>
        ))}
      </select>
      {locales.value.length > 1 && (
        <select aria-label="Language" value={locale} onChange={(event) => onLocale(event.currentTarget.value)}>
          {locales.value.map((each) => (
            <option key={each} value={each}>
              {languageName(each)}
            </option>
          ))}
        </select>
      )}
      {can("content.write") && <IconButton icon="plus" label="New page" onClick={newPage} />}
    </div>
  );
}
