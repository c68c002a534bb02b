"""What the admin function serves beside core's routes: its addresses, copies, tools and the console."""

from typing import Any, NotRequired

from pydantic import ConfigDict, Field, with_config
from typing_extensions import TypedDict

from storewright.api.contracts.access import INVITE as CORE_INVITE
from storewright.api.contracts.access import InviteBody
from storewright.api.contracts.operation import ANY_FILE, HTML, Operation
from storewright.api.contracts.route import ChangeId, ChangeTitle, StoreBody
from storewright.api.contracts.sign_in import InvitationSummary
from storewright.content.services.records import ServiceFailureCode
from storewright.errors import ErrorCode
from storewright.jsontext import Json


class CopyBody(StoreBody):
    to: str


class ToolCallBody(StoreBody):
    args: Any = None
    change_id: ChangeId | None = None
    change_title: ChangeTitle | None = None
    idempotency_key: str | None = Field(default=None, min_length=1, max_length=200)
    via: str = Field(default="api", pattern="^(api|cli|console|agent)$")
    # For a Site or Content tool: what the editor has on its screen.
    snapshot: Json | None = None


class FunctionUrls(TypedDict):
    admin: str | None
    agent: str | None
    mcp: str | None
    site: str | None
    uploads: str | None


class InstallConfig(TypedDict):
    urls: FunctionUrls
    defaultStore: str


class CopiedStore(TypedDict):
    storeId: str
    notes: list[str]


class InvitationLink(InvitationSummary):
    url: str


@with_config(ConfigDict(extra="allow"))
class ToolCallResult(TypedDict):
    """Each tool, as tools.json describes it, adds keys of its own. A `message` says what to try."""

    ok: bool
    # `callService` passes on why the service's own code failed.
    error: NotRequired[ErrorCode | ServiceFailureCode]
    message: NotRequired[str]


READ_CONFIG = Operation(
    "GET",
    "/config",
    "Read where the other functions are.",
    functions=("admin",),
    admits="token",
    answer=InstallConfig,
)
COPY_STORE = Operation(
    "POST",
    "/project/stores/copy",
    "Copy a store to a new one, `to`, with its history and members.",
    functions=("admin",),
    admits="token",
    further_rights="Only the operator can make the new store.",
    body=CopyBody,
    answer=CopiedStore,
)
CALL_TOOL = Operation(
    "POST",
    "/admin/tools/{name}",
    "Call one tool. The answer is its result, ok or not.",
    functions=("admin",),
    admits="token",
    further_rights="It needs the rights of the tool, which tools.json lists.",
    body=ToolCallBody,
    answer=ToolCallResult,
)
# Core's route, with the whole link in place of its path: only the function knows its own address.
INVITE = Operation(
    "POST",
    CORE_INVITE.path,
    CORE_INVITE.summary,
    functions=("admin",),
    admits="token",
    needs=CORE_INVITE.needs,
    body=InviteBody,
    answer=InvitationLink,
)
CONSOLE = Operation("GET", "/", "The console.", functions=("admin",), admits="anyone", sends=HTML)
CANVAS_FRAME = Operation(
    "GET",
    "/canvas/frame",
    "The empty, sandboxed page in which the console shows a store's HTML.",
    functions=("admin",),
    admits="anyone",
    sends=HTML,
)
CANVAS_FILE = Operation(
    "GET",
    "/canvas/files/{key}/{name:path}",
    "One of demo's public files, under the path that /project/canvas/files gives.",
    functions=("admin",),
    admits="signature",
    sends=ANY_FILE,
)
