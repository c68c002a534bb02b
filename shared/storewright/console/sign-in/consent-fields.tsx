// What a person chooses when they let an app in.

import { useState } from "preact/hooks";
import type { Shape } from "../client/http";
import { Choice } from "../ui/form";
import { words } from "../ui/words";
import { ROLES, type Role } from "./roles";

const APP_MAY: Record<Role, [string, string]> = {
  viewer: ["Read", "Look at content, templates and history."],
  editor: ["Edit content", "Also change pages, products and files."],
  designer: ["Design and build", "Also change schemas, templates, styles and scripts."],
  owner: ["Manage the store", "Also change its name, languages and shop settings."],
};

export const BEYOND_ROLE = [
  {
    right: "reports.read",
    label: "See totals of sales and forms",
    detail: "Never a name, an address or anything that a visitor typed.",
  },
  {
    right: "brief.write",
    label: "Keep notes in the store's brief",
    detail: "Every assistant follows them, your own too.",
  },
] as const;

export function Rights({ store }: { store: Shape<"SignedInStore"> }) {
  const [chosen, choose] = useState<Role>(store.role === "owner" ? "designer" : store.role);
  const [also, setAlso] = useState({ "reports.read": true, "brief.write": false });
  // An owner's role has both, so an empty box beside it would promise a limit that does not hold.
  const hasAll = chosen === "owner";
  return (
    <fieldset class="stack">
      <legend>What it may do</legend>
      {ROLES.slice(0, ROLES.indexOf(store.role) + 1).map((role) => (
        <Choice
          key={role}
          isRadio
          name="role"
          value={role}
          label={APP_MAY[role][0]}
          detail={APP_MAY[role][1]}
          checked={role === chosen}
          onChange={() => choose(role)}
        />
      ))}
      {store.capabilities.includes("publish") && (
        <Choice
          name="publish"
          label="Publish to the live site"
          detail="Without this, changes stay in the working copy."
        />
      )}
      {BEYOND_ROLE.filter(({ right }) => store.capabilities.includes(right)).map(({ right, ...text }) => (
        <Choice
          key={right}
          {...text}
          name={right}
          disabled={hasAll}
          checked={hasAll || also[right]}
          onChange={(isChecked) => setAlso({ ...also, [right]: isChecked })}
        />
      ))}
    </fieldset>
  );
}

export function Toolsets({ all, suggested }: { all: Record<string, string>; suggested: string[] }) {
  const boxes = (isSuggested: boolean) =>
    Object.entries(all)
      .filter(([name]) => suggested.includes(name) === isSuggested)
      .map(([name, detail]) => (
        <Choice
          key={name}
          name="toolsets"
          value={name}
          label={words(name)}
          detail={detail}
          defaultChecked={isSuggested}
        />
      ));
  const others = boxes(false);
  return (
    <fieldset class="stack">
      <legend>Tools it gets</legend>
      {boxes(true)}
      {others.length > 0 && (
        <details>
          <summary>More tools</summary>
          <div class="stack">{others}</div>
        </details>
      )}
    </fieldset>
  );
}
