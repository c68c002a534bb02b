// One price for shipping, or methods that the buyer chooses from.

import { newId } from "../../../client/api";
import { valueAt } from "../../../drafts/draft";
import { Button } from "../../../ui/button";
import { ask } from "../../../ui/dialog";
import { Card } from "../../../ui/layout";
import { counted } from "../../../ui/words";
import { type Localized, mainText, TextsFields, textsOf, typedTexts } from "../parts/by-language";
import { ChosenList } from "../parts/chosen-list";
import { confirmRemoval } from "../parts/confirm";
import { NumberSetting, WhenLoaded } from "../parts/controls";
import { countries, countryName } from "../parts/names";
import { Rows } from "../parts/rows";
import { listOf, moved, type Setting, useSetting, withRow } from "../parts/setting";
import { COMMERCE, currencyOf, money, NotSelling, NumberField, numberOf, withUnit } from "./money";

interface Method {
  id: string;
  name: Localized;
  price?: number;
  freeFrom?: number | null;
  countries?: string[] | null;
}

const METHODS = ["shipping", "methods"];
const MOST = 50;
const COUNTRIES_NAMED = 5;
const FREE_HINT = "Orders of this much ship free. If empty, none does.";

function change(shop: Setting, edit: (methods: Method[]) => Method[]) {
  const methods = edit(listOf(shop.latest(METHODS)));
  shop.set(METHODS, methods.length ? methods : undefined);
}

function editMethod(shop: Setting, opened?: Method) {
  const currency = currencyOf(shop);
  // The first method takes the place of the one price, so it starts from that.
  const isFirst = !listOf(shop.latest(METHODS)).length;
  const start = opened ?? (isFirst ? (shop.values.shipping as Partial<Method> | undefined) : undefined);
  const body = (
    <>
      <TextsFields label="Name" name="name" value={opened?.name} isRequired hint="Such as “Express”." />
      <div class="columns">
        <NumberField label={withUnit("Price", currency)} name="price" value={start?.price} required />
        <NumberField label={withUnit("Free from", currency)} name="freeFrom" value={start?.freeFrom} hint={FREE_HINT} />
      </div>
      <ChosenList
        label="Countries"
        hint="With none, it ships everywhere."
        name="countries"
        options={countries}
        nameOf={countryName}
        initial={opened?.countries ?? []}
      />
    </>
  );
  const save = (fields: FormData) => {
    const served = fields.getAll("countries").map(String);
    const edited: Method = {
      id: opened?.id ?? newId("method"),
      name: typedTexts(fields, "name", opened?.name),
      price: numberOf(fields, "price"),
      freeFrom: numberOf(fields, "freeFrom"),
      countries: served.length ? served : undefined,
    };
    change(shop, (methods) => withRow(methods, "id", opened, edited));
  };
  return ask({ title: opened ? "Edit the method" : "Add a shipping method", verb: "Save", body, onSubmit: save });
}

function summaryOf({ price, freeFrom, countries: codes }: Method, currency: string) {
  const names = (codes ?? []).map(countryName);
  const where = names.length > COUNTRIES_NAMED ? counted(names.length, "country", "countries") : names.join(", ");
  const free = freeFrom != null && `free from ${money(freeFrom, currency)}`;
  return [price ? money(price, currency) : "Free", free, where || "everywhere"].filter(Boolean).join(" · ");
}

export function Shipping() {
  const shop = useSetting(COMMERCE);
  const currency = currencyOf(shop);
  const methods = listOf<Method>(valueAt(shop.values, METHODS));
  const problem = shop.problemAt(METHODS);
  const rows = methods.map((method, place) => {
    const title = mainText(method.name) || (Object.values(textsOf(method.name))[0] ?? "");
    return {
      key: method.id,
      title,
      detail: summaryOf(method, currency),
      move: (by: number) => change(shop, (all) => moved(all, place, by)),
      edit: () => editMethod(shop, method),
      remove: () =>
        confirmRemoval(title, "Buyers can no longer choose it. Orders that have it keep it.", () =>
          change(shop, (all) => all.filter(({ id }) => id !== method.id)),
        ),
    };
  });
  return (
    <WhenLoaded draft={shop}>
      <NotSelling shop={shop} />
      {!methods.length && (
        <Card title="One price for every order">
          <div class="columns">
            <NumberSetting
              draft={shop}
              at={["shipping", "price"]}
              label={withUnit("Price", currency)}
              placeholder="0"
            />
            <NumberSetting
              draft={shop}
              at={["shipping", "freeFrom"]}
              label={withUnit("Free from", currency)}
              hint={FREE_HINT}
            />
          </div>
        </Card>
      )}
      <Card
        title="Shipping methods"
        actions={methods.length < MOST && <Button onClick={() => editMethod(shop)}>Add a method</Button>}
      >
        <p class="muted">
          {methods.length
            ? "Buyers choose among those that serve their country. Nobody can order to a country that none serves."
            : "To offer a choice, or a price for each country, add methods. They take the place of the one price."}
        </p>
        <Rows label="Methods" rows={rows} />
        {problem && <p class="problem">{problem}</p>}
      </Card>
    </WhenLoaded>
  );
}
