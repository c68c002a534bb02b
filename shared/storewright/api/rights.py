"""Who is calling, and what they may do."""

from typing import Literal, NamedTuple, get_args

from storewright.errors import ApiError
from storewright.frozen import frozen

Role = Literal["viewer", "editor", "designer", "owner"]
Capability = Literal[
    "store.read",
    "ai.chat",
    "ai.tools.write",
    "content.write",
    "files.write",
    "schemas.write",
    "templates.write",
    "styles.write",
    "scripts.write",
    "settings.write",
    "brief.write",
    "reports.read",
    "members.manage",
    "publish",
]

_VIEWER: frozenset[Capability] = frozenset({"store.read", "ai.chat"})
_EDITOR: frozenset[Capability] = _VIEWER.union(("ai.tools.write", "content.write", "files.write"))
_DESIGNER: frozenset[Capability] = _EDITOR.union(
    ("schemas.write", "templates.write", "styles.write", "scripts.write")
)
# From the least to the most; each role has all that the one before it has.
ROLES: dict[Role, frozenset[Capability]] = {
    "viewer": _VIEWER,
    "editor": _EDITOR,
    "designer": _DESIGNER,
    "owner": frozenset(get_args(Capability)),
}
# The parts of `settings.write` that an owner may give to a token or an app of any role.
PARTS_OF_SETTINGS: frozenset[Capability] = frozenset({"brief.write", "reports.read"})


class Maker(NamedTuple):
    """A member who makes a token, an invitation or a link, and the token that they do it with."""

    subject: str
    # When their membership began.
    since: float
    token_id: str | None = None
    expires: float | None = None


@frozen
class Caller:
    subject: str
    role: Role
    capabilities: frozenset[Capability]
    # None for the operator, whose token is good for every store.
    store_id: str | None
    # For an OAuth grant: the MCP server that it is good for, and the toolsets that the person chose.
    audience: str | None = None
    toolsets: tuple[str, ...] | None = None
    # The members whose tokens led to this one, and last the caller. Whatever the caller makes ends with them.
    makers: tuple[Maker, ...] = ()

    def can(self, capability: Capability) -> bool:
        return capability in self.capabilities

    def require(self, capability: Capability, action: str = "This") -> None:
        if not self.can(capability):
            raise ApiError(
                "forbidden", f'{action} needs the right "{capability}", which this token lacks. Ask an owner.'
            )

    def can_write_in(self, env: str) -> bool:
        """Whether there is any document of this environment that they may change."""
        rights = self.capabilities - {"ai.tools.write"}
        return any(right.endswith(".write") for right in rights) and (env != "prod" or self.can("publish"))

    def require_in(self, env: str, action: str = "Changing the live site") -> None:
        """Refuses a change to prod unless the caller may publish."""
        if env == "prod":
            self.require("publish", action)

    def require_all(self, rights: frozenset[str]) -> None:
        """Refuses unless the caller has each right: nobody hands out, or takes away, one that they lack."""
        if beyond := rights - self.capabilities:
            raise ApiError("forbidden", f"You cannot grant what you lack: {', '.join(sorted(beyond))}.")

    def require_store(self, store_id: str) -> None:
        if self.store_id not in (None, store_id):
            raise ApiError("forbidden", f'This token is for the store "{self.store_id}" only.')

    def require_operator(self) -> None:
        if self.store_id is not None:
            raise ApiError("forbidden", "This needs the operator's token, STOREWRIGHT_OWNER_TOKEN.")


OPERATOR = Caller("owner", "owner", ROLES["owner"], None)
