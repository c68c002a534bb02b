"""The declaration of a core route, and the keys that many routes' bodies and answers share."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY
from typing import Annotated, Any, Generic, NotRequired, ParamSpec, TypeVar, cast

from pydantic import AfterValidator, Field
from typing_extensions import TypedDict

from storewright.api.gate import Gate
from storewright.api.rights import Capability
from storewright.api.shapes import Shape
from storewright.content.documents.paths import STORE_ID, Env
from storewright.content.documents.readings import Readings
from storewright.frozen import frozen

# The keys of a route's body that its caller gives.
P = ParamSpec("P")
B = TypeVar("B", bound=Shape)
A = TypeVar("A", bound=Mapping[str, object])

# The rights to change documents other than entries. A token may be narrowed to one, without `content.write`.
STRUCTURE_RIGHTS: tuple[Capability, ...] = (
    "files.write",
    "schemas.write",
    "templates.write",
    "styles.write",
    "scripts.write",
    "settings.write",
)


@frozen
class Route(Generic[P, B, A]):
    """A `POST` to the admin function. Core implements it, clients call it, and OpenAPI describes it.

    The gateway enforces the rights that are declared here, before the route's handler runs.
    """

    path: str
    summary: str
    # A `Shape` class. Seen as its constructor, it lets mypy check the keys of each call.
    constructor: Callable[P, B]
    # A `TypedDict`, with the keys that go over the wire.
    answer: type[A]
    _: KW_ONLY
    # None where any valid token may call.
    needs: Capability | None
    # Any one of these will do in place of `needs`.
    or_needs: tuple[Capability, ...] = ()
    also_needs: tuple[Capability, ...] = ()
    # What the refusal of one of those calls the request.
    action: str = "This"
    # With `dryRun`, this right is enough.
    dry_run_needs: Capability | None = None
    # It changes its environment, so in `prod` it also needs `publish`.
    changes_env: bool = False
    # What the refusal calls that.
    live_change: str = "Changing the live site"
    # The commit also asks for the right to change each document that is staged.
    writes_documents: bool = False
    operator_only: bool = False
    # For OpenAPI: the rights that depend on the body in any other way. The handler checks these.
    further_rights: str = ""

    @property
    def body(self) -> type[B]:
        return cast(type[B], self.constructor)


AnyRoute = Route[..., Any, Any]


def _checked_store_id(text: str) -> str:
    if not STORE_ID.fullmatch(text):
        raise ValueError("a store id is up to 50 lower-case letters, digits and single hyphens")
    return text


StoreId = Annotated[str, AfterValidator(_checked_store_id)]
ChangeId = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_:-]{0,99}$")]

ChangeTitle = Annotated[str, Field(max_length=2000, description="What History calls the change.")]
ReleaseId = Annotated[str, Field(pattern=r"^rel_[A-Za-z0-9]{1,40}$")]


class StoreBody(Shape):
    # `StoreClient` sends the keys that have `init=False`, so mypy does not ask its callers for them.
    store_id: StoreId = Field(init=False)
    env: Env = Field(default="demo", init=False)


class WriteBody(StoreBody):
    change_id: ChangeId | None = Field(default=None, init=False)
    change_title: ChangeTitle | None = Field(default=None, init=False)
    via: str = Field(default="api", pattern=r"^[a-z]{1,20}$", init=False)
    idempotency_key: str | None = Field(default=None, min_length=1, max_length=300, init=False)
    fingerprint: str | None = Field(default=None, max_length=100, init=False)
    replay_only: bool = Field(default=False, init=False)
    gate: Gate | None = Field(default=None, init=False)
    earlier_changes: list[ChangeId] = Field(
        default_factory=list,
        max_length=100,
        description="The writer's own changes since those in `read`. What they wrote is no conflict.",
        init=False,
    )
    read: Readings = Field(
        default_factory=dict,
        description="The revisions at which the writer read keys: {path: {key: rev}}.",
        init=False,
    )


class UnconfirmedReason(TypedDict):
    """One staged thing that the person has yet to allow."""

    id: str
    path: str
    text: str


class ReachedPage(TypedDict):
    path: str
    title: str
    # Those in which visitors get it with the element, translated or not.
    locales: list[str]


class Reach(TypedDict):
    """Where an edited element is shown."""

    element: str
    summary: str
    everyPage: NotRequired[bool]
    # Otherwise: how many pages, and the first ten.
    total: NotRequired[int]
    pages: NotRequired[list[ReachedPage]]


class Written(TypedDict):
    """What the answer of any commit may gain."""

    warning: NotRequired[str]
    reach: NotRequired[list[Reach]]
    # Only in a gate's rehearsal, which saves nothing.
    reasons: NotRequired[list[UnconfirmedReason]]
