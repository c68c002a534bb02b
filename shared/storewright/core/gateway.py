"""The core as a whole: authenticates, checks the route's right, and runs it."""

import time
from collections.abc import Callable
from dataclasses import field
from typing import TYPE_CHECKING

from storewright.api.contracts.route import AnyRoute
from storewright.api.rights import OPERATOR, Caller
from storewright.content.documents.limits import MAX_DEPTH, check_request
from storewright.core.access import browser_sessions, mail_sessions, members, tokens
from storewright.core.access.oidc import ID_TOKEN, Oidc
from storewright.core.calls import Call
from storewright.core.catalogue.catalogues import Catalogues
from storewright.core.hosts import Hosts
from storewright.core.routes import implementation_of
from storewright.crypto import Signer
from storewright.frozen import frozen
from storewright.jsontext import Json
from storewright.net.fetch import Fetcher
from storewright.storage.blobs import BlobRemoved, BlobStore
from storewright.storage.records import DocumentStore

if TYPE_CHECKING:
    from storewright.api.seam import CoreApi
    from storewright.core.looks.browser import Browser

# A long turn notices within this time that its token has been revoked.
_RECHECK_SECONDS = 2.0


@frozen
class Core:
    documents: DocumentStore
    blobs: BlobStore
    catalogues: Catalogues
    signer: Signer
    hosts: Hosts
    fetcher: Fetcher
    browser: Callable[[], "Browser"]
    operator_token: str = field(repr=False)
    oidc: Oidc | None = None

    async def authenticate(self, token: str, audience: str | None = None) -> Caller:
        """`audience` is the MCP server's address, when it is the one asking: only it takes OAuth tokens."""
        return (await self.identities(token, audience))[0]

    async def identities(self, token: str, audience: str | None = None) -> list[Caller]:
        """Who the token's holder is in each store. An ID token or a mailed link can be good for several."""
        token = await browser_sessions.credential_behind(self.documents, token)
        if tokens.is_operator(token, self.operator_token):
            return [OPERATOR]
        if proved := mail_sessions.CREDENTIAL.fullmatch(token):
            return await mail_sessions.identities(
                self.documents, self.signer, proved["signed"], proved["store"]
            )
        if self.oidc and (signed := ID_TOKEN.fullmatch(token)):
            subjects = await self.oidc.subjects(signed["jwt"])
            return await members.identities(self.documents, subjects, signed["store"])
        return [await tokens.authenticate(self.documents, self.operator_token, token, audience)]

    async def call(self, caller: Caller, path: str, data: Json) -> Json:
        implementation = implementation_of(path)
        route = implementation.route
        # Before validation, so that a caller with no right, or another store's, learns nothing from it.
        unchecked = data if isinstance(data, dict) else {}
        _require_rights(caller, route, is_dry_run=bool(unchecked.get("dryRun")))
        check_request(data, MAX_DEPTH + 1)
        if isinstance(unchecked.get("storeId"), str):
            caller.require_store(unchecked["storeId"])
        body = route.body.parse(data)
        _require_rights(caller, route, is_dry_run=getattr(body, "dry_run", False))
        if route.operator_only:
            caller.require_operator()
        if route.changes_env:
            caller.require_in(body.env, route.live_change)
        try:
            answer: Json = await implementation.handle(self.acting_as(caller), body)
        except BlobRemoved:
            # Its commit saved nothing, and this time it stores the bytes anew.
            answer = await implementation.handle(self.acting_as(caller), body)
        return answer

    def acting_as(self, caller: Caller) -> Call:
        return Call(
            self.documents,
            self.blobs,
            self.catalogues,
            self.signer,
            self.hosts,
            self.fetcher,
            caller,
            _outwait,
            self.browser,
        )

    def api(self, token: str, caller: Caller | None = None) -> "CoreApi":
        """The seam, in process, as this token. `caller` is what it has just been found to be."""
        checked = time.monotonic()

        async def core_api(path: str, data: Json) -> Json:
            nonlocal caller, checked
            if caller is None or time.monotonic() - checked > _RECHECK_SECONDS:
                caller = await self.authenticate(token, caller.audience if caller else None)
                checked = time.monotonic()
            return await self.call(caller, path, data)

        return core_api


async def _outwait(call: Call, store_id: str, job_id: str) -> None:
    from storewright.core.jobs.resuming import outwait

    await outwait(call, store_id, job_id)


def _require_rights(caller: Caller, route: AnyRoute, *, is_dry_run: bool) -> None:
    if is_dry_run and route.dry_run_needs:
        caller.require(route.dry_run_needs)
    elif route.needs:
        if not any(map(caller.can, route.or_needs)):
            caller.require(route.needs)
        for right in route.also_needs:
            caller.require(right, route.action)
