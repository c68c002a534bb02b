"""People's own provider keys, sealed at rest, and their default model for each agent."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from storewright.ai.providers.catalog import provider_named
from storewright.ai.providers.endpoint import Endpoint
from storewright.api.shapes import Shape
from storewright.clock import iso_time
from storewright.crypto import Signer
from storewright.errors import ApiError
from storewright.ids import digest, new_id
from storewright.jsontext import Json
from storewright.net.fetch import Fetcher
from storewright.storage.records import DocumentStore, Put, Shelf, get, retrying

MAX_CREDENTIALS = 20


class CredentialChange(Shape):
    display_label: str | None = Field(default=None, max_length=100)
    api_key: str | None = Field(default=None, pattern=r"^\s*[!-~]{0,1000}\s*$", repr=False)
    base_url: str | None = Field(default=None, max_length=500)


class NewCredential(CredentialChange):
    provider_id: str
    auth_mode: Literal["apiKey", "baseUrl"] | None = None


class Choice(Shape):
    """With no credential, a model of the operator's."""

    credential_id: str | None = Field(default=None, max_length=100)
    model_id: str = Field(min_length=1, max_length=200)


@dataclass(frozen=True)
class Keyring:
    """One person's, in one store. It is one record, so a turn needs one read."""

    documents: DocumentStore
    signer: Signer
    fetcher: Fetcher
    store_id: str
    subject: str

    async def load(self) -> Json:
        record = await get(self.documents, self._shelf.key(digest(self.subject)))
        return record.data if record else {"credentials": {}, "defaults": {}}

    async def listed(self) -> list[Json]:
        return [self._shown(name, saved) for name, saved in (await self.load())["credentials"].items()]

    async def add(self, wanted: NewCredential) -> Json:
        provider, name = provider_named(wanted.provider_id), new_id("cred")
        blank = {
            "providerId": provider.id,
            "displayLabel": provider.label,
            "baseUrl": "",
            "created": time.time(),
        }
        saved = self._changed(name, blank | {"sealed": ""}, wanted)

        def with_it(ring: Json) -> None:
            if len(ring["credentials"]) >= MAX_CREDENTIALS:
                raise ApiError("too_large", f"One person keeps at most {MAX_CREDENTIALS} keys.")
            ring["credentials"][name] = saved

        await self._edit(with_it)
        return self._shown(name, saved)

    async def change(self, name: str, wanted: CredentialChange) -> Json:
        def changed(ring: Json) -> None:
            ring["credentials"][name] = self._changed(name, _found(ring, name), wanted)

        return self._shown(name, (await self._edit(changed))["credentials"][name])

    async def remove(self, name: str) -> None:
        def without_it(ring: Json) -> None:
            _found(ring, name)
            del ring["credentials"][name]
            ring["defaults"] = {k: v for k, v in ring["defaults"].items() if v["credentialId"] != name}

        await self._edit(without_it)

    async def set_default(self, scope: str, choice: Choice | None) -> Json:
        def chosen(ring: Json) -> None:
            ring["defaults"].pop(scope, None)
            if choice:
                if choice.credential_id:
                    _found(ring, choice.credential_id)
                ring["defaults"][scope] = choice.model_dump(by_alias=True)

        return dict((await self._edit(chosen))["defaults"])

    def endpoint(self, ring: Json, name: str, operators: dict[str, str]) -> Endpoint:
        """`operators` gives the operator's address for a provider, such as a gateway's."""
        saved = _found(ring, name)
        if (key := self._opened(name, saved)) is None:
            raise ApiError(
                "conflict", "This key was saved under another STOREWRIGHT_SECRET_KEY. Enter it again."
            )
        provider = provider_named(saved["providerId"])
        if saved["baseUrl"]:
            return Endpoint(provider, key, saved["baseUrl"], is_personal=True, guard=self.fetcher)
        return Endpoint(provider, key, operators.get(provider.id) or provider.default_url, is_personal=True)

    @property
    def _shelf(self) -> Shelf:
        return Shelf("keyrings", self.store_id)

    def _purpose(self, name: str, saved: Json) -> str:
        return digest(
            "provider key", self.store_id, self.subject, name, saved["providerId"], saved["baseUrl"]
        )

    def _opened(self, name: str, saved: Json) -> str | None:
        return self.signer.unseal(self._purpose(name, saved), saved["sealed"]) if saved["sealed"] else ""

    def _changed(self, name: str, old: Json, wanted: CredentialChange) -> Json:
        provider = provider_named(old["providerId"])
        saved = old | wanted.model_dump(
            by_alias=True, include={"display_label", "base_url"}, exclude_none=True
        )
        saved["baseUrl"] = saved["baseUrl"].strip().rstrip("/")
        if bool(saved["baseUrl"]) == bool(provider.default_url):
            raise ApiError(
                "invalid", f'{provider.label} {"takes no" if saved["baseUrl"] else "needs a"} "baseUrl".'
            )
        if saved["baseUrl"]:
            self.fetcher.policy_for(saved["baseUrl"])
        if wanted.api_key is not None:
            key = wanted.api_key.strip()
            saved["sealed"] = key and self.signer.seal(self._purpose(name, saved), key)
        elif saved["sealed"] and saved["baseUrl"] != old["baseUrl"]:
            # Or whoever borrowed a session could have the key sent to a host of theirs.
            raise ApiError("invalid", 'Give the "apiKey" again with a new "baseUrl".')
        if provider.default_url and not saved["sealed"]:
            raise ApiError("invalid", f'{provider.label} needs an "apiKey".')
        return saved

    def _shown(self, name: str, saved: Json) -> Json:
        shown = {"id": name, **{key: saved[key] for key in ("providerId", "displayLabel")}}
        shown |= {
            "authMode": "baseUrl" if saved["baseUrl"] else "apiKey",
            "baseUrl": saved["baseUrl"] or None,
        }
        return shown | {
            "usable": self._opened(name, saved) is not None,
            "createdAt": iso_time(saved["created"]),
        }

    async def _edit(self, edit: Callable[[Json], None]) -> Json:
        key = self._shelf.key(digest(self.subject))

        async def attempt() -> Json:
            old = await get(self.documents, key)
            ring = old.data if old else {"credentials": {}, "defaults": {}}
            edit(ring)
            await self.documents.commit([Put(key, ring, old)])
            return ring

        return await retrying(attempt)


def _found(ring: Json, name: str) -> Json:
    if name not in ring["credentials"]:
        raise ApiError("not_found", "You have no saved key with this id.")
    return dict(ring["credentials"][name])
