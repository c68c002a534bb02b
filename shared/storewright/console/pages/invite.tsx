// What an invitation's link opens. Accepting it leads into the console.

import "./page.css";
import { HERE, type Shape } from "../client/http";
import { Problem, problemOf } from "../client/problems";
import { Gate } from "../sign-in/gate";
import { ROLE_MAY } from "../sign-in/roles";
import { loadOptions, post, signIn } from "../sign-in/session";
import { Choice, Copyable, Form } from "../ui/form";
import { words } from "../ui/words";
import { pageFacts, show } from "./page";

type Invitation = Shape<"InvitationPreview">;

// The addresses that a link can be mailed to.
const EMAIL = /^[\w.+'-]+@[\w-]+(\.[\w-]+)+$/;
const { mcpUrl } = pageFacts<{ mcpUrl?: string }>();

const consoleOf = ({ storeId }: Invitation) => `${HERE}/#/${storeId}`;

const Welcome = ({ invitation, token }: { invitation: Invitation; token: string }) => (
  <Gate title={`Welcome to ${invitation.storeName}`} lead="You are a member now.">
    <Copyable
      label="Your access token"
      value={token}
      hint="It is shown only now. Keep it in your password manager: you sign in with it."
    />
    {mcpUrl && (
      <Copyable
        label="Connect your assistant"
        value={mcpUrl}
        hint="Add this address to Claude, ChatGPT, Cursor or VS Code as an MCP server, then sign in."
      />
    )}
    <a class="button primary" href={consoleOf(invitation)}>
      Open the console
    </a>
  </Gate>
);

function Offer({ invitation, credential }: { invitation: Invitation; credential: string }) {
  const { subject, role, publish, invitedBy, expiresAt } = invitation;
  const accept = async (fields: FormData) => {
    const options = await loadOptions().catch(() => null);
    const { accessToken = "" } = await signIn(credential, fields.has("remember"));
    history.replaceState(null, "", location.pathname);
    // Whoever can sign in by e-mail has no token to keep.
    if (options?.mail && EMAIL.test(subject)) location.replace(consoleOf(invitation));
    else show(<Welcome invitation={invitation} token={accessToken} />);
  };
  const lead = (
    <>
      <b>{invitedBy === "owner" ? "The owner" : invitedBy}</b> has invited you. This link works once.
    </>
  );
  return (
    <Gate title={`Join ${invitation.storeName}`} lead={lead}>
      <dl class="facts">
        <dt>Invited as</dt>
        <dd>{subject}</dd>
        <dt>Role</dt>
        <dd>{words(role)}</dd>
        <dt>You may</dt>
        <dd>{ROLE_MAY[role] + (publish && role !== "owner" ? ", and publish" : "")}</dd>
        <dt>Expires</dt>
        <dd>{new Date(expiresAt).toLocaleString("en", { dateStyle: "long", timeStyle: "short" })}</dd>
      </dl>
      <Form verb="Accept invitation" onSubmit={accept}>
        <Choice name="remember" label="Stay signed in on this device" defaultChecked />
      </Form>
    </Gate>
  );
}

async function open() {
  const credential = location.hash.slice(1);
  try {
    if (!credential) throw new Problem("This address has no invitation in it. Open the whole link that you got.");
    show(<Offer invitation={await post("/sign-in/invitation", { credential })} credential={credential} />);
  } catch (error) {
    show(
      <Gate title="This link does not work" lead={problemOf(error)}>
        <a class="button" href={`${HERE}/`}>
          Already a member? Open the console
        </a>
      </Gate>,
    );
  }
}

addEventListener("hashchange", open);
void open();
