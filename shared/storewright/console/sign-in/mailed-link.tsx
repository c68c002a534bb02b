// What a mailed link opens. Only a click spends it, so a mail scanner does no harm.

import { useState } from "preact/hooks";
import { HERE } from "../client/http";
import { Choice, Form } from "../ui/form";
import { Gate } from "./gate";
import { signIn, takeAskingPage } from "./session";

/** The person sees whose link it is, since someone could send them one of their own. */
function addressIn(code: string) {
  try {
    const claims = code.slice("swl_".length).split(".")[0] ?? "";
    return String(JSON.parse(atob(claims.replaceAll("-", "+").replaceAll("_", "/"))).email);
  } catch {
    return undefined;
  }
}

export function MailedLink({ code }: { code: string }) {
  const [isDone, setDone] = useState(false);
  const home = new URLSearchParams(location.search).get("page") === "consent" ? undefined : `${HERE}/`;
  const email = addressIn(code);
  const enter = async (fields: FormData) => {
    await signIn(code, fields.has("remember"));
    history.replaceState(null, "", location.pathname);
    const next = takeAskingPage(home ? "console" : "consent") ?? home;
    if (next) location.replace(next);
    else setDone(true);
  };
  if (isDone)
    return <Gate title="You are signed in" lead="Go back to your assistant, and connect it again in this browser." />;
  if (!email) return <Gate title="This link does not work" lead="Open the whole link that you got." />;
  const lead = (
    <>
      Continue as <b>{email}</b>.
    </>
  );
  return (
    <Gate title="Sign in" lead={lead}>
      <Form verb="Sign in" onSubmit={enter}>
        <Choice name="remember" label="Stay signed in on this device" defaultChecked />
      </Form>
      {home && <a href={home}>Ask for a new link</a>}
    </Gate>
  );
}
