import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { useQuery } from "../live/query";
import { Button } from "../ui/button";
import { Choice, Field, Form, textOf } from "../ui/form";
import { Loading } from "../ui/loaded";
import { Gate } from "./gate";
import { askForLink, loadOptions, type Page, type Session, signIn, startSso } from "./session";

const HINT =
  "You got a token with your invitation, and an owner can send a new link. " +
  "On your own machine, paste the link that “storewright dev” printed.";

interface Props {
  why: ComponentChildren;
  page?: Page;
  onSignedIn: (session: Session) => unknown;
}

export function SignIn({ why, page = "console", onSignedIn }: Props) {
  const { data: options, error } = useQuery("options", loadOptions, []);
  const [wantsToken, setWantsToken] = useState(false);
  const [sentTo, setSentTo] = useState("");
  const { sso, mail } = options ?? {};
  const withToken = async (fields: FormData) =>
    onSignedIn(await signIn(textOf(fields, "credential"), fields.has("remember")));
  const byMail = async (fields: FormData) => {
    await askForLink(textOf(fields, "email"), page);
    setSentTo(textOf(fields, "email"));
  };
  if (sentTo) {
    const lead = (
      <>
        If <b>{sentTo}</b> is a member's address, a link is on its way. Open it in this browser, within 15 minutes.
      </>
    );
    return (
      <Gate title="Check your mail" lead={lead}>
        <Button onClick={() => setSentTo("")}>Nothing came? Try again</Button>
      </Gate>
    );
  }
  if (!options && !error) return <Loading />;
  return (
    <Gate title="Sign in" lead={why}>
      {sso && (
        <>
          <Button onClick={() => startSso(sso)}>Continue with single sign-on</Button>
          <p class="or">or</p>
        </>
      )}
      {mail && !wantsToken ? (
        <Form key="mail" verb="E-mail me a link" onSubmit={byMail}>
          <Field label="Your e-mail address">
            <input name="email" type="email" required autocomplete="email" />
          </Field>
        </Form>
      ) : (
        <Form key="token" verb="Sign in" onSubmit={withToken}>
          <Field label="Access token or sign-in link" hint={HINT}>
            <input name="credential" type="password" required autocomplete="current-password" />
          </Field>
          <Choice name="remember" label="Stay signed in on this device" />
        </Form>
      )}
      {mail && (
        <Button class="link" onClick={() => setWantsToken(!wantsToken)}>
          {wantsToken ? "Get a link by e-mail instead" : "Use an access token instead"}
        </Button>
      )}
    </Gate>
  );
}
