// What stands around every screen.

import { useEffect, useErrorBoundary, useLayoutEffect, useRef, useState } from "preact/hooks";
import { store } from "../client/store";
import { SaveState, SaveTrouble } from "../drafts/save-state";
import { type Screen, screenNamed } from "../screens/all";
import { Button, IconButton } from "../ui/button";
import { Overlays } from "../ui/dialog";
import { Empty } from "../ui/layout";
import { place } from "../ui/place";
import { Publishing } from "./publishing";
import { Side } from "./side";
import "./shell.css";

/** A fault in one screen leaves the menu, and the other screens, working. */
function Guarded({ screen }: { screen: Screen }) {
  const [error, retry] = useErrorBoundary(reportError);
  if (!error) return <screen.View parts={place.value.parts} />;
  return (
    <Empty title="This screen could not be shown" actions={<Button onClick={retry}>Try again</Button>}>
      What you typed is kept.
    </Empty>
  );
}

export function Shell() {
  const screen = screenNamed(place.value.screen);
  const heading = useRef<HTMLHeadingElement>(null);
  const [isMenuOpen, setMenuOpen] = useState(false);
  const title = `${screen.label} · ${store.value.name}`;
  useLayoutEffect(() => {
    document.title = title;
  }, [title]);
  useLayoutEffect(() => heading.current?.focus(), [screen]);
  useEffect(() => {
    // Only a followed link closes it. A screen that is still loading may change the address by itself.
    const close = () => setMenuOpen(false);
    addEventListener("hashchange", close);
    return () => removeEventListener("hashchange", close);
  }, []);
  useEffect(() => {
    if (!isMenuOpen) return;
    document.querySelector<HTMLElement>(".side [aria-current]")?.focus();
    const closeOnEscape = (event: KeyboardEvent) => event.key === "Escape" && setMenuOpen(false);
    addEventListener("keydown", closeOnEscape);
    return () => removeEventListener("keydown", closeOnEscape);
  }, [isMenuOpen]);
  return (
    <div class={isMenuOpen ? "shell menu-open" : "shell"}>
      <Button class="skip" onClick={() => heading.current?.focus()}>
        Skip the menu
      </Button>
      <Side current={screen.name} />
      <button type="button" class="side-backdrop" aria-label="Close the menu" onClick={() => setMenuOpen(false)} />
      <main>
        <header class="bar top">
          <span class="opens-menu">
            <IconButton icon="menu" label="Menu" aria-expanded={isMenuOpen} onClick={() => setMenuOpen(true)} />
          </span>
          <h1 ref={heading} tabIndex={-1}>
            {screen.label}
          </h1>
          <div class="row">
            <SaveState />
            <Publishing />
          </div>
        </header>
        <SaveTrouble />
        <div class="screen" key={screen.name}>
          <Guarded screen={screen} />
        </div>
      </main>
      <Overlays />
    </div>
  );
}
