"""What goes with a revoked token, or with an owner who is removed or demoted."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Self

from storewright.api.rights import Maker
from storewright.core.access.entitlements import has_expired, narrow, rank, rights_of
from storewright.core.access.makers import makers_of
from storewright.core.access.records import (
    INVITES,
    TOKENS,
    Invitation,
    StoredMaker,
    Token,
    as_app_grant,
    invitation_in,
    invitation_put,
    member_in,
    member_key,
    membership_key,
    token_in,
    token_put,
)
from storewright.core.calls import Call
from storewright.storage.records import (
    Delete,
    DocumentStore,
    Key,
    Put,
    Query,
    Record,
    Shelf,
    Write,
    get,
    scan,
)

# How many of their latest revoked tokens a member's record names.
_REVOKED_KEPT = 200


async def open_tokens(documents: DocumentStore, store_id: str) -> list[Record]:
    return await _unexpired(documents, TOKENS, store_id)


async def open_invitations(documents: DocumentStore, store_id: str) -> list[Record]:
    return await _unexpired(documents, INVITES, store_id)


async def _unexpired(documents: DocumentStore, shelf: Shelf, store_id: str) -> list[Record]:
    records = scan(documents, Query(shelf, "listed").starting_with(f"{store_id}/"))
    return [record async for record in records if not has_expired(_grant_in(record))]


def _grant_in(record: Record) -> Token | Invitation:
    return token_in(record) if record.key.shelf == TOKENS else invitation_in(record)


def _stems_from(record: Record, token_id: str) -> bool:
    """Whether the record is that token, or was made with it."""
    if record.key.shelf == TOKENS and token_in(record)["tokenId"] == token_id:
        return True
    return any(maker.token_id == token_id for maker in makers_of(_grant_in(record)))


def _with_makers(record: Record, makers: list[StoredMaker]) -> Put:
    if record.key.shelf == TOKENS:
        return token_put(record.key.id, {**token_in(record), "makers": makers}, record)
    return invitation_put(record.key.id, {**invitation_in(record), "makers": makers}, record)


@dataclass
class Withdrawal:
    """Collects the writes. The caller's own token is spared, so nobody locks themselves out in passing."""

    call: Call
    store_id: str
    tokens: list[Record]
    invites: list[Record]
    writes: dict[Key, Write] = field(default_factory=dict)

    @classmethod
    async def begin(cls, call: Call, store_id: str) -> Self:
        # Unguarded, or making tokens without pause would hold a removal off. One that is missed here
        # still names its makers, who are checked whenever it is used.
        tokens = await open_tokens(call.documents, store_id)
        invites = await open_invitations(call.documents, store_id)
        return cls(call, store_id, tokens, invites)

    async def commit(self) -> None:
        await self.call.documents.commit(list(self.writes.values()))

    @property
    def ended_tokens(self) -> list[Token]:
        ended = (write.over for write in self.writes.values() if isinstance(write, Delete))
        return [token_in(record) for record in ended if record.key.shelf == TOKENS]

    def end(self, record: Record) -> None:
        self.writes[record.key] = Delete(record)

    def end_what_was_made(self, is_gone: Callable[[Maker], bool], but_for: str | None = None) -> None:
        """Ends each token and invitation with a maker who `is_gone`, unless its subject is `but_for`."""
        acting = self.call.caller.makers[-1] if self.call.caller.makers else None
        own_token_id = acting.token_id if acting and not is_gone(acting) else None
        spared: list[Record] = []
        for record in (*self.tokens, *self.invites):
            grant = _grant_in(record)
            if record.key in self.writes or grant["subject"] == but_for:
                continue
            if not any(is_gone(maker) for maker in makers_of(grant)):
                continue
            if own_token_id and _stems_from(record, own_token_id):
                spared.append(record)
            else:
                self.end(record)
        ended = {token["tokenId"] for token in self.ended_tokens}
        for record in spared:
            makers = makers_of(_grant_in(record))
            self.writes[record.key] = _with_makers(
                record, [maker for maker in makers if maker.token_id not in ended and not is_gone(maker)]
            )

    async def update_members(self) -> None:
        """Notes each ended token on its member, and takes away a membership that only it gave."""
        ended: dict[str, list[str]] = {}
        for token in self.ended_tokens:
            ended.setdefault(token["subject"], []).append(token["tokenId"])
        keys = [member_key(self.store_id, subject) for subject in ended]
        for record in await self.call.documents.get_many([key for key in keys if key not in self.writes]):
            if record:
                await self._update_member(record, ended[record.key.id])

    async def _update_member(self, record: Record, ended_token_ids: list[str]) -> None:
        member = member_in(record).copy()
        member["revoked"] = [*member.get("revoked", ()), *ended_token_ids][-_REVOKED_KEPT:]
        if member.get("tokensOnly"):
            left = self._tokens_left(record)
            if not left:
                await self._remove_member(record)
                return
            highest_role = max((token["role"] for token in left), key=rank)
            may_publish = any("publish" in rights_of(token) for token in left)
            narrow(member, {"role": highest_role, "publish": may_publish})
        self.writes[record.key] = Put(record.key, dict(member), record)

    async def _remove_member(self, record: Record) -> None:
        self.end(record)
        if membership := await get(self.call.documents, membership_key(self.store_id, record.key.id)):
            self.end(membership)

    def _tokens_left(self, member: Record) -> list[Token]:
        staying = [each for each in self.tokens if not isinstance(self.writes.get(each.key), Delete)]
        return [
            token
            for token in map(token_in, staying)
            if token["subject"] == member.key.id
            and token["created"] >= member_in(member)["since"]
            and not as_app_grant(token)
        ]
