// The site's menu.

import { useState } from "preact/hooks";
import { read } from "../../../client/api";
import { Problem } from "../../../client/problems";
import { locales } from "../../../client/store";
import { isObject } from "../../../drafts/values";
import { EntryPicker } from "../../../entries/picker";
import { touches } from "../../../live/changes";
import { useQuery } from "../../../live/query";
import { Button } from "../../../ui/button";
import { ask } from "../../../ui/dialog";
import { Choice, Field, textOf } from "../../../ui/form";
import { Badge, Card } from "../../../ui/layout";
import { words } from "../../../ui/words";
import { type Localized, mainText, TextsFields, textsOf, typedTexts } from "../parts/by-language";
import { confirmRemoval } from "../parts/confirm";
import { WhenLoaded } from "../parts/controls";
import { completed } from "../parts/links";
import { Rows } from "../parts/rows";
import { moved, type Setting, useSetting, withEdits } from "../parts/setting";

interface Link {
  page?: string;
  href?: string;
  label?: Localized;
  order?: number;
}
type Page = { title?: string; status?: string } | null;

const MOST = 50;
const STEP = 10;

function linksIn(nav: unknown) {
  const links = Object.entries(isObject(nav) ? nav : {}).filter((pair): pair is [string, Link] => isObject(pair[1]));
  const orderOf = ({ order }: Link) => (typeof order === "number" ? order : Number.MAX_SAFE_INTEGER);
  return links.sort((one, other) => orderOf(one[1]) - orderOf(other[1]));
}

function putInOrder(web: Setting, keys: string[]) {
  for (const [place, key] of keys.entries()) web.set(["nav", key, "order"], (place + 1) * STEP);
}

function LinkFields({ link }: { link?: Link }) {
  const [isPage, setIsPage] = useState(!link?.href || Boolean(link.page));
  const [page, setPage] = useState(link?.page);
  return (
    <>
      <fieldset class="bare row">
        <legend class="unseen">It leads to</legend>
        <Choice isRadio name="kind" value="page" label="A page" checked={isPage} onChange={() => setIsPage(true)} />
        <Choice
          isRadio
          name="kind"
          value="href"
          label="An address"
          checked={!isPage}
          onChange={() => setIsPage(false)}
        />
      </fieldset>
      <input type="hidden" name="page" value={page ?? ""} />
      {isPage ? (
        <EntryPicker label="Page" collection="pages" value={page} onChange={setPage} />
      ) : (
        <Field label="Address" hint="Such as /products/bowl, or www.example.com.">
          <input name="href" required defaultValue={link?.href} />
        </Field>
      )}
      <TextsFields
        label="Words"
        name="label"
        value={link?.label}
        isRequired={!isPage}
        hint={isPage ? "If empty, the page's title." : undefined}
      />
    </>
  );
}

function editLink(web: Setting, key?: string, opened?: Link) {
  const save = (fields: FormData) => {
    const isPage = fields.get("kind") === "page";
    const page = isPage ? textOf(fields, "page") : undefined;
    if (isPage && !page) throw new Problem("Choose the page that it leads to.");
    const href = isPage ? undefined : completed(textOf(fields, "href"));
    if (!isPage && !/^(\/|#|https?:\/\/.|mailto:|tel:)/i.test(href ?? "")) {
      throw new Problem("That address cannot be a link. Type one such as /about or www.example.com.");
    }
    const edited: Link = { page, href, label: typedTexts(fields, "label", opened?.label) };
    const links = new Map(linksIn(web.latest(["nav"])));
    if (key) return web.set(["nav", key], withEdits(links.get(key), opened, edited));
    const wanted = page ?? "link";
    let free = wanted;
    for (let count = 2; links.has(free); count++) free = `${wanted}-${count}`;
    web.set(["nav", free], withEdits(undefined, undefined, edited));
    const orders = [...links.values()].map(({ order }) => order);
    if (orders.every((order) => typeof order === "number"))
      web.set(["nav", free, "order"], Math.max(0, ...orders) + STEP);
    else putInOrder(web, [...links.keys(), free]);
  };
  const title = key ? "Edit the link" : "Add a link";
  return ask({ title, verb: key ? "Save" : "Add", body: <LinkFields link={opened} />, onSubmit: save });
}

function usePages(ids: string[]) {
  const folder = `${locales.value[0]}/pages/`;
  const load = async () =>
    new Map(await Promise.all(ids.map(async (id) => [id, await read<Page>(folder + id)] as const)));
  return useQuery([folder, ids.toSorted()], load, (change) => touches(change, folder)).data;
}

function whyHidden(link: Link, page: Page | undefined) {
  if (link.href) return mainText(link.label) || page ? undefined : "Not shown: it has no words";
  if (page === null || !link.page) return "Not shown: its page is gone";
  return page?.status === "draft" ? "Not shown: its page is a draft" : undefined;
}

export function SiteMenu() {
  const web = useSetting("setup/web");
  const links = linksIn(web.values.nav);
  const keys = links.map(([key]) => key);
  const pages = usePages(links.flatMap(([, { page }]) => page || []));
  const rows = links.map(([key, link], place) => {
    const page = pages?.get(link.page ?? "");
    const pageTitle = page?.title || words(link.page ?? key);
    const title = mainText(link.label) || pageTitle;
    const others = locales.value.slice(1).flatMap((locale) => textsOf(link.label)[locale] ?? []);
    const hidden = whyHidden(link, page);
    return {
      key,
      title,
      detail: [link.page ? `The page “${pageTitle}”` : link.href, ...others].join(" · "),
      extra: hidden && <Badge tone="notice">{hidden}</Badge>,
      move: (by: number) => putInOrder(web, moved(keys, place, by)),
      edit: () => editLink(web, key, link),
      remove: () =>
        confirmRemoval(title, "Only this link leaves the menu. What it leads to stays.", () =>
          web.set(["nav", key], undefined),
        ),
    };
  });
  return (
    <WhenLoaded draft={web}>
      <Card title="The menu" actions={links.length < MOST && <Button onClick={() => editLink(web)}>Add a link</Button>}>
        <Rows label="Links in the menu" rows={rows} none="The menu has no links yet." />
        {web.problemAt(["nav"]) && <p class="problem">{web.problemAt(["nav"])}</p>}
      </Card>
    </WhenLoaded>
  );
}
