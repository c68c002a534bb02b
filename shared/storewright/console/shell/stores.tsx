// The store switcher, and making a store.

import { core } from "../client/api";
import { session, store } from "../client/store";
import { Button } from "../ui/button";
import { ask, Dialog, showDialog } from "../ui/dialog";
import { Choice, Field, textOf } from "../ui/form";
import { Menu } from "../ui/layout";
import { words } from "../ui/words";

const StoreIdField = () => (
  <Field label="Id" hint="Lower-case letters, digits and hyphens. It is part of the store's address.">
    <input name="id" required pattern="[a-z0-9][a-z0-9\-]*" />
  </Field>
);

function enter(storeId: string) {
  history.replaceState(null, "", `#/${storeId}`);
  location.reload();
}

async function create(fields: FormData) {
  const storeId = textOf(fields, "id");
  const sample = fields.has("sample");
  const locales = textOf(fields, "locales")
    .split(/[\s,]+/)
    .filter(Boolean);
  await core("/project/stores/create", {
    storeId,
    name: textOf(fields, "name"),
    sample,
    locales: sample ? null : locales,
  });
  enter(storeId);
}

export function NewStoreButton() {
  const body = (
    <>
      <Field label="Name">
        <input name="name" required />
      </Field>
      <StoreIdField />
      <Field label="Languages" hint="Such as “en, fr”. The first is the default.">
        <input name="locales" required defaultValue="en" />
      </Field>
      <Choice name="sample" label="Start from the sample shop, in English and French" />
    </>
  );
  return (
    <Button class="primary" onClick={() => ask({ title: "New store", verb: "Create", body, onSubmit: create })}>
      New store
    </Button>
  );
}

const duplicate = () =>
  ask({
    title: `Duplicate ${store.value.name}`,
    verb: "Duplicate",
    body: (
      <>
        <p class="muted">
          The copy gets the content, files, history, orders and members. Domains, tokens and service secrets stay
          behind.
        </p>
        <StoreIdField />
      </>
    ),
    onSubmit: async (fields) => enter((await core("/project/stores/copy", { to: textOf(fields, "id") })).storeId),
  });

export function showStores() {
  const links = session.value.stores.map(({ storeId, name, role }) => ({
    href: `#/${storeId}`,
    label: (
      <>
        {name} <small>{`${storeId} · ${words(role)}`}</small>
      </>
    ),
  }));
  const footer = session.value.operator && (
    <>
      <NewStoreButton />
      <Button onClick={duplicate}>Duplicate this store</Button>
    </>
  );
  return showDialog((close) => (
    <Dialog title="Stores" onClose={close} footer={footer}>
      <Menu label="Stores" links={links} current={`#/${store.value.storeId}`} />
    </Dialog>
  ));
}
