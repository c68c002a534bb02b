"""A service's document, which holds its settings and live code, and the versions of that code."""

import json
from typing import cast

from storewright.content.documents.paths import DocPath
from storewright.content.services.declarations import SERVICE_ID
from storewright.content.services.records import (
    MAX_VERSION,
    ServiceDocument,
    ServiceVersion,
    ServiceVersionFacts,
)
from storewright.core.packing import Base, pack, unpack
from storewright.core.space import Space, View
from storewright.errors import ApiError
from storewright.jsontext import Json, encode
from storewright.storage.records import Key, Put, Query, Record, Shelf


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


async def versions_below(view: View, service_id: str, version: int, limit: int) -> list[ServiceVersionFacts]:
    start = version_key(view.space, service_id, version - 1)
    records = await view.documents.query(Query(start.shelf, low=start.id, limit=limit))
    return [_facts_in(record) for record in records]


async def find_version(view: View, service_id: str, version: int) -> ServiceVersion:
    record = await view.record(version_key(view.space, service_id, version))
    if record is None:
        raise ApiError(
            "not_found", f'"{service_id}" has no version {version}. readService lists its versions.'
        )
    if "code" in record.data:
        return cast(ServiceVersion, record.data)
    base = await _base_of(view, service_id, version) if "base" in record.data else None
    code: str = json.loads(unpack(record.data["packed"], base.text if base else None))
    return {**_facts_in(record), "code": code}


async def version_put(view: View, service_id: str, facts: ServiceVersionFacts, code: str) -> Put:
    """Saves a new version, as a difference from an earlier one where that is smaller."""
    number = facts["version"]
    packed, _ = pack(number, encode(code), await _base_of(view, service_id, number - 1))
    return Put(version_key(view.space, service_id, number), {**facts, **packed})


async def _base_of(view: View, service_id: str, version: int) -> Base | None:
    """None if there is no such version, or it is of format 1, which holds its `code` as it is."""
    record = await view.record(version_key(view.space, service_id, version))
    if record is None or "packed" not in record.data:
        return None
    if "base" in record.data:
        return await _base_of(view, service_id, record.data["base"])
    return Base.of(version, record.data["packed"])


def _facts_in(record: Record) -> ServiceVersionFacts:
    facts = {key: value for key, value in record.data.items() if key not in ("code", "packed", "base")}
    return cast(ServiceVersionFacts, facts)
