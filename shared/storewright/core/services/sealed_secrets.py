"""How secrets' values are stored: sealed, in one record for each service and environment."""

from typing import cast

from storewright.content.services.records import SealedSecret, ServiceDocument
from storewright.core.space import Space, View
from storewright.ids import digest
from storewright.storage.records import Key


def secrets_key(space: Space, service_id: str) -> Key:
    return space.shelf("serviceSecrets").key(service_id)


def sealing_purpose(space: Space, service_id: str, name: str, hosts: list[str]) -> str:
    return digest("service secret", space.store_id, space.env, service_id, name, hosts)


async def stored_secrets(view: View, service_id: str) -> dict[str, SealedSecret]:
    record = await view.record(secrets_key(view.space, service_id))
    return cast(dict[str, SealedSecret], record.data) if record else {}


async def has_secrets(view: View, service_id: str, service: ServiceDocument) -> dict[str, bool]:
    """Tells, for each secret that the service declares, whether it has a value."""
    stored = await stored_secrets(view, service_id) if service["secrets"] else {}
    return {name: name in stored for name in service["secrets"]}
