// The Content screen: the collections, the open listing or entry, and the Content assistant.

import { Chat, type Editor } from "../../chat/chat";
import { locales, session } from "../../client/store";
import { useDraft } from "../../drafts/draft";
import { loadRegistry, unregistered } from "../../entries/collections";
import { touches } from "../../live/changes";
import { useQuery } from "../../live/query";
import { Loaded } from "../../ui/loaded";
import { go, place, route } from "../../ui/place";
import { Workspace } from "../../ui/workspace";
import type { ScreenProps } from "../props";
import { CollectionList } from "./collection-list";
import { Entry } from "./entry/entry";
import { Listing } from "./listing/listing";

const EXAMPLES = ["What is the title of the latest article?", "Write a short summary for the open entry"];

function opened([collection, locale = "", ...id]: string[]) {
  return {
    collection: collection || "pages",
    locale: locales.value.includes(locale) ? locale : locales.value[0],
    id: id.join("/"),
  };
}

/** What the open entry holds now, with what is not saved yet. */
const shown = new Map<string, Record<string, unknown>>();

function OpenEntry({ collection, locale, id }: ReturnType<typeof opened>) {
  const path = `${locale}/${collection}/${id}`;
  const { title, slug, status } = useDraft(path).values;
  shown.clear();
  shown.set(path, { title, slug, status });
  return <Entry collection={collection} locale={locale} id={id} />;
}

// It reads the address, not props: the chat asks for the context straight after `applied`, before any redraw.
const editor: Editor = {
  context() {
    const { collection, locale, id } = opened(place.value.parts);
    return {
      activeTableId: collection,
      activeDocument: id ? { id, tableId: collection, ...shown.get(`${locale}/${collection}/${id}`) } : null,
      locale,
      currentUser: { id: session.value.subject },
    };
  },
  applied(name, _input, { tableId, documentId }) {
    if (place.value.screen !== "content") return;
    const { locale } = opened(place.value.parts);
    if (name === "content_set_active_collection") go(route("content", String(tableId), locale));
    if (name === "content_set_active_document") {
      const [collection = "", ...id] = String(documentId).split("/");
      go(route("content", collection, locale, ...id));
    }
  },
};

export function Content({ parts }: ScreenProps) {
  const open = opened(parts);
  const registry = useQuery("registry", loadRegistry, (change) => touches(change, "setup/data"));
  const key = Object.values(open).join("/");
  const main = open.id ? (
    <OpenEntry key={key} {...open} />
  ) : (
    <Loaded query={registry}>
      {({ collections }) => (
        <Listing
          key={key}
          collection={collections.find((each) => each.key === open.collection) ?? unregistered(open.collection)}
          locale={open.locale}
        />
      )}
    </Loaded>
  );
  const list = registry.data && <CollectionList registry={registry.data} current={open.collection} />;
  const chat = <Chat mode="content" name="Content assistant" examples={EXAMPLES} editor={editor} />;
  return (
    <Workspace
      panes={[
        { kind: "list", label: "Collections", content: list },
        { kind: "main", label: open.id ? "Entry" : "Entries", content: main },
        { kind: "chat", label: "Assistant", content: chat },
      ]}
    />
  );
}
