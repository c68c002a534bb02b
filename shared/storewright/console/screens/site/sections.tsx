// A page's sections: their order, adding one, and the fields of each.

import { read, write } from "../../client/api";
import type { Values } from "../../client/http";
import { can } from "../../client/store";
import { type At, type Draft, valueAt } from "../../drafts/draft";
import { isObject } from "../../drafts/values";
import { type Declared, FieldsForm } from "../../fields/form";
import { touches } from "../../live/changes";
import { useQuery } from "../../live/query";
import { Button } from "../../ui/button";
import { Dialog, showDialog } from "../../ui/dialog";
import { Loaded, Loading } from "../../ui/loaded";
import { words } from "../../ui/words";
import { type ElementValues, useElements } from "./documents";
import { ItemActions } from "./items";
import { SectionSample } from "./section-sample";
import { originalOf, type Source, useEntryDraft } from "./sources";

type Element = ElementValues & { id: string };
const SECTIONS = "sections";
const nameOf = (id: unknown, elements: Element[]) => elements.find((each) => each.id === id)?.name || words(String(id));

/** Whether the entry has a field for sections, and a template that shows it. */
async function holdsSections(name: string) {
  const ownOrShared = async <Shown,>(folder: string, isUsed: (own: Shown) => unknown) => {
    const own = await read<Shown>(`${folder}/general/${name}`);
    return own && isUsed(own) ? own : read<Shown>(`${folder}/${name.split("/")[0]}`);
  };
  const [schema, template] = await Promise.all([
    ownOrShared<{ fields?: Declared[] }>("schemas", () => true),
    ownOrShared<{ html?: string }>("templates/web", (own) => own.html?.trim()),
  ]);
  return Boolean(schema?.fields?.some(({ key }) => key === SECTIONS) && template?.html?.includes(SECTIONS));
}

interface Props {
  /** The entry, in the language that is shown. */
  path: string;
  onOpen: (section: Source) => void;
}

export function Sections({ path, onOpen }: Props) {
  const name = path.slice(path.indexOf("/") + 1);
  const draft = useEntryDraft(path);
  const elements = useElements();
  const holds = useQuery(
    name,
    () => holdsSections(name),
    (change) => touches(change, "schemas/", "templates/web/"),
  );
  if (draft.isLoading) return <Loading />;
  const stored = draft.values[SECTIONS];
  const sections: unknown[] = Array.isArray(stored) ? stored : [];
  const kit = elements.data?.filter((each) => each.section) ?? [];
  const open = (place: number, text: string) =>
    onOpen({
      kind: "section",
      path,
      at: [SECTIONS, place],
      text,
      title: String(draft.values.title ?? ""),
      original: draft.isMissing ? originalOf(path) : undefined,
    });
  const add = async () => {
    const chosen = await chooseSection(kit);
    if (!chosen) return;
    // A place past the end adds to the list as it is now, which may have grown while the dialog was open.
    draft.set([SECTIONS, Number.MAX_SAFE_INTEGER], { type: "element", id: chosen.id, data: chosen.sample ?? {} });
    open(sections.length, chosen.id);
  };
  const row = (section: unknown, place: number) => {
    const id = String(valueAt(section, ["id"]));
    const label = nameOf(id, elements.data ?? []);
    const heading = valueAt(section, ["data", "heading"]);
    return (
      <li key={place} class="row">
        <Button class="link" onClick={() => open(place, id)}>
          {label}
        </Button>
        <span class="muted clipped" dir="auto">
          {typeof heading === "string" && heading}
        </span>
        {can("content.write") && (
          <ItemActions
            draft={draft}
            at={[SECTIONS, place]}
            name={`“${label}”`}
            onMoved={(to) => followFocus(place, to)}
          />
        )}
      </li>
    );
  };
  return (
    <Loaded query={elements}>
      {() => (
        <Loaded query={holds}>
          {(isReady) =>
            isReady && (kit.length || sections.length) ? (
              <>
                {sections.length ? (
                  <ol class="site-sections" aria-label="Sections">
                    {sections.map(row)}
                  </ol>
                ) : (
                  <p class="muted">No sections have been added to this page. They come below what it shows already.</p>
                )}
                <div class="row">
                  {can("content.write") && kit.length > 0 && (
                    <Button class="primary" onClick={add}>
                      Add a section
                    </Button>
                  )}
                </div>
              </>
            ) : (
              <NoKit name={name} />
            )
          }
        </Loaded>
      )}
    </Loaded>
  );
}

/** Sections have no ids, so rows stay in their places and the focus goes along with the one that moved. */
function followFocus(from: number, to: number | undefined) {
  if (to === undefined) return;
  document.querySelectorAll<HTMLElement>(`.site-sections > :nth-child(${to + 1}) .icon`)[to < from ? 0 : 1]?.focus();
}

function NoKit({ name }: { name: string }) {
  const [collection, id = ""] = name.split("/");
  if (collection !== "pages") return <p class="muted">Sections are for pages. This one is laid out by its template.</p>;
  if (!can("templates.write"))
    return <p class="muted">This page cannot hold sections yet. Ask an owner to add them.</p>;
  return (
    <div class="row">
      <p class="muted">Sections are ready-made parts, such as a gallery, a form or questions and answers.</p>
      <Button class="primary" onClick={() => write("/project/kit/add", { pages: [id], via: "console" })}>
        Add sections to this site
      </Button>
    </div>
  );
}

const chooseSection = (kit: Element[]) =>
  showDialog<Element>((close) => (
    <Dialog title="Add a section" size="wide" onClose={close}>
      <ul class="site-kit">
        {kit.map((element) => (
          <li key={element.id}>
            <SectionSample id={element.id} />
            <Button onClick={() => close(element)}>{nameOf(element.id, kit)}</Button>
          </li>
        ))}
      </ul>
    </Dialog>
  ));

export function SectionFields({ draft, at }: { draft: Draft; at: At }) {
  const elements = useElements();
  const data = valueAt(draft.values, [...at, "data"]);
  const values: Values = isObject(data) ? data : {};
  const id = valueAt(draft.values, [...at, "id"]);
  return (
    <Loaded query={elements}>
      {(all) => (
        <FieldsForm
          fields={all.find((each) => each.id === id)?.fields ?? []}
          values={values}
          onSet={(inner, value) => draft.set([...at, "data", ...inner], value)}
          locale={draft.path.split("/")[0]}
          readOnly={!can("content.write")}
          draft={draft}
          within={[...at, "data"]}
        />
      )}
    </Loaded>
  );
}
