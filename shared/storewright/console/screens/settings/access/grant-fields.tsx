// The role and the right to publish, for an invitation or a token.

import { useState } from "preact/hooks";
import { ROLE_MAY, ROLES, type Role } from "../../../sign-in/roles";
import { Choice, textOf } from "../../../ui/form";
import { words } from "../../../ui/words";

export const roleNamed = (name: string) => ROLES.find((role) => role === name) ?? "viewer";

export const grantIn = (fields: FormData) => ({
  subject: textOf(fields, "subject"),
  role: roleNamed(textOf(fields, "role")),
  publish: fields.has("publish"),
});

export function GrantFields() {
  const [chosen, choose] = useState<Role>("editor");
  return (
    <>
      <fieldset class="stack">
        <legend>Role</legend>
        {ROLES.map((role) => (
          <Choice
            key={role}
            isRadio
            name="role"
            value={role}
            label={words(role)}
            detail={ROLE_MAY[role]}
            checked={role === chosen}
            onChange={() => choose(role)}
          />
        ))}
      </fieldset>
      {chosen !== "owner" && <Choice name="publish" label="May publish to the live site" />}
    </>
  );
}
