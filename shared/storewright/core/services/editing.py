"""The routes that change a service's settings, and check, publish and roll back its code."""

from collections.abc import Awaitable, Callable

from storewright.api.contracts import services
from storewright.api.contracts.route import WriteBody
from storewright.api.contracts.service_shapes import ServiceSettings
from storewright.api.contracts.services import (
    CheckServiceBody,
    PublishServiceBody,
    RollbackServiceBody,
    SavedService,
    ServiceChange,
    ServiceReport,
    WithSettings,
    WriteServiceBody,
)
from storewright.clock import iso_time
from storewright.content.services.check import CodeFinding, read_code
from storewright.content.services.records import MAX_VERSION, ServiceDocument, ServiceVersionFacts
from storewright.core.calls import Call, implements
from storewright.core.commits.commit import commit
from storewright.core.commits.draft import Draft
from storewright.core.commits.permissions import authorise
from storewright.core.commits.receipts import Receipt
from storewright.core.journal.change_set import ChangeSet
from storewright.core.services import documents
from storewright.core.services.documents import service_path, with_defaults
from storewright.core.services.sealed_secrets import has_secrets
from storewright.core.space import View
from storewright.errors import ApiError
from storewright.jsontext import size_of

MAX_SETTINGS_BYTES = 7000
_FINDINGS_SHOWN = 20


@implements(services.WRITE_SERVICE)
async def write(call: Call, body: WriteServiceBody) -> SavedService:
    async def plan(draft: Draft) -> SavedService:
        service = await _with_new_settings(draft, body)
        return await _stage(draft, body.id, service, await _live_report(draft, body.id, service))

    return await _commit(call, body, body.id, plan)


@implements(services.CHECK_SERVICE)
async def check(call: Call, body: CheckServiceBody) -> ServiceReport:
    view = call.view(body)
    await view.root()
    service = await _with_new_settings(view, body)
    return await _report(view, body.id, service, await _findings(view, body.code, service))


@implements(services.PUBLISH_SERVICE)
async def publish(call: Call, body: PublishServiceBody) -> SavedService:
    async def plan(draft: Draft) -> SavedService:
        service = await _with_new_settings(draft, body)
        report = await _report(draft, body.id, service, await _findings(draft, body.code, service))
        if report["errors"]:
            # New settings could break the old code, so they are kept only while there is none.
            if body.settings and "code" not in service:
                return await _stage(draft, body.id, service, report)
            no_change: ServiceChange = {}
            return {**report, **no_change}
        if service.get("code") != body.code:
            service["version"] = await _stage_version(draft, body, service.get("version", 0))
            service["code"] = body.code
        answer = await _stage(draft, body.id, service, report)
        answer["version"] = service["version"]
        return answer

    return await _commit(call, body, body.id, plan)


@implements(services.ROLLBACK_SERVICE)
async def rollback(call: Call, body: RollbackServiceBody) -> SavedService:
    async def plan(draft: Draft) -> SavedService:
        service = await documents.find_service(draft, body.id)
        if body.version:
            earlier = await documents.find_version(draft, body.id, body.version)
        elif below := await documents.versions_below(draft, body.id, service.get("version", 1), 1):
            earlier = await documents.find_version(draft, body.id, below[0]["version"])
        else:
            raise ApiError("not_found", f'"{body.id}" has no version before its live one.')
        service["version"] = earlier["version"]
        service["code"] = earlier["code"]
        answer = await _stage(draft, body.id, service, await _live_report(draft, body.id, service))
        answer["version"] = service["version"]
        return answer

    return await _commit(call, body, body.id, plan)


async def _with_new_settings(view: View, body: WithSettings) -> ServiceDocument:
    """Gives the stored service, or a new one, with each setting in the body in place of its own."""
    stored = await view.stored(service_path(body.id)) or {}
    given = ServiceSettings.parse({**body.settings, "id": body.id}).given()
    if "secretNames" in given:
        given["secrets"] = list(dict.fromkeys(given.pop("secretNames")))
    service = with_defaults(stored | given)
    if both := sorted(service["env"].keys() & set(service["secrets"])):
        raise ApiError("invalid", f'{both[0]} is in both "env" and "secretNames". Keep it in one.')
    if size_of({**service, "code": ""}) > MAX_SETTINGS_BYTES:
        raise ApiError("too_large", f"A service's settings are at most {MAX_SETTINGS_BYTES // 1000} KB.")
    return service


async def _commit(
    call: Call, body: WriteBody, service_id: str, plan: Callable[[Draft], Awaitable[SavedService]]
) -> SavedService:
    change = ChangeSet.of(call.caller, body)
    # A model's write takes a further right, which it must have before any of its code is run.
    authorise(change, service_path(service_id))
    await call.view(body).root()
    return await commit(call, change, plan, receipt=Receipt.of(call.caller, body), queue=service_id)


async def _stage(
    draft: Draft, service_id: str, service: ServiceDocument, report: ServiceReport
) -> SavedService:
    path = service_path(service_id)
    await draft.stage(path, dict(service))
    change: ServiceChange = {"path": str(path), "rev": await draft.rev(path), "changeId": draft.change.id}
    if not draft.changed:
        change["unchanged"] = True
    return {**change, **report}


async def _stage_version(draft: Draft, body: PublishServiceBody, live_version: int) -> int:
    """Keeps the body's code as a new version, and gives its number."""
    newest = await documents.versions_below(draft, body.id, MAX_VERSION, 1)
    newest_version = newest[0]["version"] if newest else 0
    number = max(live_version, newest_version) + 1
    version = ServiceVersionFacts(version=number, at=iso_time(), by=draft.change.caller.subject)
    if body.note:
        version["note"] = body.note
    draft.also.append(await documents.version_put(draft, body.id, version, body.code))
    return number


async def _findings(view: View, code: str, service: ServiceDocument) -> list[CodeFinding]:
    from storewright.core.services.running import load_problem

    problem = await load_problem(view, code)
    findings = list(read_code(code, service))
    return [problem, *findings] if problem else findings


async def _live_report(view: View, service_id: str, service: ServiceDocument) -> ServiceReport:
    """Reports how the live code and its settings now disagree. That refuses nothing."""
    report = await _report(view, service_id, service, list(read_code(service.get("code", ""), service)))
    return {**report, "errors": [], "warnings": report["errors"] + report["warnings"]}


async def _report(
    view: View, service_id: str, service: ServiceDocument, findings: list[CodeFinding]
) -> ServiceReport:
    if not service["routes"]:
        unreachable = CodeFinding("routes", 'No request reaches it until it has "routes".', is_error=False)
        findings = [*findings, unreachable]
    secrets = await has_secrets(view, service_id, service)
    return {
        "errors": [found.shown() for found in findings if found.is_error][:_FINDINGS_SHOWN],
        "warnings": [found.shown() for found in findings if not found.is_error][:_FINDINGS_SHOWN],
        "secretsToSet": [name for name, is_set in secrets.items() if not is_set],
    }
