// What a new store's owner has still to do. Each step is ticked by what the store holds.

import { useState } from "preact/hooks";
import { core, read } from "../../client/api";
import { storageKey } from "../../client/store";
import { useQuery } from "../../live/query";
import { Button } from "../../ui/button";
import { Icon } from "../../ui/icon";
import { Card } from "../../ui/layout";
import { route } from "../../ui/place";

const HIDDEN = "first-steps-hidden";

async function loadSteps(isShop: boolean) {
  const [{ changes }, { editions }, { domains }, brief, commerce] = await Promise.all([
    core("/project/changes/list", { limit: 1 }),
    core("/project/editions/list", { limit: 2 }),
    core("/project/domains/read", {}),
    read("setup/brief"),
    isShop ? read<{ payment?: object }>("setup/commerce") : null,
  ]);
  const step = (label: string, isDone: unknown, href?: string) => ({ label, isDone: Boolean(isDone), href });
  return [
    step(
      "Tell the assistant about your business",
      Object.values(brief ?? {}).some(Boolean),
      route("settings", "brief"),
    ),
    step("Make your first change", changes.length, route("site")),
    ...(isShop
      ? [step("Choose how buyers pay", Object.keys(commerce?.payment ?? {}).length, route("settings", "payment"))]
      : []),
    step("Put it live", editions.length > 1),
    step("Use your own domain", domains.length, route("settings", "domains")),
  ];
}

const publish = async () => (await import("../../review/publish")).reviewAndPublish();

function Steps({ isShop, hide }: { isShop: boolean; hide: () => void }) {
  const steps = useQuery(isShop, () => loadSteps(isShop), ["documents", "settings"]).data;
  if (!steps || steps.every(({ isDone }) => isDone)) return null;
  const actions = (
    <Button class="small quiet" onClick={hide}>
      Hide
    </Button>
  );
  return (
    <Card title="First steps" actions={actions}>
      <ul class="overview-steps">
        {steps.map(({ label, isDone, href }) => (
          <li key={label} class={isDone ? "overview-done" : undefined}>
            <span class="overview-tick">{isDone && <Icon name="check" />}</span>
            {isDone ? (
              <span>
                {label}
                <span class="unseen"> (done)</span>
              </span>
            ) : href ? (
              <a href={href}>{label}</a>
            ) : (
              <Button class="link" onClick={publish}>
                {label}
              </Button>
            )}
          </li>
        ))}
      </ul>
    </Card>
  );
}

export function FirstSteps({ isShop }: { isShop: boolean }) {
  const [isHidden, setHidden] = useState(() => localStorage.getItem(storageKey(HIDDEN)) !== null);
  const hide = () => {
    localStorage.setItem(storageKey(HIDDEN), "yes");
    setHidden(true);
  };
  return isHidden ? null : <Steps isShop={isShop} hide={hide} />;
}
