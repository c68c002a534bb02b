// Where a person lets an app, such as their own assistant, into a store.

import "./page.css";
import { useState } from "preact/hooks";
import { Problem, problemOf } from "../client/problems";
import { BEYOND_ROLE, Rights, Toolsets } from "../sign-in/consent-fields";
import { Gate } from "../sign-in/gate";
import { ROLES } from "../sign-in/roles";
import { post, resume, type Session, signOut } from "../sign-in/session";
import { SignIn } from "../sign-in/sign-in";
import { Button } from "../ui/button";
import { Field, Form } from "../ui/form";
import { pageFacts, show } from "./page";

interface Facts {
  app?: string;
  destination?: string;
  storeId?: string | null;
  suggested?: string[];
  toolsets?: Record<string, string>;
  problem?: string;
  /** The address that tells the app that it was not let in. */
  back?: string;
}

const facts = pageFacts<Facts>();

const back = (label: string) =>
  facts.back && (
    <a class="button" href={facts.back}>
      {label}
    </a>
  );

/** A sentence with a name in bold. */
const naming = (before: string, name: string | undefined, after: string) => (
  <>
    {before}
    <b>{name}</b>
    {after}
  </>
);

const askForConsent = (session: Session) => show(<Consent session={session} />);

const askToSignIn = () =>
  show(
    <SignIn page="consent" why={naming("", facts.app, " wants to work on your store.")} onSignedIn={askForConsent} />,
  );

function Consent({ session }: { session: Session }) {
  const stores = session.stores.filter(({ storeId }) => !facts.storeId || storeId === facts.storeId);
  const [picked, pick] = useState(0);
  const store = stores[picked];
  const account = (
    <footer class="row spread muted">
      <span>{naming("Signed in as ", session.operator ? "the operator" : session.subject, "")}</span>
      <Button class="link" onClick={() => signOut().then(askToSignIn)}>
        Sign out
      </Button>
    </footer>
  );
  if (!store) {
    return (
      <Gate
        title="No store to connect"
        lead={facts.storeId ? `You are not a member of “${facts.storeId}”.` : "There is no store yet."}
      >
        {back("Cancel")}
        {account}
      </Gate>
    );
  }
  const allow = async (fields: FormData) => {
    if (!fields.has("toolsets")) throw new Problem("Choose at least one group of tools.");
    const answer = {
      request: location.search.slice(1),
      storeId: store.storeId,
      role: ROLES.find((role) => role === fields.get("role")) ?? "viewer",
      publish: fields.has("publish"),
      also: BEYOND_ROLE.map(({ right }) => right).filter((right) => fields.has(right)),
      toolsets: fields.getAll("toolsets").map(String),
    };
    const { redirect } = await post("/authorize", answer, store.token);
    show(<Gate title="Connected" lead={naming("Returning you to ", facts.app, ". You can close this tab.")} />);
    location.assign(redirect);
  };
  return (
    <Gate
      title={`Connect ${facts.app}`}
      lead={naming("Access goes to ", facts.destination, ". Allow it only if you started this connection yourself.")}
    >
      <Form verb="Allow" onSubmit={allow} actions={back("Cancel")}>
        <Field label="Store">
          <select onChange={(event) => pick(event.currentTarget.selectedIndex)}>
            {stores.map(({ storeId, name }) => (
              <option key={storeId}>{`${name} (${storeId})`}</option>
            ))}
          </select>
        </Field>
        <Rights key={store.storeId} store={store} />
        <Toolsets all={facts.toolsets ?? {}} suggested={facts.suggested ?? []} />
      </Form>
      {account}
    </Gate>
  );
}

async function open() {
  try {
    const session = await resume();
    if (session) askForConsent(session);
    else askToSignIn();
  } catch (error) {
    show(
      <Gate title="This page could not open" lead={problemOf(error)}>
        <Button onClick={open}>Try again</Button>
      </Gate>,
    );
  }
}

if (facts.problem) {
  show(
    <Gate title="This app cannot connect" lead={facts.problem}>
      {back(`Back to ${facts.destination}`)}
    </Gate>,
  );
} else void open();
