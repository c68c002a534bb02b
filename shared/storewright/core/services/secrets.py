"""The routes that list, set and delete a service's secrets. No tool calls them."""

from storewright.api.contracts import services
from storewright.api.contracts.services import (
    ChangedSecret,
    ListedSecret,
    SecretBody,
    SecretList,
    ServiceBody,
    SetSecretBody,
)
from storewright.clock import iso_time
from storewright.content.services.records import SealedSecret
from storewright.core.calls import Call, implements
from storewright.core.services.documents import find_service, service_path, with_defaults
from storewright.core.services.sealed_secrets import sealing_purpose, secrets_key, stored_secrets
from storewright.core.space import Space
from storewright.errors import ApiError
from storewright.jsontext import size_of
from storewright.storage.records import Put, get, retrying

_MAX_RECORD_BYTES = 500_000


@implements(services.LIST_SECRETS)
async def list_secrets(call: Call, body: ServiceBody) -> SecretList:
    view = call.view(body)
    await view.root()
    stored = await stored_secrets(view, body.id)
    declared = with_defaults(await view.stored(service_path(body.id)))["secrets"]
    rows: list[ListedSecret] = [{"name": name, "set": False} for name in declared if name not in stored]
    for name, secret in stored.items():
        rows.append(
            {"name": name, "set": True, "hosts": secret["hosts"], "at": secret["at"], "by": secret["by"]}
        )
    return {"secrets": rows}


@implements(services.SET_SECRET)
async def set_secret(call: Call, body: SetSecretBody) -> ChangedSecret:
    view = call.view(body)
    # Prod's value can be set ahead of the publish that brings the service there.
    copies = [await each.stored(service_path(body.id)) for each in (view, call.view(body, "demo"))]
    if not any(copies):
        await find_service(view, body.id)
    declared = sorted({name for copy in copies for name in with_defaults(copy)["secrets"]})
    if body.name not in declared:
        names = ", ".join(declared) or "none"
        raise ApiError("invalid", f'"{body.id}" has no secret {body.name}. Its secretNames are: {names}.')
    hosts = body.hosts
    if hosts is None:
        hosts = _kept_hosts(call, (await stored_secrets(view, body.id)).get(body.name))
    sealed = call.signer.seal(sealing_purpose(view.space, body.id, body.name, hosts), body.value)
    await _save(call, body, {"sealed": sealed, "hosts": hosts, "at": iso_time(), "by": call.caller.subject})
    return {"id": body.id, "env": body.env, "name": body.name, "set": True, "hosts": hosts}


def _kept_hosts(call: Call, old: SealedSecret | None) -> list[str]:
    """Another's hosts are never taken over unseen: they could have set a decoy, to be sent this value."""
    if old and old["hosts"] and old["by"] != call.caller.subject:
        hosts = ", ".join(old["hosts"])
        raise ApiError(
            "invalid", f'{old["by"]} had this secret sent to {hosts}. Give the new value its "hosts".'
        )
    return old["hosts"] if old else []


@implements(services.DELETE_SECRET)
async def delete_secret(call: Call, body: SecretBody) -> ChangedSecret:
    if body.name not in await stored_secrets(call.view(body), body.id):
        raise ApiError("not_found", f'"{body.id}" has no value for {body.name} in {body.env}.')
    await _save(call, body, None)
    return {"id": body.id, "env": body.env, "name": body.name, "set": False}


async def _save(call: Call, body: SecretBody, secret: SealedSecret | None) -> None:
    """Saves the secret or, given None, deletes it."""
    key = secrets_key(Space(body.store_id, body.env), body.id)

    async def attempt() -> None:
        old = await get(call.documents, key)
        secrets = dict(old.data) if old else {}
        if secret:
            secrets[body.name] = secret
        else:
            secrets.pop(body.name, None)
        if size_of(secrets) > _MAX_RECORD_BYTES:
            raise ApiError("too_large", "This service's secrets are over 500 KB. Delete the unused ones.")
        await call.documents.commit([Put(key, secrets, old)])

    await retrying(attempt)
