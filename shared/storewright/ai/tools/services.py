"""Tools for a store's services."""

from typing import TYPE_CHECKING, Any, Self

from pydantic import Field, model_validator

from storewright.ai.tools.kit.tool import Result, ToolContext, tool
from storewright.api.contracts.service_shapes import Code, Note, ServiceCall, ServiceId, ServiceSettings
from storewright.api.shapes import Shape
from storewright.content.services.declarations import SAFE_METHODS

if TYPE_CHECKING:
    from storewright.api.contracts.services import SavedService, ServiceLogs, ServiceSummary


class ListServices(Shape):
    cursor: str | None = None


class ReadService(Shape):
    id: ServiceId
    code: bool = Field(default=False, description="Add the live code.")
    version: int | None = Field(default=None, description="Add this version's code.")


class WriteService(ServiceSettings):
    code: Code | None = Field(default=None, description="The whole ES module.")
    publish: bool = Field(default=False, description="Make the code live, unless the check finds an error.")
    note: Note | None = Field(default=None, description="What this version changes.")

    @model_validator(mode="before")
    @classmethod
    def _note_inside_publish(cls, data: Any) -> Any:
        if isinstance(data, dict) and isinstance(data.get("publish"), dict):
            return {**data, "publish": True, "note": data["publish"].get("note") or data.get("note")}
        return data

    @model_validator(mode="after")
    def _does_something(self) -> Self:
        if self.code is None and (self.publish or not self.given()):
            raise ValueError('Send "code" to check or publish, or a setting to change')
        return self

    @property
    def dry_run(self) -> bool:
        return not self.publish and not self.given()


class CallService(ServiceCall):
    @property
    def dry_run(self) -> bool:
        """Any visitor can make a GET, so it needs no more leave than a read."""
        return self.method in SAFE_METHODS


class ReadServiceLogs(Shape):
    id: ServiceId
    failed_only: bool = False
    limit: int | None = Field(default=None, ge=1, le=500)


class RollbackService(Shape):
    id: ServiceId
    version: int | None = Field(default=None, description="Left out: the one before the live one.")


@tool("listServices", "read", toolset="services")
async def list_services(ctx: ToolContext, args: ListServices) -> Result:
    """The store's services: its own backend code, served at /fn/{id}."""
    from storewright.api.contracts import services

    page = await ctx.store.call(services.LIST_SERVICES, cursor=args.cursor)
    return {**page, "services": [_shown(ctx, service, has_live_code=False) for service in page["services"]]}


@tool("readService", "read", toolset="services", subject=("id",))
async def read_service(ctx: ToolContext, args: ReadService) -> Result:
    """A service's settings, versions, and which of its secrets are set."""
    from storewright.api.contracts import services

    service = await ctx.store.call(services.READ_SERVICE, id=args.id, code=args.code, version=args.version)
    has_live_code = args.code and args.version in (None, service.get("version"))
    return _shown(ctx, service, has_live_code=has_live_code)


def _shown(ctx: ToolContext, service: "ServiceSummary", *, has_live_code: bool) -> Result:
    """Notes what the result shows of the service's document, and gives the service without its revision."""
    path = f"services/{service['id']}"
    shown: Result = {key: value for key, value in service.items() if key != "rev"}
    if has_live_code or "version" not in service:
        ctx.store.shown.whole(path, service["rev"])
    else:
        keys = [key for key in shown if key != "code"]
        ctx.store.shown.part(path, service["rev"], [*keys, "secrets"])
    return shown


@tool("writeService", "write", "scripts.write", toolset="services", rehearsable=True, subject=("id",))
async def write_service(ctx: ToolContext, args: WriteService) -> Result:
    """Create or change a service. Read the rule "services" first. Each setting given is saved, replacing
    the old one whole. Code alone is only checked; with publish it goes live. Never send a secret's value."""
    from storewright.api.contracts import services

    settings = args.given()
    if args.code is None or not args.publish:
        result: Result = {}
        if settings:
            result.update(await ctx.store.call(services.WRITE_SERVICE, id=args.id, settings=settings))
        if args.code is not None:
            result.update(await ctx.store.call(services.CHECK_SERVICE, id=args.id, code=args.code))
        return result
    answer = await ctx.store.call(
        services.PUBLISH_SERVICE, id=args.id, settings=settings, code=args.code, note=args.note
    )
    if not answer["errors"]:
        return dict(answer)
    first = answer["errors"][0]
    where = f"Line {first['line']}: " if "line" in first else ""
    kept = "only the settings were saved" if "path" in answer else "nothing was saved"
    message = (
        f"Not published, and {kept}. Fix what errors lists, and send it again. {where}{first['message']}"
    )
    return {"ok": False, "error": "invalid", "message": message, **answer}


def _call_reasons(ctx: ToolContext, args: CallService) -> list[str]:
    return [f"It runs {args.method} /fn/{args.id} for real, and what that does cannot be undone."]


@tool(
    "callService",
    "write",
    "scripts.write",
    outside_effects=True,
    outside_reasons=_call_reasons,
    reads_outside=True,
    toolset="services",
    subject=("id",),
    paths_in="path",
)
async def call_service(ctx: ToolContext, args: CallService) -> Result:
    """Run one route of a service's live version, for real. Gives its response and log lines."""
    from storewright.api.contracts import services

    answer = await ctx.store.call(
        services.CALL_SERVICE,
        id=args.id,
        method=args.method,
        path=args.path,
        headers=args.headers,
        body=args.body,
    )
    if failure := answer.pop("failure", None):
        return {"ok": False, **failure, **answer}
    return dict(answer)


@tool("readServiceLogs", "read", "scripts.write", reads_outside=True, toolset="services", subject=("id",))
async def read_service_logs(ctx: ToolContext, args: ReadServiceLogs) -> "ServiceLogs":
    """A service's latest log lines, and each route's health over its last 100 requests."""
    from storewright.api.contracts import services

    limit = args.limit or services.DEFAULT_LOG_LINES
    return await ctx.store.call(services.READ_LOGS, id=args.id, failed_only=args.failed_only, limit=limit)


@tool("rollbackService", "write", "scripts.write", toolset="services", rehearsable=True, subject=("id",))
async def rollback_service(ctx: ToolContext, args: RollbackService) -> "SavedService":
    """Make an earlier version's code live again. Settings and state stay as they are."""
    from storewright.api.contracts import services

    return await ctx.store.call(services.ROLLBACK_SERVICE, id=args.id, version=args.version)
