// Connected apps and tokens: each member's own and, for an owner, everyone's.

import { core, write } from "../../../client/api";
import type { Shape } from "../../../client/http";
import { addresses, can, store } from "../../../client/store";
import { useQuery } from "../../../live/query";
import { rightsInWords } from "../../../sign-in/roles";
import { Button } from "../../../ui/button";
import { ask, Dialog, showDialog } from "../../../ui/dialog";
import { Copyable, Field, textOf } from "../../../ui/form";
import { Badge, Card, type Column, Table } from "../../../ui/layout";
import { Loaded } from "../../../ui/loaded";
import { when } from "../../../ui/time";
import { GrantFields, grantIn } from "./grant-fields";

type Token = Shape<"TokenSummary">;

const DAY_SECONDS = 86_400;

const nameOf = ({ app, subject }: Token, isOwn: boolean) =>
  isOwn ? (app ?? "Access token") : app ? `${subject} · ${app}` : subject;

const revoke = (token: Token, isOwn: boolean) =>
  ask({
    title: token.app ? `Disconnect ${token.app}?` : "Revoke this token?",
    verb: token.app ? "Disconnect" : "Revoke",
    isDangerous: true,
    body: (
      <>
        <p>Whatever uses it stops working, as do the apps, tokens and links that were made with it.</p>
        {token.isCurrent && (
          <p class="notice">You signed in with it. You will be signed out, and will need another way in.</p>
        )}
      </>
    ),
    onSubmit: async () => {
      await write(isOwn ? "/admin/connections/revoke" : "/admin/tokens/revoke", { tokenId: token.tokenId });
      if (token.isCurrent) location.reload();
    },
  });

function Tokens({ label, tokens, isOwn }: { label: string; tokens: Token[]; isOwn: boolean }) {
  if (!tokens.length) return <p class="muted">There are none.</p>;
  const columns: Column<Token>[] = [
    {
      heading: "Connection",
      cell: (token) => (
        <>
          <b dir="auto">{nameOf(token, isOwn)}</b> {token.isCurrent && <Badge>You signed in with this</Badge>}
          <small>{rightsInWords(token.capabilities)}.</small>
          <small>
            Made {when(token.createdAt)}
            {token.madeBy && token.madeBy !== token.subject && ` by ${token.madeBy}`}
            {token.expiresAt && !token.app && `, ends ${when(token.expiresAt)}`}.
          </small>
        </>
      ),
    },
    { heading: "Last used", cell: ({ lastUsedAt }) => (lastUsedAt ? when(lastUsedAt) : "No use noted") },
    {
      heading: "",
      cell: (token) => {
        const verb = token.app ? "Disconnect" : "Revoke";
        return (
          <Button class="small" aria-label={`${verb} ${nameOf(token, isOwn)}`} onClick={() => revoke(token, isOwn)}>
            {verb}
          </Button>
        );
      },
    },
  ];
  const newestFirst = tokens.toSorted((one, other) => other.createdAt.localeCompare(one.createdAt));
  return <Table label={label} columns={columns} rows={newestFirst} keyOf={({ tokenId }) => tokenId} />;
}

async function create() {
  const made = await ask({
    title: "New token",
    verb: "Create",
    body: (
      <>
        <Field label="Who or what uses it" hint="History shows this name.">
          <input name="subject" required maxLength={200} autocomplete="off" />
        </Field>
        <GrantFields />
        <Field label="It ends">
          <select name="days">
            <option value="">Never</option>
            <option value="30">After 30 days</option>
            <option value="365">After a year</option>
          </select>
        </Field>
      </>
    ),
    onSubmit: (fields) =>
      write("/admin/tokens", { ...grantIn(fields), expiresIn: Number(textOf(fields, "days")) * DAY_SECONDS || null }),
  });
  if (!made) return;
  void showDialog((close) => (
    <Dialog title="Your new token" onClose={close}>
      <Copyable label="Token" value={made.token} hint="Copy it now: it is not shown again." />
      <p>{rightsInWords(made.capabilities)}.</p>
      {made.warning && (
        <p class="notice">
          It may do less than you asked for, since {made.subject} is a member already. Change their role first.
        </p>
      )}
    </Dialog>
  ));
}

async function load() {
  const [own, all] = await Promise.all([
    core("/admin/connections/list", {}),
    can("members.manage") ? core("/admin/tokens/list", {}) : null,
  ]);
  const ownIds = new Set(own.tokens.map(({ tokenId }) => tokenId));
  return { own: own.tokens, others: all?.tokens.filter(({ tokenId }) => !ownIds.has(tokenId)) };
}

export function Connections() {
  const query = useQuery("connections", load, ["settings"]);
  return (
    <>
      <Card title="Connect your assistant">
        <Copyable
          label="MCP address"
          value={`${addresses.mcp}/mcp/${store.value.storeId}`}
          hint="Add it to Claude, ChatGPT, Cursor or VS Code as an MCP server, then sign in. No model key is needed."
        />
      </Card>
      <Loaded query={query}>
        {({ own, others }) => (
          <>
            <Card title="Your connections">
              <Tokens label="Your connections" tokens={own} isOwn />
            </Card>
            {others && (
              <Card title="Other tokens and apps" actions={<Button onClick={create}>New token</Button>}>
                <Tokens label="Other tokens and apps" tokens={others} isOwn={false} />
              </Card>
            )}
          </>
        )}
      </Loaded>
    </>
  );
}
