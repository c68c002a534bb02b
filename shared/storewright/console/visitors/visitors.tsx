// What orders and form entries share. Both belong to the live site or to the working copy, and are never published.

import { write } from "../client/api";
import type { Shape } from "../client/http";
import { Button } from "../ui/button";
import { download } from "../ui/download";
import { Menu } from "../ui/layout";
import { place, route, withQuery } from "../ui/place";
import { toast } from "../ui/toasts";

export type Env = "demo" | "prod";

export const shownEnv = (): Env => (place.value.query.from === "working-copy" ? "demo" : "prod");

export function EnvTabs({ screen }: { screen: string }) {
  const live = route(screen);
  const working = withQuery(live, { from: "working-copy" });
  const links = [
    { label: "Live site", href: live },
    { label: "Working copy", href: working },
  ];
  return <Menu tabs label="Where they came from" links={links} current={shownEnv() === "prod" ? live : working} />;
}

/** The mark at its start tells Excel that this is UTF-8. */
export const downloadCsv = (name: string, parts: string[]) =>
  download(`${name}.csv`, new Blob(["\ufeff", ...parts], { type: "text/csv" }));

const RECIPIENTS = { buyer: "the buyer", shop: "you" };

interface UnsentProps {
  kind: "orders" | "forms";
  of: { id: string; unsentMail?: Shape<"UnsentMail">[] };
}

/** The mail about an order or an entry that was given up. */
export function UnsentMail({ kind, of: { id, unsentMail } }: UnsentProps) {
  if (!unsentMail?.length) return null;
  const resend = async () => {
    await write("/project/customers/resend", { kind, env: shownEnv(), id });
    toast("It will be sent again in a moment.");
  };
  return (
    <div class="notice bad row spread">
      <div>
        {unsentMail.map(({ to, at, problem }) => (
          <p key={to + at}>
            <b>Mail to {RECIPIENTS[to]} failed.</b> {problem.includes("STOREWRIGHT_") ? "Mail is not set up." : problem}
          </p>
        ))}
      </div>
      <Button class="small" onClick={resend}>
        Send again
      </Button>
    </div>
  );
}
