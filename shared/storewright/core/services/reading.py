"""The routes that list services, and read one."""

from storewright.api.contracts import services
from storewright.api.contracts.services import (
    ListServicesBody,
    ReadServiceBody,
    ServiceDetails,
    ServiceList,
    ServiceSummary,
    ShownCode,
)
from storewright.api.contracts.site import SERVICES_PREFIX
from storewright.api.cursors import Cursors
from storewright.content.documents.limits import MAX_READ_BYTES
from storewright.content.services.records import (
    MAX_VERSION,
    ServiceDocument,
)
from storewright.core.calls import Call, implements
from storewright.core.services.documents import (
    find_service,
    find_version,
    service_path,
    versions_below,
    with_defaults,
)
from storewright.core.services.sealed_secrets import has_secrets
from storewright.core.space import View
from storewright.core.stored import document_in
from storewright.jsontext import size_of
from storewright.storage.records import Position, Query, scan

_VERSIONS_SHOWN = 10


@implements(services.LIST_SERVICES)
async def list_services(call: Call, body: ListServicesBody) -> ServiceList:
    view = await call.edition(body)
    cursors = Cursors("services")
    after = None
    if body.cursor:
        (last_id,) = cursors.place(body.cursor, 1)
        after = Position("", last_id)
    listed: list[ServiceSummary] = []
    async for record in scan(view.documents, Query(view.space.folder("services"), after=after)):
        view.remember(record)
        summary = await _summary(call, view, record.key.id, with_defaults(document_in(record)["values"]))
        if size_of([*listed, summary]) > MAX_READ_BYTES:
            return {"services": listed, "cursor": cursors.at(listed[-1]["id"])}
        listed.append(summary)
    return {"services": listed}


@implements(services.READ_SERVICE)
async def read_service(call: Call, body: ReadServiceBody) -> ServiceDetails:
    view = await call.edition(body)
    service = await find_service(view, body.id)
    summary = await _summary(call, view, body.id, service)
    versions = await versions_below(view, body.id, MAX_VERSION, _VERSIONS_SHOWN)
    code: ShownCode = {}
    if body.version:
        code["codeVersion"] = body.version
        code["code"] = (await find_version(view, body.id, body.version))["code"]
    elif body.code and "code" in service:
        code["code"] = service["code"]
    return {**summary, "versions": versions, **code}


async def _summary(call: Call, view: View, service_id: str, service: ServiceDocument) -> ServiceSummary:
    record = await view.record(view.space.document(service_path(service_id)))
    summary: ServiceSummary = {
        "id": service_id,
        "url": f"{call.hosts.origin_of(view.space) or ''}{SERVICES_PREFIX}{service_id}",
        "rev": document_in(record)["rev"] if record else 0,
        "enabled": service["enabled"],
        "routes": service["routes"],
        "egress": service["egress"],
        "env": service["env"],
        "origins": service["origins"],
        "has_secrets": await has_secrets(view, service_id, service),
    }
    if "description" in service:
        summary["description"] = service["description"]
    if "version" in service:
        summary["version"] = service["version"]
    return summary
