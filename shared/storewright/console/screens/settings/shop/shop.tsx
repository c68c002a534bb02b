// The shop's currency, its tax, and who is selling.

import { valueAt } from "../../../drafts/draft";
import { isObject } from "../../../drafts/values";
import { Button } from "../../../ui/button";
import { ask } from "../../../ui/dialog";
import { Choice, Field, textOf } from "../../../ui/form";
import { Card } from "../../../ui/layout";
import { NumberSetting, SelectSetting, TextSetting, WhenLoaded } from "../parts/controls";
import { countries, countryName, currencies } from "../parts/names";
import { Options } from "../parts/options";
import { Rows } from "../parts/rows";
import { type Setting, useSetting } from "../parts/setting";
import { COMMERCE, NumberField, numberOf } from "./money";

const RATES = ["tax", "countries"];

function ratesOf(shop: Setting) {
  const rates = valueAt(shop.values, RATES);
  return Object.entries(isObject(rates) ? rates : {})
    .filter((pair): pair is [string, number] => typeof pair[1] === "number")
    .sort(([one], [other]) => countryName(one).localeCompare(countryName(other)));
}

const editRate = (shop: Setting, country?: string, rate?: number) =>
  ask({
    title: country ? `Tax in ${countryName(country)}` : "Add a country's rate",
    verb: country ? "Save" : "Add",
    body: (
      <>
        {!country && (
          <Field label="Country">
            <select name="country" required>
              <option value="">Choose…</option>
              <Options of={countries} without={ratesOf(shop).map(([code]) => code)} />
            </select>
          </Field>
        )}
        <NumberField label="Rate (%)" name="rate" value={rate} max={100} required />
      </>
    ),
    onSubmit: (fields) => shop.set([...RATES, country ?? textOf(fields, "country")], numberOf(fields, "rate")),
  });

const Tax = ({ shop }: { shop: Setting }) => (
  <Card title="Tax" actions={<Button onClick={() => editRate(shop)}>Add a country's rate</Button>}>
    <NumberSetting
      draft={shop}
      at={["tax", "rate"]}
      label="Tax rate (%)"
      hint="For every country that has no rate of its own. A product can be marked as tax-exempt."
      placeholder="0"
    />
    <Choice
      label="Prices include tax"
      detail="Otherwise it is added in the cart."
      checked={valueAt(shop.values, ["tax", "included"]) !== false}
      onChange={(isIncluded) => shop.set(["tax", "included"], isIncluded)}
    />
    <Rows
      label="Rates by country"
      rows={ratesOf(shop).map(([country, rate]) => ({
        key: country,
        title: countryName(country),
        detail: `${rate}%`,
        edit: () => editRate(shop, country, rate),
        remove: () => shop.set([...RATES, country], undefined),
      }))}
    />
  </Card>
);

export function Shop() {
  const shop = useSetting(COMMERCE);
  return (
    <WhenLoaded draft={shop}>
      <Card title="Currency and country">
        <div class="columns">
          <SelectSetting
            draft={shop}
            at={["currency"]}
            label="Currency"
            hint="Changing it converts no prices: 20 stays 20."
            of={currencies}
            unset="None: nothing is sold"
          />
          <SelectSetting
            draft={shop}
            at={["country"]}
            label="The shop's country"
            hint="A cart is priced for it until the buyer names theirs."
            of={countries}
            unset="Not chosen"
          />
        </div>
      </Card>
      <Tax shop={shop} />
      <Card title="The seller">
        <p class="muted">Invoices show this.</p>
        <TextSetting draft={shop} at={["seller", "name"]} label="Legal name" />
        <TextSetting draft={shop} at={["seller", "address"]} label="Postal address" rows={3} />
        <div class="columns">
          <TextSetting draft={shop} at={["seller", "email"]} label="E-mail address" />
          <TextSetting draft={shop} at={["seller", "taxId"]} label="Tax number" />
        </div>
      </Card>
    </WhenLoaded>
  );
}
