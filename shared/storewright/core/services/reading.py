"""Listing services, and reading one."""

from pydantic import Field

from storewright.api.contracts.route import StoreBody
from storewright.api.contracts.services import ServiceId
from storewright.api.cursors import Cursors
from storewright.content.documents.limits import MAX_READ_BYTES
from storewright.core.calls import Call
from storewright.core.services.documents import (
    DEFAULTS,
    MAX_VERSION,
    find_service,
    find_version,
    service_path,
    versions_below,
)
from storewright.core.services.secrets import has_secrets
from storewright.core.space import View
from storewright.jsontext import Json, size_of
from storewright.storage.records import Position, Query, scan

_VERSIONS_SHOWN = 10


class ListBody(StoreBody):
    cursor: str | None = None


class ReadBody(StoreBody):
    id: ServiceId
    code: bool = False
    version: int | None = Field(default=None, ge=1, lt=MAX_VERSION)


async def list_services(call: Call, body: ListBody) -> Json:
    view, cursors = call.view(body), Cursors("services")
    await view.root()
    after = Position("", *cursors.place(body.cursor, 1)) if body.cursor else None
    services: list[Json] = []
    async for record in scan(call.documents, Query(view.space.folder("services"), after=after)):
        view.remember(record)
        shown = await _shown(call, view, record.key.id, DEFAULTS | record.data["values"])
        if size_of([*services, shown]) > MAX_READ_BYTES:
            return {"services": services, "cursor": cursors.at(services[-1]["id"])}
        services.append(shown)
    return {"services": services}


async def read_service(call: Call, body: ReadBody) -> Json:
    view = call.view(body)
    service = await find_service(view, body.id)
    answer = await _shown(call, view, body.id, service)
    versions = await versions_below(view, body.id, MAX_VERSION, _VERSIONS_SHOWN)
    answer["versions"] = [{key: each[key] for key in each if key != "code"} for each in versions]
    if body.version:
        return answer | {
            "codeVersion": body.version,
            "code": (await find_version(view, body.id, body.version))["code"],
        }
    return answer | ({"code": service["code"]} if body.code and "code" in service else {})


async def _shown(call: Call, view: View, service_id: str, service: Json) -> Json:
    settings = {key: value for key, value in service.items() if key not in ("code", "secrets")}
    record = await view.record(view.space.document(service_path(service_id)))
    url = f"{call.hosts.origin_of(view.space) or ''}/fn/{service_id}"
    return {
        "id": service_id,
        "url": url,
        "rev": record.data["rev"] if record else 0,
        **settings,
        "has_secrets": await has_secrets(view, service_id, service),
    }
