// The console's page: it signs a person in, and opens the store that the address names.

import "./page.css";
import { openStore } from "../client/opening";
import { problemOf } from "../client/problems";
import { session } from "../client/store";
import { Shell } from "../shell/shell";
import { NewStoreButton } from "../shell/stores";
import { Gate } from "../sign-in/gate";
import { resume, type Session, signIn } from "../sign-in/session";
import { SignIn } from "../sign-in/sign-in";
import { Button } from "../ui/button";
import { Overlays } from "../ui/dialog";
import { place } from "../ui/place";
import { show } from "./page";

const LAST_STORE = "storewright.store";

async function enter(signedIn: Session) {
  session.value = signedIn;
  const withId = (id: string | null) => signedIn.stores.find((each) => each.storeId === id);
  const chosen = withId(place.value.storeId) ?? withId(localStorage.getItem(LAST_STORE)) ?? signedIn.stores[0];
  if (!chosen) {
    return show(
      <Gate
        title="There is no store yet"
        lead={signedIn.operator ? undefined : "Whoever runs Storewright can create one."}
      >
        {signedIn.operator && <NewStoreButton />}
        <Overlays />
      </Gate>,
    );
  }
  await openStore(chosen);
  localStorage.setItem(LAST_STORE, chosen.storeId);
  // A page holds one store, so that nothing of one is ever sent to another.
  place.subscribe(({ storeId }) => storeId !== chosen.storeId && withId(storeId) && location.reload());
  show(<Shell />);
}

const askToSignIn = (why: string) => show(<SignIn why={why} onSignedIn={enter} />);

// Only the operator's link: a token in a link could sign someone in to a stranger's store.
const codeInAddress = () => (location.hash.startsWith("#swo_") ? location.hash.slice(1) : null);

async function open() {
  const code = codeInAddress();
  if (code) history.replaceState(null, "", location.pathname);
  try {
    const signedIn = await (code ? signIn(code, true) : resume());
    if (signedIn) await enter(signedIn);
    else askToSignIn("Work on your store, or connect an assistant to it.");
  } catch (error) {
    if (code) return askToSignIn(problemOf(error));
    show(
      <Gate title="The console could not open" lead={problemOf(error)}>
        <Button onClick={open}>Try again</Button>
      </Gate>,
    );
  }
}

addEventListener("hashchange", () => codeInAddress() && location.reload());
void open();
