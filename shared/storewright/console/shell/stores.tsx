// The store switcher.

import { session, store } from "../client/store";
import { Button } from "../ui/button";
import { Dialog, showDialog } from "../ui/dialog";
import { Menu } from "../ui/layout";
import { words } from "../ui/words";

const duplicate = async () => (await import("./new-store")).duplicateStore();

export const NewStoreButton = () => (
  <Button class="primary" onClick={async () => (await import("./new-store")).newStore()}>
    New store
  </Button>
);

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
