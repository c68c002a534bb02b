// An entry's earlier versions in one language, to read and to bring back.

import { core, write } from "../../../client/api";
import type { Shape } from "../../../client/http";
import { can } from "../../../client/store";
import { flushAll, requireSaved } from "../../../drafts/draft";
import { labelOf } from "../../../fields/declared";
import { FieldsForm } from "../../../fields/form";
import { touches } from "../../../live/changes";
import { usePages } from "../../../live/pages";
import { useQuery } from "../../../live/query";
import { toastChange } from "../../../review/change";
import { Opening } from "../../../review/opening";
import { Button } from "../../../ui/button";
import { Dialog, showDialog } from "../../../ui/dialog";
import { Loaded, ShowMore } from "../../../ui/loaded";
import { route, withQuery } from "../../../ui/place";
import { when } from "../../../ui/time";
import { words } from "../../../ui/words";
import { withTitle } from "./entry-form";
import type { OpenEntry } from "./open-entry";

type Version = Shape<"DocumentVersion">;

function whatChanged({ action, keys }: Version, { schema }: OpenEntry) {
  if (action !== "updated") return words(action);
  const tops = new Set(keys.map((key) => key.split(".")[0] ?? ""));
  return [...tops]
    .map((key) => labelOf(schema.fields.find((field) => field.key === key) ?? { key, kind: "text" }))
    .join(", ");
}

function Earlier({ entry, version, restore }: { entry: OpenEntry; version: number; restore?: () => unknown }) {
  const { path } = entry.draft;
  const query = useQuery([path, version], () => core("/admin/read", { path, rev: version }), []);
  return (
    <Loaded query={query}>
      {({ values }) => (
        <div class="stack">
          {restore && (
            <Button class="primary small fields-add" onClick={restore}>
              Restore this version
            </Button>
          )}
          <FieldsForm
            fields={withTitle(entry.schema.fields).filter(({ key }) => values[key] != null)}
            values={values}
            locale={entry.locale}
            onSet={() => {}}
            readOnly
          />
        </div>
      )}
    </Loaded>
  );
}

function Versions({ entry, close }: { entry: OpenEntry; close: () => void }) {
  const { path } = entry.draft;
  const pages = usePages(
    ["versions", path],
    async (cursor) => {
      const page = await core("/admin/versions", { path, cursor });
      return { rows: page.versions, cursor: page.cursor };
    },
    (change) => touches(change, path),
  );
  const restore = async (version: number) => {
    await requireSaved();
    const { changeId } = await write("/admin/restore", { path, version, via: "console" });
    close();
    toastChange("Restored in the working copy.", changeId);
  };
  const line = (each: Version, place: number) => {
    const who = each.subject?.startsWith("oidc:") ? "A colleague" : each.subject;
    const summary = (
      <span>
        <b>{place === 0 ? "Now" : each.at && when(each.at)}</b>{" "}
        <span class="muted">{[whatChanged(each, entry), who].filter(Boolean).join(" · ")}</span>
      </span>
    );
    if (each.action === "deleted" || each.action === "purged") return <p key={each.version}>{summary}</p>;
    return (
      <Opening key={each.version} class="entry-versions" summary={summary}>
        <Earlier
          entry={entry}
          version={each.version}
          restore={place > 0 && can("content.write") ? () => restore(each.version) : undefined}
        />
      </Opening>
    );
  };
  return (
    <Dialog title={`Earlier versions of “${entry.title}”`} size="wide" onClose={close}>
      <Loaded query={pages}>{({ rows }) => rows.map(line)}</Loaded>
      <ShowMore pages={pages} />
      <a href={withQuery(route("history"), { path })}>See what each change did, in History</a>
    </Dialog>
  );
}

export async function showVersions(entry: OpenEntry) {
  await flushAll();
  void showDialog((close) => <Versions entry={entry} close={close} />);
}
