// Says what came of a change to many documents.

import type { Shape } from "../client/http";
import { plainly } from "../client/problems";
import { toastChange } from "../review/change";
import { Dialog, showDialog } from "../ui/dialog";
import { routeTo } from "../ui/place";
import { toast } from "../ui/toasts";
import "./entries.css";

export function tellOutcome(done: string, { changeId, conflicts, conflicting, warning }: Shape<"ChangedMany">) {
  if (changeId) toastChange(conflicting ? "Done, but not for all." : done, changeId);
  else if (!conflicting) toast("Nothing needed changing.");
  if (warning) toast(plainly(warning), "notice");
  if (!conflicting) return;
  void showDialog((close) => (
    <Dialog title="These are left as they were" onClose={close}>
      <div class="entries-users">
        <ul>
          {conflicts.map(({ path, message }) => (
            <li key={path}>
              <a href={routeTo(path)}>{plainly(path)}</a>
              <small>{plainly(message ?? "")}</small>
            </li>
          ))}
        </ul>
        {conflicting > conflicts.length && <p>And {(conflicting - conflicts.length).toLocaleString()} more.</p>}
      </div>
    </Dialog>
  ));
}
