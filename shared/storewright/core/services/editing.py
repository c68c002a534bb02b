"""Changing a service: its settings, checking and publishing its code, rolling it back."""

from collections.abc import Awaitable, Callable
from typing import Any

from pydantic import Field

from storewright.api.contracts.route import StoreBody, WriteBody
from storewright.api.contracts.services import Code, Note, ServiceId, ServiceSettings
from storewright.api.shapes import Shape
from storewright.clock import iso_time
from storewright.content.services.check import Finding, read_code
from storewright.core.calls import Call
from storewright.core.commits.commit import commit
from storewright.core.commits.draft import Draft
from storewright.core.commits.permissions import authorise
from storewright.core.commits.receipts import Receipt
from storewright.core.journal import ChangeSet
from storewright.core.services import documents
from storewright.core.services.documents import DEFAULTS, MAX_VERSION, service_path
from storewright.core.services.secrets import has_secrets
from storewright.core.space import View
from storewright.errors import ApiError
from storewright.jsontext import Json, size_of
from storewright.storage.records import Put

MAX_SETTINGS_BYTES = 7000
_FINDINGS_SHOWN = 20


class _Settings(Shape):
    """Nested, since a service's `env` is not the request's."""

    id: ServiceId
    settings: Json = Field(default_factory=dict)

    def applied_to(self, stored: Json | None) -> Json:
        given: dict[str, Any] = ServiceSettings.parse({**self.settings, "id": self.id}).given()
        if "secretNames" in given:
            given["secrets"] = list(dict.fromkeys(given.pop("secretNames")))
        service = DEFAULTS | (stored or {}) | given
        if both := sorted(service["env"].keys() & set(service["secrets"])):
            raise ApiError("invalid", f'{both[0]} is in both "env" and "secretNames". Keep it in one.')
        if size_of(service | {"code": ""}) > MAX_SETTINGS_BYTES:
            raise ApiError("too_large", f"A service's settings are at most {MAX_SETTINGS_BYTES // 1000} KB.")
        return service


class SettingsBody(_Settings, WriteBody):
    pass


class CheckBody(_Settings, StoreBody):
    code: Code


class PublishBody(SettingsBody):
    code: Code
    note: Note | None = None


class RollbackBody(WriteBody):
    id: ServiceId
    version: int | None = Field(default=None, ge=1, lt=MAX_VERSION)


async def write(call: Call, body: SettingsBody) -> Json:
    async def plan(draft: Draft) -> Json:
        service = body.applied_to(await draft.stored(service_path(body.id)))
        return await _staged(draft, body.id, service) | await _live_report(draft, body.id, service)

    return await _commit(call, body, body.id, plan)


async def check(call: Call, body: CheckBody) -> Json:
    view = call.view(body)
    await view.root()
    service = body.applied_to(await view.stored(service_path(body.id)))
    return await _report(view, body.id, service, await _findings(view, body.code, service))


async def publish(call: Call, body: PublishBody) -> Json:
    """With an error, the answer has no `version`."""

    async def plan(draft: Draft) -> Json:
        service = body.applied_to(await draft.stored(service_path(body.id)))
        report = await _report(draft, body.id, service, await _findings(draft, body.code, service))
        if report["errors"]:
            # New settings could break the old code, so they are kept only while there is none.
            is_harmless = body.settings and "code" not in service
            return report | (await _staged(draft, body.id, service) if is_harmless else {})
        if service.get("code") != body.code:
            newest = await documents.versions_below(draft, body.id, MAX_VERSION, 1)
            version = 1 + max(each.get("version", 0) for each in (service, *newest))
            service |= {"version": version, "code": body.code}
            record = {"version": version, "at": iso_time(), "by": call.caller.subject, "code": body.code}
            record |= {"note": body.note} if body.note else {}
            draft.also.append(Put(documents.version_key(draft.space, body.id, version), record))
        return await _staged(draft, body.id, service) | {"version": service["version"]} | report

    return await _commit(call, body, body.id, plan)


async def rollback(call: Call, body: RollbackBody) -> Json:
    async def plan(draft: Draft) -> Json:
        service = await documents.find_service(draft, body.id)
        if body.version:
            earlier = [await documents.find_version(draft, body.id, body.version)]
        elif not (earlier := await documents.versions_below(draft, body.id, service.get("version", 1), 1)):
            raise ApiError("not_found", f'"{body.id}" has no version before its live one.')
        service |= {key: earlier[0][key] for key in ("version", "code")}
        answer = await _staged(draft, body.id, service) | {"version": service["version"]}
        return answer | await _live_report(draft, body.id, service)

    return await _commit(call, body, body.id, plan)


async def _commit(
    call: Call, body: WriteBody, service_id: str, plan: Callable[[Draft], Awaitable[Json]]
) -> Json:
    change = ChangeSet.of(call.caller, body)
    authorise(change, service_path(service_id))
    await call.view(body).root()
    return await commit(call.documents, change, plan, receipt=Receipt.of(call.caller, body), queue=service_id)


async def _staged(draft: Draft, service_id: str, service: Json) -> Json:
    path = service_path(service_id)
    await draft.stage(path, service)
    answer = {"path": str(path), "rev": await draft.rev(path), "changeId": draft.change.id}
    return answer if draft.changed else answer | {"unchanged": True}


async def _findings(view: View, code: str, service: Json) -> list[Finding]:
    from storewright.core.services.running import load_problem

    problem = await load_problem(view, code)
    return [*([problem] if problem else []), *read_code(code, service)]


async def _live_report(view: View, service_id: str, service: Json) -> Json:
    """How the live code and its settings now disagree. That refuses nothing."""
    report = await _report(view, service_id, service, list(read_code(service.get("code", ""), service)))
    return report | {"errors": [], "warnings": report["errors"] + report["warnings"]}


async def _report(view: View, service_id: str, service: Json, findings: list[Finding]) -> Json:
    if not service["routes"]:
        findings = [
            *findings,
            Finding("routes", 'No request reaches it until it has "routes".', is_error=False),
        ]
    return {
        "errors": [found.shown() for found in findings if found.is_error][:_FINDINGS_SHOWN],
        "warnings": [found.shown() for found in findings if not found.is_error][:_FINDINGS_SHOWN],
        "secretsToSet": [
            name for name, is_set in (await has_secrets(view, service_id, service)).items() if not is_set
        ],
    }
