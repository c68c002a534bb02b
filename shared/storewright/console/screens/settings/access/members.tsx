// Who works on the store, and who is invited to.

import { useState } from "preact/hooks";
import { core, write } from "../../../client/api";
import type { Shape } from "../../../client/http";
import { session } from "../../../client/store";
import { useQuery } from "../../../live/query";
import { ROLES, type Role } from "../../../sign-in/roles";
import { useAction } from "../../../ui/action";
import { Button } from "../../../ui/button";
import { ask, Dialog, showDialog } from "../../../ui/dialog";
import { Copyable, Field } from "../../../ui/form";
import { Card, type Column, Table } from "../../../ui/layout";
import { Loaded } from "../../../ui/loaded";
import { MoreMenu } from "../../../ui/more-menu";
import { when } from "../../../ui/time";
import { toast } from "../../../ui/toasts";
import { words } from "../../../ui/words";
import { GrantFields, grantIn, roleNamed } from "./grant-fields";

type Member = Shape<"MemberSummary">;
type Grant = Pick<Member, "subject" | "role" | "publish">;

const isMe = ({ subject }: Grant) => !session.value.operator && subject === session.value.subject;

const makeLink = ({ subject, role, publish }: Grant) => write("/admin/members/invite", { subject, role, publish });

function showLink(link: Shape<"InvitationLink"> | undefined) {
  if (!link) return;
  void showDialog((close) => (
    <Dialog title={`Send ${link.subject} this link`} onClose={close}>
      <Copyable label="Invitation link" value={link.url} hint={`It works once, until ${when(link.expiresAt)}.`} />
    </Dialog>
  ));
}

async function invite() {
  const body = (
    <>
      <Field
        label="Their e-mail address or name"
        hint="With mail set up, whoever gets mail at that address can sign in as them."
      >
        <input name="subject" required maxLength={200} autocomplete="off" />
      </Field>
      <GrantFields />
    </>
  );
  showLink(
    await ask({ title: "Invite someone", verb: "Make a link", body, onSubmit: (fields) => makeLink(grantIn(fields)) }),
  );
}

async function save({ subject, role, publish }: Grant) {
  await write("/admin/members/set", { subject, role, publish });
  // The whole console is drawn for one role.
  if (isMe({ subject, role, publish })) location.reload();
  else
    toast(
      `${subject} is now ${/^[eo]/.test(role) ? "an" : "a"} ${role}, and may ${publish || role === "owner" ? "" : "not "}publish.`,
    );
}

async function changeRole(member: Member, role: Role) {
  // An owner publishes by their role, and loses that with it. A viewer publishes only if it is given afresh.
  const grant = { ...member, role, publish: member.publish && member.role !== "owner" && role !== "viewer" };
  if (member.role !== "owner" && role !== "owner") return save(grant);
  const loss = isMe(member)
    ? "You will not be able to undo this yourself."
    : "The tokens and invitations that they made for others stop working.";
  await ask({
    title: `Make ${member.subject} ${/^[eo]/.test(role) ? "an" : "a"} ${role}?`,
    verb: "Change the role",
    body: <p>{role === "owner" ? "An owner sees orders, changes payments, and can remove you." : loss}</p>,
    onSubmit: () => save(grant),
  });
}

function RoleChoice({ member, reload }: { member: Member; reload: () => Promise<void> }) {
  const { run } = useAction();
  const [chosen, choose] = useState<Role>();
  const change = async (role: Role) => {
    choose(role);
    await changeRole(member, role)
      .then(reload)
      .finally(() => choose(undefined));
  };
  return (
    <select
      aria-label={`Role of ${member.subject}`}
      value={chosen ?? member.role}
      onChange={({ currentTarget: { value } }) => run(() => change(roleNamed(value)))}
    >
      {ROLES.map((role) => (
        <option key={role} value={role}>
          {words(role)}
        </option>
      ))}
    </select>
  );
}

function MayPublish({ member }: { member: Member }) {
  const { run } = useAction();
  const toggle = (event: Event) => {
    // The box changes when the store has.
    event.preventDefault();
    void run(() => save({ ...member, publish: !member.publish }));
  };
  return (
    <input
      type="checkbox"
      aria-label={`${member.subject} may publish`}
      checked={member.publish}
      disabled={member.role === "owner"}
      onClick={toggle}
    />
  );
}

const remove = (member: Member) =>
  ask({
    title: `Remove ${member.subject}?`,
    verb: "Remove",
    isDangerous: true,
    body: <p>Their tokens, connected apps and links stop working, as do the tokens that they made for others.</p>,
    onSubmit: async () => {
      await write("/admin/members/remove", { subject: member.subject });
      if (isMe(member)) location.reload();
    },
  });

const memberColumns = (reload: () => Promise<void>): Column<Member>[] => [
  {
    heading: "Who",
    cell: (member) => (
      <>
        <bdi>{member.subject}</bdi> {isMe(member) && "(you)"}
        <small>{member.tokensOnly ? "Only through a token" : `Since ${when(member.since)}`}</small>
      </>
    ),
  },
  { heading: "Role", cell: (member) => <RoleChoice member={member} reload={reload} /> },
  { heading: "May publish", cell: (member) => <MayPublish member={member} /> },
  {
    heading: "",
    cell: (member) => (
      <MoreMenu label={`More for ${member.subject}`}>
        <Button onClick={async () => showLink(await makeLink(member))}>Make a new link to sign in</Button>
        <Button onClick={() => remove(member)}>Remove from the store</Button>
      </MoreMenu>
    ),
  },
];

const INVITED: Column<Shape<"InvitationSummary">>[] = [
  { heading: "Who", cell: ({ subject }) => <bdi>{subject}</bdi> },
  { heading: "Role", cell: ({ role }) => words(role) },
  { heading: "Expires", cell: ({ expiresAt }) => when(expiresAt) },
  {
    heading: "",
    cell: ({ inviteId, subject }) => (
      <Button
        class="small"
        aria-label={`Withdraw the invitation of ${subject}`}
        onClick={() => write("/admin/members/withdraw", { inviteId })}
      >
        Withdraw
      </Button>
    ),
  },
];

export function Members() {
  const query = useQuery("members", () => core("/admin/members", {}), ["settings"]);
  const add = (
    <Button class="primary" onClick={invite}>
      Invite someone
    </Button>
  );
  return (
    <Loaded query={query}>
      {({ members, invites }) => (
        <>
          <Card title="Members" actions={add}>
            {members.length ? (
              <Table
                label="Members"
                columns={memberColumns(query.reload)}
                rows={members}
                keyOf={({ subject }) => subject}
              />
            ) : (
              <p class="muted">Nobody else works on this store yet.</p>
            )}
          </Card>
          {invites.length > 0 && (
            <Card title="Invited">
              <Table label="Invitations" columns={INVITED} rows={invites} keyOf={({ inviteId }) => inviteId} />
            </Card>
          )}
        </>
      )}
    </Loaded>
  );
}
