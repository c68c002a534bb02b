// What a mailed link opens, and where the identity provider sends a browser back to.

import "./page.css";
import { Gate } from "../sign-in/gate";
import { MailedLink } from "../sign-in/mailed-link";
import { finishSso } from "../sign-in/session";
import { show } from "./page";

async function returnFromProvider() {
  show(<Gate title="Signing you in…" />);
  const { from, problem } = await finishSso();
  if (from && !problem) return location.replace(from);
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

addEventListener("hashchange", () => location.reload());
if (location.hash.startsWith("#swl_")) show(<MailedLink code={location.hash.slice(1)} />);
else void returnFromProvider();
