"""A store's two Stripe secrets, sealed, for each environment. No backup, copy or publish carries them."""

from typing import Literal, TypedDict, cast

from storewright.core.space import Space, View
from storewright.crypto import Signer
from storewright.ids import digest
from storewright.storage.records import Key, get

Mode = Literal["live", "test"]
SecretName = Literal["secretKey", "webhookSecret"]


class StoredKeys(TypedDict):
    secretKey: str
    webhookSecret: str
    mode: Mode
    at: str
    by: str


def keys_key(space: Space) -> Key:
    # Beside the services' secrets, under an id that no service can have.
    return space.shelf("serviceSecrets").key("@stripe")


def purpose(space: Space, name: SecretName) -> str:
    return digest("stripe secret", space.store_id, space.env, name)


async def stored_keys(view: View) -> StoredKeys | None:
    record = await get(view.documents, keys_key(view.space))
    return cast(StoredKeys, record.data) if record else None


def opened(signer: Signer, space: Space, stored: StoredKeys, name: SecretName) -> str | None:
    return signer.unseal(purpose(space, name), stored[name])
