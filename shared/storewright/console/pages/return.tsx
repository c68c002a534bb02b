// Where the identity provider sends a browser back to.

import "./page.css";
import { Gate } from "../sign-in/gate";
import { finishSso } from "../sign-in/session";
import { show } from "./page";

show(<Gate title="Signing you in…" />);
const { from, problem } = await finishSso();
if (from && !problem) location.replace(from);
else {
  show(
    <Gate title="You are not signed in" lead={problem}>
      {from && (
        <a class="button" href={from}>
          Try again
        </a>
      )}
    </Gate>,
  );
}
