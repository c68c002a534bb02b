import { core } from "../client/api";
import type { AnswerOf } from "../client/http";
import { session, store } from "../client/store";
import { touches } from "../live/changes";
import { useQuery } from "../live/query";
import { allowedScreens } from "../screens/all";
import { signOut } from "../sign-in/session";
import { Button, IconButton, OutLink } from "../ui/button";
import { Icon } from "../ui/icon";
import { Menu } from "../ui/layout";
import { route, routeTo } from "../ui/place";
import { switchTheme } from "../ui/theme";
import { words } from "../ui/words";
import { showStores } from "./stores";

type Pin = AnswerOf<"/project/console/read">["menu"]["items"][number];

function PinnedLink({ pin }: { pin: Pin }) {
  const { label, page, collection, path, url } = pin as Record<string, string | undefined>;
  const text = (
    <>
      <Icon name={url ? "out" : "pin"} />
      <span class="clipped">{label ?? words(page ?? collection ?? path?.split("/").at(-1) ?? "")}</span>
    </>
  );
  if (url) return <OutLink href={url}>{text}</OutLink>;
  return (
    <a href={page ? route(page) : collection ? route("content", collection) : (routeTo(path ?? "") ?? route())}>
      {text}
    </a>
  );
}

function Pinned() {
  const settings = useQuery(
    "pins",
    () => core("/project/console/read", {}),
    (change) => touches(change, "setup/"),
  );
  const pins = settings.data?.menu.items ?? [];
  if (pins.length === 0) return null;
  return (
    <>
      <small>Pinned</small>
      <nav class="menu" aria-label="Pinned">
        {pins.map((pin) => (
          <PinnedLink key={JSON.stringify(pin)} pin={pin} />
        ))}
      </nav>
    </>
  );
}

async function leave() {
  await signOut();
  history.replaceState(null, "", location.pathname);
  location.reload();
}

export function Side({ current }: { current: string }) {
  const links = allowedScreens().map(({ name, label }) => ({
    href: route(name),
    label: (
      <>
        <Icon name={name} />
        {label}
      </>
    ),
  }));
  return (
    <aside class="side">
      <Button class="store" title="Switch store" onClick={showStores}>
        <img src="console/mark.svg" alt="" width="25" height="25" />
        <b class="clipped">{store.value.name}</b>
        <Icon name="down" />
      </Button>
      <Menu label="Console" links={links} current={route(current)} />
      <Pinned />
      <div class="row foot">
        <small class="clipped">{session.value.subject}</small>
        <IconButton icon="theme" label="Switch between light and dark" onClick={switchTheme} />
        <IconButton icon="leave" label="Sign out" onClick={leave} />
      </div>
    </aside>
  );
}
