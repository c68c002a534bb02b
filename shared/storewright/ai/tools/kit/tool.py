"""A tool's one declaration. Its schema, listing, approval and concurrency all come from this."""

import inspect
import re
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Mapping
from dataclasses import field
from typing import Any, Generic, Literal, NamedTuple, Protocol, TypedDict, TypeVar

from storewright.ai.providers.types import Declaration, Step
from storewright.ai.providers.usage import Usage
from storewright.ai.tools.kit.facilities import Facilities
from storewright.ai.tools.kit.json_schema import decode_json_text, portable_schema
from storewright.api.contracts.events import DesignEvent
from storewright.api.progress import Progress
from storewright.api.rights import Caller, Capability
from storewright.api.seam import StoreClient
from storewright.api.shapes import Shape
from storewright.content.documents.limits import MAX_BATCH_VALUES, MAX_DEPTH, JsonParser, check_request
from storewright.errors import ApiError
from storewright.frozen import frozen
from storewright.jsontext import Json

Effect = Literal["read", "write", "destructive", "interactive"]
# An agent's turn, hosted MCP, the stdio MCP server, or HTTP and the command line.
Surface = Literal["agent", "mcp", "stdio", "api"]
# Short enough to take a server's prefix within the 60 characters that some MCP clients allow.
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]{0,39}")

A = TypeVar("A", bound=Shape)
T = TypeVar("T")


# What a tool gives back, where it is no route's own answer. Only a model or a client reads it.
Result = dict[str, object]


class ToolHints(TypedDict):
    readOnlyHint: bool
    destructiveHint: bool
    openWorldHint: bool


class ListedTool(TypedDict):
    """A tool, in the words of MCP's `tools/list`."""

    name: str
    description: str
    inputSchema: Json
    annotations: ToolHints


class Exchange(NamedTuple):
    """A call and its result, as a chat's history holds them."""

    name: str
    args: Json
    result: Json


class TurnFacts(Protocol):
    """What a tool may learn from, and do to, the turn that calls it."""

    def exchanges(self, *, since_message: bool = False) -> Iterable[Exchange]:
        """Each answered call so far: in this chat, or since the person wrote."""
        ...

    def exchanges_by_message(self) -> list[list[Exchange]]:
        """The calls whose results the model had seen when it made this one, split where the person spoke."""
        ...

    def show(self, event: DesignEvent) -> None:
        """Puts an event in the turn's stream."""
        ...

    async def race(self, work: Coroutine[Any, Any, T]) -> T:
        """Awaits slow work that is safe to cancel. Stopping the turn cancels it, and raises."""
        ...


class Meter(Protocol):
    """Charges the model calls that a tool makes to its turn or, for a lone call, straight to the wallet."""

    async def admit(self) -> None:
        """Call before a model call. Raises `no_credit` if it may not be made."""
        ...

    async def add(self, step: Step, purpose: str | None = None) -> None: ...


@frozen
class Reach:
    """The tools that the caller has the rights for, and was not shown."""

    unlisted: Mapping[str, "Tool[Any]"] = field(default_factory=dict)
    # These are outside the toolsets that the person chose, so they cannot be called.
    withheld: Mapping[str, "Tool[Any]"] = field(default_factory=dict)


@frozen
class ToolContext:
    """All that one call of a tool is given besides its arguments."""

    store: StoreClient
    caller: Caller
    facilities: Facilities = field(default_factory=Facilities)
    meter: Meter = field(default_factory=Usage)
    turn: TurnFacts | None = None
    read_only: bool = False
    # What the person has open, for the tools that are bound to it.
    editor: Json = field(default_factory=dict)
    # Where a long job says how far it is, if anybody is listening.
    progress: Progress | None = None
    reach: Reach = field(default_factory=Reach)


ToolFunction = Callable[[ToolContext, A], Awaitable[Mapping[str, object]]]
OutsideReasons = Callable[[ToolContext, A], list[str]]


