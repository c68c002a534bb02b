// How buyers pay.

import { type Draft, valueAt } from "../../../drafts/draft";
import { Choice } from "../../../ui/form";
import { Card } from "../../../ui/layout";
import { Loaded } from "../../../ui/loaded";
import { words } from "../../../ui/words";
import { NumberSetting, TextSetting, WhenLoaded } from "../parts/controls";
import { useSetting } from "../parts/setting";
import { COMMERCE, NotSelling } from "./money";
import { type Connections, StripeConnections, useStripe } from "./stripe";

const PROVIDER = ["payment", "provider"];

function warningFor({ prod }: Connections, isChosen: boolean) {
  if (prod.inUse && !prod.connected) return "Nobody can pay by card on the live site: Stripe is not connected to it.";
  if (isChosen && !prod.connected)
    return "Connect Stripe to the live site before you publish, or nobody can pay by card.";
  if (prod.mode === "test")
    return "The live site has test keys, so anyone can order with a test card, and no money is taken. Replace them before you open.";
  return prod.connected && !isChosen ? "Stripe is connected, but is not used until you choose it here." : undefined;
}

function Ways({ shop, stripe }: { shop: Draft; stripe: Connections }) {
  const isStripe = valueAt(shop.values, PROVIDER) === "stripe";
  const service = valueAt(shop.values, ["payment", "service"]);
  const isConnected = stripe.prod.connected || stripe.demo.connected;
  const warning = warningFor(stripe, isStripe);
  return (
    <fieldset class="bare stack">
      <legend class="unseen">How buyers pay</legend>
      <Choice
        isRadio
        name="provider"
        label={service ? `Through your service “${words(String(service))}”` : "On invoice"}
        detail={!service && "They get an invoice, and you mark the order as paid when the money arrives."}
        checked={!isStripe}
        onChange={() => shop.set(PROVIDER, undefined)}
      />
      <Choice
        isRadio
        name="provider"
        label="By card, through Stripe"
        detail={isConnected ? "They pay on Stripe's own page." : "Connect Stripe first, below."}
        checked={isStripe}
        disabled={!isConnected && !isStripe}
        onChange={() => shop.set(PROVIDER, "stripe")}
      />
      {warning && (
        <p class="notice" role="status">
          {warning}
        </p>
      )}
    </fieldset>
  );
}

const UnpaidLimits = ({ shop }: { shop: Draft }) => (
  <details class="card">
    <summary>Stock that unpaid orders may hold</summary>
    <div class="stack">
      <p class="muted">These limits keep someone from emptying the shop with orders that they never pay.</p>
      <div class="columns">
        <NumberSetting draft={shop} at={["unpaid", "maxPerOrder"]} label="Most units in one order" placeholder="200" />
        <NumberSetting draft={shop} at={["unpaid", "maxPerVisitor"]} label="For one visitor" placeholder="Automatic" />
        <NumberSetting draft={shop} at={["unpaid", "maxInAll"]} label="In all" placeholder="Automatic" />
        <NumberSetting draft={shop} at={["payment", "reserveMinutes"]} label="Minutes to pay online" placeholder="30" />
      </div>
    </div>
  </details>
);

export function Payment() {
  const shop = useSetting(COMMERCE);
  const query = useStripe();
  return (
    <WhenLoaded draft={shop}>
      <NotSelling shop={shop} />
      <Loaded query={query}>
        {(stripe) => (
          <>
            <Card title="How buyers pay">
              <Ways shop={shop} stripe={stripe} />
            </Card>
            <Card title="Stripe">
              <p class="muted">Connecting and disconnecting count at once, with no publishing.</p>
              <StripeConnections {...stripe} />
            </Card>
          </>
        )}
      </Loaded>
      <Card title="Invoices">
        <TextSetting
          draft={shop}
          at={["payment", "instructions"]}
          label="How to pay"
          hint="Such as your bank account. Buyers see it on an unpaid invoice."
          rows={3}
        />
        <NumberSetting draft={shop} at={["unpaid", "invoiceDays"]} label="Days to pay an invoice" placeholder="14" />
      </Card>
      <UnpaidLimits shop={shop} />
    </WhenLoaded>
  );
}
