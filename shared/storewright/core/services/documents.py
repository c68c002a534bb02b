"""A service's document, which holds its settings and live code, and the versions of that code."""

from typing import cast

from storewright.content.documents.paths import DocPath
from storewright.content.services.declarations import SERVICE_ID
from storewright.content.services.records import MAX_VERSION, ServiceDocument, ServiceVersion
from storewright.core.space import Space, View
from storewright.errors import ApiError
from storewright.jsontext import Json
from storewright.storage.records import Key, Query, Shelf


def with_defaults(stored: Json | None) -> ServiceDocument:
    defaults: ServiceDocument = {
        "enabled": True,
        "routes": [],
        "egress": [],
        "env": {},
        "origins": [],
        "secrets": [],
    }
    return cast(ServiceDocument, {**defaults, **(stored or {})})


def service_path(service_id: str) -> DocPath:
    return DocPath("services", service_id)


async def find_service(view: View, service_id: str) -> ServiceDocument:
    await view.root()
    values = await view.stored(service_path(service_id)) if SERVICE_ID.fullmatch(service_id) else None
    if values is None:
        raise ApiError(
            "not_found",
            f'There is no service "{service_id[:64]}" in {view.space.env}. listServices shows them.',
            missing=f"services/{service_id[:64]}",
        )
    return with_defaults(values)


async def live_service(view: View, service_id: str) -> ServiceDocument:
    service = await find_service(view, service_id)
    if "code" not in service:
        raise ApiError("not_found", f'"{service_id}" has no live code. Send its code with "publish".')
    if not service["enabled"]:
        raise ApiError("not_found", f'"{service_id}" is switched off. Set "enabled" to run it.')
    return service


def version_key(space: Space, service_id: str, version: int) -> Key:
    """A version's key, which sorts newest first. A number means the same code in both environments."""
    return Shelf("serviceVersions", f"{space.store_id}/{service_id}").key(f"{MAX_VERSION - version:010d}")


async def versions_below(view: View, service_id: str, version: int, limit: int) -> list[ServiceVersion]:
    start = version_key(view.space, service_id, version - 1)
    records = await view.documents.query(Query(start.shelf, low=start.id, limit=limit))
    return [cast(ServiceVersion, record.data) for record in records]


async def find_version(view: View, service_id: str, version: int) -> ServiceVersion:
    record = await view.record(version_key(view.space, service_id, version))
    if record is None:
        raise ApiError(
            "not_found", f'"{service_id}" has no version {version}. readService lists its versions.'
        )
    return cast(ServiceVersion, record.data)
