// What uses a file, an element or an entry.

import type { ComponentChildren } from "preact";
import { core } from "../client/api";
import type { Shape } from "../client/http";
import { plainly } from "../client/problems";
import { locales } from "../client/store";
import { usePages } from "../live/pages";
import { ask, Dialog, showDialog } from "../ui/dialog";
import { Loaded, ShowMore } from "../ui/loaded";
import { routeTo } from "../ui/place";
import { counted, languageName, words } from "../ui/words";
import "./entries.css";

const AT_FIRST = 8;

function User({ path, title }: Shape<"User">) {
  const [first = "", collection = ""] = path.split("/");
  if (first === "redirects") return <li>The redirect from {title}</li>;
  const isEntry = locales.value.includes(first);
  const language = locales.value.length > 1 ? ` · ${languageName(first)}` : "";
  const name = isEntry ? (title ?? words(path.split("/").slice(2).join(" "))) : plainly(path);
  const href = routeTo(path);
  return (
    <li class="row spread">
      <span dir="auto">{href ? <a href={href}>{name}</a> : name}</span>
      {isEntry && <small>{words(collection) + language}</small>}
    </li>
  );
}

/** With `isWarning`, it speaks to someone who is about to delete it. */
export function UsedBy({ path, isWarning }: { path: string; isWarning?: boolean }) {
  const pages = usePages(["used-by", path], async (cursor) => {
    const page = await core("/admin/used-by", { path, cursor, limit: cursor ? 100 : AT_FIRST });
    return { ...page, rows: page.usedBy };
  });
  return (
    <Loaded query={pages}>
      {({ rows, total = 0 }) =>
        total ? (
          <div class="entries-users">
            {isWarning ? (
              <p class="notice">This is in use. It will be missing from {counted(total, "place")}:</p>
            ) : (
              <b>Used in {counted(total, "place")}</b>
            )}
            <ul>
              {rows.map((user) => (
                <User key={user.path} {...user} />
              ))}
            </ul>
            <ShowMore pages={pages} />
          </div>
        ) : (
          <p class="muted">Nothing else uses it.</p>
        )
      }
    </Loaded>
  );
}

export const showUsedBy = (path: string, name: string) =>
  showDialog((close) => (
    <Dialog title={`Where “${name}” is used`} onClose={close}>
      <UsedBy path={path} />
    </Dialog>
  ));

interface Deletion<Result> {
  title: string;
  path: string;
  detail?: ComponentChildren;
  remove: () => Result | Promise<Result>;
}

/** Asks first, and shows what would be left without it. Gives what `remove` did, or undefined if declined. */
export const confirmDeletion = <Result,>({ title, path, detail, remove }: Deletion<Result>) =>
  ask({
    title,
    verb: "Delete",
    isDangerous: true,
    body: (
      <>
        <UsedBy path={path} isWarning />
        <p class="muted">{detail ?? "You can undo this in History."}</p>
      </>
    ),
    onSubmit: remove,
  });
