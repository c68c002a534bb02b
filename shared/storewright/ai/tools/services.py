"""Tools for a store's services."""

from typing import Any, Self

from pydantic import Field, model_validator

from storewright.ai.tools.kit.tool import ToolContext, tool
from storewright.api.contracts.services import Code, Note, ServiceCall, ServiceId, ServiceSettings
from storewright.api.shapes import Shape
from storewright.content.services.declarations import SAFE_METHODS
from storewright.jsontext import Json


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
async def list_services(ctx: ToolContext, args: ListServices) -> Json:
    """The store's services: its own backend code, served at /fn/{id}."""
    page = await ctx.store.ask("/project/services/list", cursor=args.cursor)
    for service in page["services"]:
        _note_shown(ctx, service, has_live_code=False)
    return page


@tool("readService", "read", toolset="services", subject=("id",))
async def read_service(ctx: ToolContext, args: ReadService) -> Json:
    """A service's settings, versions, and which of its secrets are set."""
    service = await ctx.store.ask("/project/services/read", **args.model_dump())
    _note_shown(ctx, service, has_live_code=args.code and args.version in (None, service.get("version")))
    return service


def _note_shown(ctx: ToolContext, service: Json, *, has_live_code: bool) -> None:
    path, rev = f"services/{service['id']}", service.pop("rev")
    if has_live_code or "version" not in service:
        ctx.store.shown.whole(path, rev)
    else:
        ctx.store.shown.part(path, rev, [*(key for key in service if key != "code"), "secrets"])


@tool("writeService", "write", "scripts.write", toolset="services", rehearsable=True, subject=("id",))
async def write_service(ctx: ToolContext, args: WriteService) -> Json:
    """Create or change a service. Read the rule "services" first. Each setting given is saved, replacing
    the old one whole. Code alone is only checked; with publish it goes live. Never send a secret's value."""
    service = {"id": args.id, "settings": args.given()}
    if not args.publish:
        saved = await ctx.store.change("/project/services/write", **service) if args.given() else {}
        if args.code is None:
            return saved
        return saved | await ctx.store.ask("/project/services/check", id=args.id, code=args.code)
    answer = await ctx.store.change("/project/services/publish", **service, code=args.code, note=args.note)
    if not answer["errors"]:
        return answer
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
async def call_service(ctx: ToolContext, args: CallService) -> Json:
    """Run one route of a service's live version, for real. Gives its response and log lines."""
    answer = await ctx.store.change("/public/service", **args.model_dump())
    failure = answer.pop("failure", None)
    return {"ok": False, **failure, **answer} if failure else answer


@tool("readServiceLogs", "read", "scripts.write", reads_outside=True, toolset="services", subject=("id",))
async def read_service_logs(ctx: ToolContext, args: ReadServiceLogs) -> Json:
    """A service's latest log lines, and each route's health over its last 100 requests."""
    return await ctx.store.ask("/project/services/logs", **args.model_dump(by_alias=True))


@tool("rollbackService", "write", "scripts.write", toolset="services", rehearsable=True, subject=("id",))
async def rollback_service(ctx: ToolContext, args: RollbackService) -> Json:
    """Make an earlier version's code live again. Settings and state stay as they are."""
    return await ctx.store.change("/project/services/rollback", **args.model_dump())
