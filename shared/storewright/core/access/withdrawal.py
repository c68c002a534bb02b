"""What goes with a revoked token, or with an owner who is removed or demoted."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Self

from storewright.api.rights import Maker
from storewright.core.access.makers import makers_of
from storewright.core.access.membership import (
    INVITES,
    TOKENS,
    has_expired,
    member_key,
    place_key,
    rank,
    rights_of,
    within,
)
from storewright.core.calls import Call
from storewright.jsontext import Json
from storewright.storage.records import Delete, Key, Put, Query, Record, Shelf, Write, scan

# A member's record names their latest revoked tokens, which ends the links that were made with them.
_REVOKED_KEPT = 200


async def open_grants(call: Call, shelf: Shelf, store_id: str) -> list[Record]:
    """The store's tokens or invitations that have not expired."""
    records = scan(call.documents, Query(shelf, "listed").starting_with(f"{store_id}/"))
    return [record async for record in records if not has_expired(record.data)]


def token_put(record_id: str, grant: Json, over: Record | None = None) -> Put:
    listed_as = {"listed": f"{grant['storeId']}/{grant['tokenId']}"}
    return Put(TOKENS.key(record_id), grant, over, listed_as, expires=grant["expires"])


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
        tokens = await open_grants(call, TOKENS, store_id)
        return cls(call, store_id, tokens, await open_grants(call, INVITES, store_id))

    @property
    def ended_tokens(self) -> list[Json]:
        ended = (write.over for write in self.writes.values() if isinstance(write, Delete))
        return [record.data for record in ended if record.key.shelf == TOKENS]

    def end(self, record: Record) -> None:
        self.writes[record.key] = Delete(record)

    def end_what_was_made(self, is_gone: Callable[[Maker], bool], but_for: str | None = None) -> None:
        """Ends each token and invitation with a maker who `is_gone`, unless its subject is `but_for`."""
        acting = self.call.caller.makers[-1] if self.call.caller.makers else None
        own = acting.token_id if acting and not is_gone(acting) else None
        spared: list[Record] = []
        for record in (*self.tokens, *self.invites):
            makers = makers_of(record.data)
            if (
                record.key in self.writes
                or record.data["subject"] == but_for
                or not any(map(is_gone, makers))
            ):
                continue
            if own and own in (record.data.get("tokenId"), *(maker.token_id for maker in makers)):
                spared.append(record)
            else:
                self.end(record)
        ended = {token["tokenId"] for token in self.ended_tokens}
        for record in spared:
            left = [
                list(maker)
                for maker in makers_of(record.data)
                if maker.token_id not in ended and not is_gone(maker)
            ]
            data: Json = record.data | {"makers": left}
            listed_as = {"listed": f"{self.store_id}/{data.get('tokenId') or data['inviteId']}"}
            self.writes[record.key] = Put(record.key, data, record, listed_as, expires=data["expires"])

    async def update_members(self) -> None:
        """Notes each ended token on its member, and takes away a membership that only it gave."""
        ended: dict[str, list[str]] = {}
        for token in self.ended_tokens:
            ended.setdefault(token["subject"], []).append(token["tokenId"])
        keys = [member_key(self.store_id, subject) for subject in ended]
        keys = [key for key in keys if key not in self.writes]
        for member in filter(None, await self.call.documents.get_many(keys)):
            subject = member.key.id
            revoked = [*member.data.get("revoked", ()), *ended[subject]][-_REVOKED_KEPT:]
            data = member.data | {"revoked": revoked}
            if not data.get("tokensOnly"):
                self.writes[member.key] = Put(member.key, data, member)
            elif left := self._tokens_left(member):
                role = max((token["role"] for token in left), key=rank)
                most = {"role": role, "publish": any("publish" in rights_of(token) for token in left)}
                self.writes[member.key] = Put(member.key, within(data, most), member)
            else:
                places = await self.call.documents.get_many([place_key(self.store_id, subject)])
                for record in filter(None, [member, *places]):
                    self.end(record)

    def _tokens_left(self, member: Record) -> list[Json]:
        return [
            token.data
            for token in self.tokens
            if token.data["subject"] == member.key.id
            and token.data["created"] >= member.data["since"]
            and "audience" not in token.data
            and not isinstance(self.writes.get(token.key), Delete)
        ]