@frozen
class Tool(Generic[A]):
    """A tool, with all that the loop and the servers know of it."""

    declaration: Declaration
    arguments: type[A]
    run: ToolFunction[A]
    effect: Effect
    needs: Capability
    # Another tool whose place in `approval.allowed` covers this one too.
    granted_with: str | None = None
    # It acts outside the store, where no receipt can tell whether an interrupted call went through.
    outside_effects: bool = False
    # Why those effects must be confirmed. What a call writes to the store is judged by its commit instead.
    outside_reasons: OutsideReasons[A] | None = None
    # It only reads and commits, so a turn may first run it with nothing saved, to learn what to ask.
    # Any other tool gets its card when a commit refuses.
    rehearsable: bool = False
    # A call of it may turn out only to read, so its writes alone say what rights and what card it needs.
    may_only_read: bool = False
    # Its result can hold text that strangers wrote.
    reads_outside: bool = False
    # It starts prod's stock counters, whichever environment it is called in.
    starts_live_stock: bool = False
    # A picker whose answer "allow" agrees to a change, so that the chat's first write need not ask again.
    asks_consent: bool = False
    # The group that an MCP client picks it by.
    toolset: str = "core"
    # Where it is offered, if not everywhere.
    only_on: tuple[Surface, ...] = ()
    # With an editor attached to the turn, the editor runs it.
    browser: bool = False
    # It is in the registry. One that is not belongs to the agents that name it.
    listed: bool = True
    # The arguments that say what a call is about. Its events show the first that is given, or else its paths.
    subject: tuple[str, ...] = ()
    # The argument that holds its path, or a list of them. "updates.path" is the `path` of each of `updates`.
    paths_in: str | None = None
    # The key of its result under which it lists the documents that it wrote, if it writes a list of them.
    written_in: str | None = None

    @property
    def name(self) -> str:
        return self.declaration.name

    @property
    def writes(self) -> bool:
        return self.effect in ("write", "destructive")

    def listing(self) -> ListedTool:
        takes_url = "url" in self.declaration.parameters["properties"]
        return {
            "name": self.name,
            "description": self.declaration.description,
            "inputSchema": self.declaration.parameters,
            "annotations": {
                "readOnlyHint": self.effect == "read" and not self.outside_effects,
                "destructiveHint": self.effect == "destructive",
                "openWorldHint": self.outside_effects or takes_url,
            },
        }

    def authorise(self, ctx: ToolContext) -> None:
        ctx.caller.require_store(ctx.store.store_id)
        ctx.caller.require(self.needs, self.name)
        if self.may_only_read:
            return
        if self.writes:
            ctx.caller.require_in(ctx.store.env)
        if self.writes and ctx.store.ticket.via in ("agent", "mcp"):
            ctx.caller.require("ai.tools.write", f"{self.name}, called by a model,")

    def is_open_to(self, ctx: ToolContext) -> bool:
        try:
            self.authorise(ctx)
        except ApiError:
            return False
        return True

    def paths_named(self, raw: Json) -> list[str]:
        """The paths that a call names. Its arguments need not be valid."""
        if self.paths_in is None:
            return []
        argument, _, key = self.paths_in.partition(".")
        given = raw.get(argument)
        named = given if isinstance(given, list) else [given]
        if key:
            named = [entry.get(key) for entry in named if isinstance(entry, dict)]
        return [path for path in named if isinstance(path, str)]

    def subject_of(self, raw: Json) -> str:
        """What a call is about, in a few words. Its arguments need not be valid."""
        for argument in self.subject:
            if isinstance(value := raw.get(argument), str):
                return value
        return ", ".join(self.paths_named(raw))

    def parse(self, raw: object) -> A:
        return self.parse_titled(raw, takes_title=False)[0]

    def parse_titled(self, raw: object, *, takes_title: bool) -> tuple[A, str | None]:
        """The arguments, and apart from them the `changeTitle` that a client may add to any write."""
        parser = JsonParser(MAX_BATCH_VALUES)
        decoded = decode_json_text({} if raw is None else raw, self.declaration.parameters, parser)
        # A batch wraps each document in three more levels.
        check_request(decoded, MAX_DEPTH + 3)
        title = None
        if takes_title and isinstance(decoded, dict):
            decoded = dict(decoded)
            title = decoded.pop("changeTitle", None)
            if not isinstance(title, str | None):
                raise ApiError("invalid", '"changeTitle" must be text.')
        return self.arguments.parse(decoded), title


def tool(
    name: str,
    effect: Effect,
    needs: Capability = "store.read",
    *,
    granted_with: str | None = None,
    outside_effects: bool = False,
    outside_reasons: OutsideReasons[Any] | None = None,
    rehearsable: bool = False,
    may_only_read: bool = False,
    reads_outside: bool = False,
    starts_live_stock: bool = False,
    asks_consent: bool = False,
    toolset: str = "core",
    only_on: tuple[Surface, ...] = (),
    listed: bool = True,
    subject: tuple[str, ...] = (),
    paths_in: str | None = None,
    written_in: str | None = None,
) -> Callable[[ToolFunction[A]], Tool[A]]:
    """Declares `async def run(ctx, args: Model)`. Its docstring is what the model reads.

    `python -m scripts.reference` then enters it in `tool_table.py`. `Tool` explains the options.
    Every tool is loaded before a model's first step, so `run` itself imports the contracts that it calls.
    """

    def declare(run: ToolFunction[A]) -> Tool[A]:
        if not _NAME.fullmatch(name) or not run.__doc__:
            raise TypeError(f"The tool {name!r} needs a short plain name and a docstring.")
        # Only this annotation is read: the others may name contracts that are not loaded yet.
        arguments = inspect.get_annotations(run)["args"]
        description = " ".join(inspect.cleandoc(run.__doc__).split())
        declaration = Declaration(name, description, portable_schema(arguments))
        return Tool(
            declaration,
            arguments,
            run,
            effect,
            needs,
            granted_with=granted_with,
            outside_effects=outside_effects,
            outside_reasons=outside_reasons,
            rehearsable=rehearsable,
            may_only_read=may_only_read,
            reads_outside=reads_outside,
            starts_live_stock=starts_live_stock,
            asks_consent=asks_consent,
            toolset=toolset,
            only_on=only_on,
            listed=listed,
            subject=subject,
            paths_in=paths_in,
            written_in=written_in,
        )

    return declare
