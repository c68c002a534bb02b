"""People's own provider keys, sealed at rest, and their default model for each agent."""

import time
from collections.abc import Callable
from typing import TypedDict, cast

from storewright.ai.providers.catalog import provider_named
from storewright.ai.providers.endpoint import Endpoint
from storewright.api.contracts.models import (
    CredentialChange,
    DefaultModel,
    ModelChoice,
    NewCredential,
    ShownCredential,
)
from storewright.clock import iso_time
from storewright.crypto import Signer
from storewright.errors import ApiError
from storewright.frozen import frozen
from storewright.ids import digest, new_id
from storewright.net.fetch import Fetcher
from storewright.storage.records import DocumentStore, Key, Put, Record, Shelf, get, retrying

MAX_CREDENTIALS = 20


class SavedCredential(TypedDict):
    providerId: str
    displayLabel: str
    baseUrl: str
    created: float
    # The key, encrypted. It is empty for an endpoint that needs none.
    sealed: str


class SavedKeys(TypedDict):
    credentials: dict[str, SavedCredential]
    # By agent.
    defaults: dict[str, DefaultModel]


@frozen
class Keyring:
    """One person's keys in one store. They are one record, so a turn needs one read."""

    documents: DocumentStore
    signer: Signer
    fetcher: Fetcher
    store_id: str
    subject: str

    async def load(self) -> SavedKeys:
        return _keys_in(await get(self.documents, self._key))

    async def listed(self) -> list[ShownCredential]:
        keys = await self.load()
        return [self._shown(name, saved) for name, saved in keys["credentials"].items()]

    async def add(self, wanted: NewCredential) -> ShownCredential:
        provider = provider_named(wanted.provider_id)
        name = new_id("cred")
        blank: SavedCredential = {
            "providerId": provider.id,
            "displayLabel": provider.label,
            "baseUrl": "",
            "created": time.time(),
            "sealed": "",
        }
        saved = self._changed(name, blank, wanted)

        def add_it(keys: SavedKeys) -> None:
            if len(keys["credentials"]) >= MAX_CREDENTIALS:
                raise ApiError("too_large", f"One person keeps at most {MAX_CREDENTIALS} keys.")
            keys["credentials"][name] = saved

        await self._edit(add_it)
        return self._shown(name, saved)

    async def change(self, name: str, wanted: CredentialChange) -> ShownCredential:
        def change_it(keys: SavedKeys) -> None:
            keys["credentials"][name] = self._changed(name, _found(keys, name), wanted)

        keys = await self._edit(change_it)
        return self._shown(name, keys["credentials"][name])

    async def remove(self, name: str) -> None:
        def remove_it(keys: SavedKeys) -> None:
            _found(keys, name)
            del keys["credentials"][name]
            keys["defaults"] = {
                mode: default for mode, default in keys["defaults"].items() if default["credentialId"] != name
            }

        await self._edit(remove_it)

    async def set_default(self, mode: str, choice: ModelChoice | None) -> dict[str, DefaultModel]:
        def choose(keys: SavedKeys) -> None:
            keys["defaults"].pop(mode, None)
            if choice:
                if choice.credential_id:
                    _found(keys, choice.credential_id)
                keys["defaults"][mode] = {"credentialId": choice.credential_id, "modelId": choice.model_id}

        keys = await self._edit(choose)
        return keys["defaults"]

    def endpoint(self, keys: SavedKeys, name: str, operators: dict[str, str]) -> Endpoint:
        """`operators` gives the operator's address for a provider, such as a gateway's."""
        saved = _found(keys, name)
        if (key := self._opened(name, saved)) is None:
            raise ApiError(
                "conflict", "This key was saved under another STOREWRIGHT_SECRET_KEY. Enter it again."
            )
        provider = provider_named(saved["providerId"])
        if saved["baseUrl"]:
            return Endpoint(provider, key, saved["baseUrl"], is_personal=True, guard=self.fetcher)
        return Endpoint(provider, key, operators.get(provider.id) or provider.default_url, is_personal=True)

    @property
    def _key(self) -> Key:
        return Shelf("keyrings", self.store_id).key(digest(self.subject))

    def _purpose(self, name: str, saved: SavedCredential) -> str:
        return digest(
            "provider key", self.store_id, self.subject, name, saved["providerId"], saved["baseUrl"]
        )

    def _opened(self, name: str, saved: SavedCredential) -> str | None:
        return self.signer.unseal(self._purpose(name, saved), saved["sealed"]) if saved["sealed"] else ""

    def _changed(self, name: str, old: SavedCredential, wanted: CredentialChange) -> SavedCredential:
        provider = provider_named(old["providerId"])
        saved = old.copy()
        if wanted.display_label is not None:
            saved["displayLabel"] = wanted.display_label
        if wanted.base_url is not None:
            saved["baseUrl"] = wanted.base_url.strip().rstrip("/")
        if saved["baseUrl"] and provider.default_url:
            raise ApiError("invalid", f'{provider.label} takes no "baseUrl".')
        if not saved["baseUrl"] and not provider.default_url:
            raise ApiError("invalid", f'{provider.label} needs a "baseUrl".')
        if saved["baseUrl"]:
            self.fetcher.policy_for(saved["baseUrl"])
        if wanted.api_key is not None:
            key = wanted.api_key.strip()
            saved["sealed"] = self.signer.seal(self._purpose(name, saved), key) if key else ""
        elif saved["sealed"] and saved["baseUrl"] != old["baseUrl"]:
            # Or whoever borrowed a session could have the key sent to a host of theirs.
            raise ApiError("invalid", 'Give the "apiKey" again with a new "baseUrl".')
        if provider.default_url and not saved["sealed"]:
            raise ApiError("invalid", f'{provider.label} needs an "apiKey".')
        return saved

    def _shown(self, name: str, saved: SavedCredential) -> ShownCredential:
        return {
            "id": name,
            "providerId": saved["providerId"],
            "displayLabel": saved["displayLabel"],
            "authMode": "baseUrl" if saved["baseUrl"] else "apiKey",
            "baseUrl": saved["baseUrl"] or None,
            "usable": self._opened(name, saved) is not None,
            "createdAt": iso_time(saved["created"]),
        }

    async def _edit(self, edit: Callable[[SavedKeys], None]) -> SavedKeys:
        async def attempt() -> SavedKeys:
            old = await get(self.documents, self._key)
            keys = _keys_in(old)
            edit(keys)
            await self.documents.commit([Put(self._key, dict(keys), old)])
            return keys

        return await retrying(attempt)


def _keys_in(record: Record | None) -> SavedKeys:
    if record is None:
        return {"credentials": {}, "defaults": {}}
    return cast(SavedKeys, record.data)


def _found(keys: SavedKeys, name: str) -> SavedCredential:
    if name not in keys["credentials"]:
        raise ApiError("not_found", "You have no saved key with this id.")
    return keys["credentials"][name]
