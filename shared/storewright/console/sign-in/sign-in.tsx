import type { ComponentChildren } from "preact";
import { type AnswerOf, HERE, sendJson } from "../client/http";
import { useQuery } from "../live/query";
import { Button } from "../ui/button";
import { Choice, Field, Form, textOf } from "../ui/form";
import { Gate } from "./gate";
import { type Session, signIn, startSso } from "./session";

const HINT =
  "You got a token with your invitation, and an owner can send a new link. " +
  "On your own machine, paste the link that “storewright dev” printed.";

const loadOptions = () => sendJson<AnswerOf<"/sign-in/options", "get">>("get", `${HERE}/sign-in/options`);

export function SignIn({ why, onSignedIn }: { why: ComponentChildren; onSignedIn: (session: Session) => unknown }) {
  const sso = useQuery("options", loadOptions, []).data?.sso;
  const submit = async (fields: FormData) =>
    onSignedIn(await signIn(textOf(fields, "credential"), fields.has("remember")));
  return (
    <Gate title="Sign in" lead={why}>
      {sso && (
        <>
          <Button onClick={() => startSso(sso)}>Continue with single sign-on</Button>
          <p class="or">or</p>
        </>
      )}
      <Form verb="Sign in" onSubmit={submit}>
        <Field label="Access token or sign-in link" hint={HINT}>
          <input name="credential" type="password" required autocomplete="current-password" />
        </Field>
        <Choice name="remember" label="Stay signed in on this device" />
      </Form>
    </Gate>
  );
}
