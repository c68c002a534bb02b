// Who and what may enter the store.

import { app, can, core } from "../lib/api.js";
import {
  attempt,
  badge,
  button,
  card,
  checkbox,
  confirmThen,
  dialog,
  field,
  formDialog,
  h,
  iconButton,
  input,
  muted,
  row,
  select,
  stack,
  table,
  when,
} from "../lib/ui.js";
import { ROLES, copyable } from "../sign-in/dom.js";

const roleOptions = () => Object.entries(ROLES).map(([role, [ability]]) => [role, `${role}: ${ability.toLowerCase()}`]);

const grantFields = (who, hint) => [
  field(who, input("subject"), hint),
  field("Role", select(roleOptions(), { name: "role", value: "editor" })),
  checkbox("May publish to the live site", { name: "publish" }),
];

const grantOf = ({ subject, role, publish }) => ({ subject, role, publish: Boolean(publish) });

/** An owner publishes by their role, and loses that with it. A viewer publishes only if it is given afresh. */
const withRole = (member, role) => ({ role, publish: member.publish && member.role !== "owner" && role !== "viewer" });

export async function members(again) {
  const { members, invites } = await core("/admin/members");
  const line = (member) => {
    const { subject } = member;
    const change = (patch) => attempt(() => core("/admin/members/set", grantOf({ ...member, ...patch }))).then(again);
    const remove = () => core("/admin/members/remove", { subject }).then(again);
    return [
      subject,
      select(Object.keys(ROLES), {
        ariaLabel: `Role of ${subject}`,
        value: member.role,
        onchange: ({ target }) => change(withRole(member, target.value)),
      }),
      h("input", {
        type: "checkbox",
        ariaLabel: `${subject} may publish`,
        checked: member.publish,
        disabled: member.role === "owner",
        onchange: ({ target }) => change({ publish: target.checked }),
      }),
      iconButton("trash", `Remove ${subject}`, () =>
        confirmThen(
          `Remove ${subject}?`,
          "Their tokens, connected apps and links stop working, as do the tokens that they made for others.",
          "Remove",
          remove,
        ),
      ),
    ];
  };
  const invited = ({ inviteId, subject, role }) => [
    subject,
    role,
    badge("Invited"),
    iconButton("trash", `Withdraw the invitation of ${subject}`, () =>
      core("/admin/members/withdraw", { inviteId }).then(again),
    ),
  ];
  const invite = async (values) => {
    const { url, expiresAt } = await core("/admin/members/invite", grantOf(values));
    dialog("Send them this link", copyable("Invitation link", url, `It works once, until ${when(expiresAt)}.`));
    again();
  };
  const rows = [...members.map(line), ...invites.map(invited)];
  return card(
    "Members",
    rows.length ? table(["Who", "Role", "May publish", ""], rows) : muted("Nobody else works on this store yet."),
    row(
      button(
        "Invite someone",
        () => formDialog("Invite someone", "Make a link", invite, ...grantFields("Their name or e-mail")),
        "primary",
      ),
    ),
  );
}

export async function tokens(again) {
  const note = "Add it to Claude, ChatGPT, Cursor or VS Code as an MCP server, then sign in. No model key is needed.";
  const connect = card(
    "Connect your assistant",
    copyable("MCP address", `${app.urls.mcp}/mcp/${app.store.storeId}`, note),
  );
  if (!can("members.manage")) return connect;
  const line = ({ tokenId, subject, role, expiresAt, madeBy, app: name }) => {
    const revoke = () => core("/admin/tokens/revoke", { tokenId }).then(again);
    return [
      name ? `${subject} · ${name}` : subject,
      role,
      madeBy ?? "",
      expiresAt ? when(expiresAt) : "Never",
      iconButton("trash", `Revoke the token of ${subject}`, () =>
        confirmThen(
          "Revoke this token?",
          "Whatever uses it stops working, as do the tokens and links that were made with it.",
          "Revoke",
          revoke,
        ),
      ),
    ];
  };
  const create = async (values) => {
    const { token, warning } = await core("/admin/tokens", grantOf(values));
    dialog(
      "Your new token",
      copyable("Token", token, "Copy it now: it is not shown again."),
      warning && muted(warning),
    );
    again();
  };
  const { tokens } = await core("/admin/tokens/list");
  const add = button(
    "New token",
    () => formDialog("New token", "Create", create, ...grantFields("Who or what uses it", "History shows this name.")),
    "primary",
  );
  return stack(
    connect,
    card(
      "Tokens and connected apps",
      tokens.length
        ? table(["Used by", "Role", "Made by", "Expires", ""], tokens.map(line))
        : muted("There are none yet."),
      row(add),
    ),
  );
}
