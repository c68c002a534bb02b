// What the models have cost.

import { core } from "../../../client/api";
import type { Shape } from "../../../client/http";
import { useQuery } from "../../../live/query";
import { Card, type Column, Table } from "../../../ui/layout";
import { Loaded } from "../../../ui/loaded";
import { counted, words } from "../../../ui/words";

type Row = Shape<"UsageRow">;

const DAYS = 30;
const DAY_MS = 86_400_000;
const GROUPS = [
  ["user", "Person"],
  ["agent", "Assistant"],
  ["model", "Model"],
  ["day", "Day"],
] as const;
type Group = (typeof GROUPS)[number][0];

const dollars = (amount: number) =>
  amount.toLocaleString(undefined, {
    style: "currency",
    currency: "USD",
    maximumFractionDigits: Math.abs(amount) < 0.1 ? 4 : 2,
  });

function nameOf(by: Group, row: Row) {
  const name = row[by] ?? "";
  if (by === "day") return new Date(name).toLocaleDateString(undefined, { dateStyle: "medium", timeZone: "UTC" });
  return by === "agent" ? (name === "code" ? "Chat" : words(name)) : name;
}

const FIGURES: Column<Row>[] = [
  { heading: "Calls", isNumber: true, cell: ({ calls }) => calls.toLocaleString() },
  { heading: "Tokens in", isNumber: true, cell: ({ input }) => input.toLocaleString() },
  { heading: "Tokens out", isNumber: true, cell: ({ output }) => output.toLocaleString() },
  { heading: "Cost", isNumber: true, cell: ({ costUsd }) => dollars(costUsd) },
];

async function load() {
  const since = new Date(Date.now() - (DAYS - 1) * DAY_MS).toISOString().slice(0, 10);
  const reports = GROUPS.map(async ([by, heading]) => {
    const { usage } = await core("/project/usage", { by: [by], since });
    return { by, heading, rows: by === "day" ? usage.toReversed() : usage };
  });
  const [wallet, ...loaded] = await Promise.all([core("/project/wallet/read", {}), ...reports]);
  return { balance: wallet.balanceUsd, reports: loaded.filter(({ rows }) => rows.length) };
}

export function Usage() {
  const query = useQuery("usage", load, ["chats"]);
  return (
    <Loaded query={query}>
      {({ balance, reports }) => {
        const sum = (key: "costUsd" | "chargedUsd" | "unpricedCalls") =>
          reports[0]?.rows.reduce((total, row) => total + row[key], 0) ?? 0;
        return (
          <>
            <Card title="Wallet">
              <dl class="facts">
                <dt>Balance</dt>
                <dd>{dollars(balance)}</dd>
                <dt>Cost in the last {DAYS} days</dt>
                <dd>{dollars(sum("costUsd"))}</dd>
                <dt>Taken from the wallet</dt>
                <dd>{dollars(sum("chargedUsd"))}</dd>
              </dl>
              {sum("unpricedCalls") > 0 && (
                <p class="muted">
                  This leaves out {counted(sum("unpricedCalls"), "call")} to models whose price is not known.
                </p>
              )}
              {reports.length === 0 && <p class="muted">No model was used in that time.</p>}
            </Card>
            {reports.map(({ by, heading, rows }) => (
              <Card key={by} title={`By ${heading.toLowerCase()}`}>
                <Table
                  label={`Usage by ${heading.toLowerCase()}`}
                  columns={[{ heading, cell: (row) => nameOf(by, row) }, ...FIGURES]}
                  rows={rows}
                  keyOf={(row) => row[by] ?? ""}
                />
              </Card>
            ))}
          </>
        );
      }}
    </Loaded>
  );
}
