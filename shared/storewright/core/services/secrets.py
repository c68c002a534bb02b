"""Secret values: sealed, kept per environment, and written by routes that no tool calls."""

from pydantic import Field, field_validator

from storewright.api.contracts.route import StoreBody
from storewright.api.contracts.services import Host, Name, ServiceId
from storewright.clock import iso_time
from storewright.core.calls import Call
from storewright.core.services.documents import find_service, service_path
from storewright.core.space import Space, View
from storewright.errors import ApiError
from storewright.ids import digest
from storewright.jsontext import Json, size_of
from storewright.storage.records import Key, Put, get, retrying

_MIN_CHARACTERS, _MAX_CHARACTERS = 8, 8000
_MAX_RECORD_BYTES = 500_000


class SecretsBody(StoreBody):
    id: ServiceId


class SecretBody(SecretsBody):
    name: Name


class SetSecretBody(SecretBody):
    value: str = Field(repr=False)
    # Given only with the value, so that nobody can point a secret that they do not know at their own host.
    hosts: list[Host] = Field(default_factory=list, max_length=10)

    @field_validator("value")
    @classmethod
    def _trimmed(cls, value: str) -> str:
        value = value.removeprefix("\ufeff").strip()
        if not _MIN_CHARACTERS <= len(value) <= _MAX_CHARACTERS:
            raise ValueError(f"a secret is {_MIN_CHARACTERS} to {_MAX_CHARACTERS} characters")
        return value


def sealing_purpose(space: Space, service_id: str, name: str, hosts: list[str]) -> str:
    return digest("service secret", space.store_id, space.env, service_id, name, hosts)


async def stored_secrets(view: View, service_id: str) -> Json:
    record = await view.record(_key(view.space, service_id))
    return record.data if record else {}


async def has_secrets(view: View, service_id: str, service: Json) -> dict[str, bool]:
    stored = await stored_secrets(view, service_id) if service["secrets"] else {}
    return {name: name in stored for name in service["secrets"]}


async def list_secrets(call: Call, body: SecretsBody) -> Json:
    view = call.view(body)
    await view.root()
    stored = await stored_secrets(view, body.id)
    declared = (await view.stored(service_path(body.id)) or {}).get("secrets", [])
    rows = [{"name": name, "set": False} for name in declared if name not in stored]
    for name, secret in stored.items():
        rows.append({"name": name, "set": True, **{key: secret[key] for key in ("hosts", "at", "by")}})
    return {"secrets": rows}


async def set_secret(call: Call, body: SetSecretBody) -> Json:
    view = call.view(body)
    # Prod's value can be set ahead of the publish that brings the service there.
    copies = [await each.stored(service_path(body.id)) for each in (view, call.view(body, "demo"))]
    if not any(copies):
        await find_service(view, body.id)
    declared = sorted({name for copy in copies if copy for name in copy.get("secrets", [])})
    if body.name not in declared:
        names = ", ".join(declared) or "none"
        raise ApiError("invalid", f'"{body.id}" has no secret {body.name}. Its secretNames are: {names}.')
    sealed = call.signer.seal(sealing_purpose(view.space, body.id, body.name, body.hosts), body.value)
    await _save(
        call, body, {"sealed": sealed, "hosts": body.hosts, "at": iso_time(), "by": call.caller.subject}
    )
    return {"id": body.id, "env": body.env, "name": body.name, "set": True, "hosts": body.hosts}


async def delete_secret(call: Call, body: SecretBody) -> Json:
    if body.name not in await stored_secrets(call.view(body), body.id):
        raise ApiError("not_found", f'"{body.id}" has no value for {body.name} in {body.env}.')
    await _save(call, body, None)
    return {"id": body.id, "env": body.env, "name": body.name, "set": False}


async def _save(call: Call, body: SecretBody, secret: Json | None) -> None:
    call.caller.require_in(body.env, "Changing a live secret")
    key = _key(Space(body.store_id, body.env), body.id)

    async def attempt() -> None:
        old = await get(call.documents, key)
        secrets = {**(old.data if old else {}), body.name: secret}
        if size_of(secrets) > _MAX_RECORD_BYTES:
            raise ApiError("too_large", "This service's secrets are over 500 KB. Delete the unused ones.")
        await call.documents.commit([Put(key, {name: kept for name, kept in secrets.items() if kept}, old)])

    await retrying(attempt)


def _key(space: Space, service_id: str) -> Key:
    return space.shelf("serviceSecrets").key(service_id)
