"""Links that show chosen changes to someone with no account. The site serves them."""

import time
from collections.abc import AsyncIterator
from typing import TypedDict, cast

from storewright.api.contracts import client_links as routes
from storewright.api.contracts.client_links import (
    LinkList,
    MakeLinkBody,
    ShownLink,
    WithdrawLinkBody,
    WithdrawnLink,
)
from storewright.api.contracts.history import PublishBody
from storewright.api.contracts.route import StoreBody
from storewright.api.gate import Reason
from storewright.clock import iso_time
from storewright.content.comparison.headlines import Versions
from storewright.content.documents.paths import BRIEF, WEB_SETTINGS
from storewright.core.access.makers import LinkClaims, link_allows, link_claims
from storewright.core.calls import Call, implements
from storewright.core.choosing.selecting import Choice, select
from storewright.core.commits.approval import refusal
from storewright.core.commits.commit import commit_request
from storewright.core.commits.draft import Draft
from storewright.core.commits.receipts import Receipt
from storewright.core.comparison.pinned import Pinned
from storewright.core.comparison.reader import overview
from storewright.core.comparison.source import Source
from storewright.core.comparison.unpublished import Unpublished
from storewright.core.jobs.resuming import finish_all
from storewright.core.past.pins import RELEASE_PREFIX, Pins, load_pins, pin, save_pins
from storewright.core.publishing.link_keys import KeyClaims, link_url
from storewright.core.publishing.publish import as_reviewed, reviewed_source
from storewright.errors import ApiError
from storewright.ids import digest, new_id
from storewright.jsontext import same
from storewright.storage.records import (
    Delete,
    DocumentStore,
    Key,
    Put,
    Query,
    Record,
    Shelf,
    get,
    retrying,
    scan,
)

MAX_LINKS = 100


class _Link(TypedDict):
    claims: LinkClaims
    subject: str
    label: str
    summary: str
    expires: float
    url: str


class _Saved(TypedDict):
    """All that the receipt holds: it outlasts the link, so it has neither its address nor its words."""

    linkId: str


def _shelf(store_id: str) -> Shelf:
    return Shelf("clientLinks", store_id)


def link_key(store_id: str, link_id: str) -> Key:
    return _shelf(store_id).key(link_id)


async def _find(documents: DocumentStore, store_id: str, link_id: str) -> Record:
    if (record := await get(documents, link_key(store_id, link_id))) is None:
        raise ApiError("not_found", f'There is no link "{link_id}" in this store. It may have ended.')
    return record


async def pins_behind(documents: DocumentStore, claims: KeyClaims) -> Pins | None:
    """What a key with these claims shows. None once it is withdrawn, or its maker's access has ended."""
    store_id = claims["store"]
    is_kept = claims["of"].startswith(RELEASE_PREFIX) or await get(
        documents, link_key(store_id, claims["of"])
    )
    if is_kept and await link_allows(documents, claims, "store.read"):
        return await load_pins(documents, store_id, claims["of"])
    return None


@implements(routes.MAKE_CLIENT_LINK)
async def make_link(call: Call, body: MakeLinkBody) -> ShownLink:
    receipt = Receipt.of(call.caller, body)
    link_id = (await receipt.earlier_answer(call.view(body), _Saved) or await _save(call, body))["linkId"]
    return _shown(call, link_id, cast(_Link, (await _find(call.documents, body.store_id, link_id)).data))


async def _save(call: Call, body: MakeLinkBody) -> _Saved:
    store_id = body.store_id
    if len(await _working_links(call.documents, store_id)) >= MAX_LINKS:
        raise ApiError("too_large", f"This store has {MAX_LINKS} links. Withdraw one first.")
    pins = await pin(call.documents, store_id, _for_outsiders(await _chosen(call, body)))
    if not pins:
        raise ApiError("invalid", "Nothing unpublished is for a client to see, so no link was made.")
    link_id = new_id("link")
    summary = (await overview(Pinned.over(call, store_id, link_id, pins)))["summary"]
    text = f"Whoever has the link sees this for {body.days:g} day(s), with no account: {summary}"
    reason = Reason(id=digest(text, sorted(map(str, pins)))[:32], path="", text=text)
    if body.gate and body.gate.refuses(reason):
        raise refusal([reason])
    seconds = body.days * 24 * 3600
    claims = link_claims(call.caller, store_id)
    link = _Link(
        claims=claims,
        subject=call.caller.subject,
        label=body.label,
        summary=summary,
        expires=time.time() + seconds,
        url=link_url(call, claims, link_id, seconds),
    )
    await save_pins(call.documents, store_id, link_id, pins, link["expires"])

    async def plan(draft: Draft) -> _Saved:
        draft.also.append(Put(link_key(store_id, link_id), dict(link), expires=link["expires"]))
        return {"linkId": link_id}

    return await commit_request(call, body, plan)


async def _chosen(call: Call, body: MakeLinkBody) -> Source:
    await call.view(body, "demo").root()
    choice = body.model_dump(by_alias=True, include={"paths", "changes", "review_id"}, exclude_none=True)
    if body.release_id is None:
        asked = await as_reviewed(call, PublishBody.parse({"storeId": body.store_id, **choice}))
        if asked.review_id:
            return await reviewed_source(call, asked)
        # Nothing is published, so what they need of shared things takes no review first.
        await finish_all(call, body.store_id)
        selection = await select(call, body.store_id, Choice(body.paths, body.changes))
        return Unpublished.of_selection(call, body.store_id, ("link",), selection)
    if choice:
        raise ApiError("invalid", 'A release says what it holds. Give "releaseId" alone.')
    return await Pinned.of(call, body.store_id, body.release_id)


async def _for_outsiders(source: Source) -> AsyncIterator[list[Versions]]:
    async for batch in source.batches():
        shown = [_without_notify(each) for each in batch if not _is_internal(each)]
        yield [each for each in shown if not same(each.before, each.after)]


def _is_internal(versions: Versions) -> bool:
    """Whether no visitor would see the document, also once it is live."""
    path = versions.path
    if path.folder == "files":
        return bool((versions.after or versions.before or {}).get("private"))
    return path.folder == "services" or path == BRIEF


def _without_notify(versions: Versions) -> Versions:
    if versions.path != WEB_SETTINGS:
        return versions
    before, after = (
        values and {key: value for key, value in values.items() if key != "notify"}
        for values in (versions.before, versions.after)
    )
    return Versions(versions.path, before, after)


@implements(routes.LIST_CLIENT_LINKS)
async def list_links(call: Call, body: StoreBody) -> LinkList:
    await call.view(body, "demo").root()
    links = await _working_links(call.documents, body.store_id)
    newest_first = sorted(links, key=lambda link_id: -links[link_id]["claims"]["at"])
    return {"links": [_shown(call, link_id, links[link_id]) for link_id in newest_first]}


async def _working_links(documents: DocumentStore, store_id: str) -> dict[str, _Link]:
    links = {
        record.key.id: cast(_Link, record.data) async for record in scan(documents, Query(_shelf(store_id)))
    }
    return {
        link_id: link
        for link_id, link in links.items()
        if link["expires"] > time.time() and await link_allows(documents, link["claims"], "store.read")
    }


def _shown(call: Call, link_id: str, link: _Link) -> ShownLink:
    shown = ShownLink(
        linkId=link_id,
        label=link["label"],
        summary=link["summary"],
        subject=link["subject"],
        madeAt=iso_time(link["claims"]["at"]),
        endsAt=iso_time(link["expires"]),
    )
    if link["subject"] == call.caller.subject:
        shown["url"] = link["url"]
    return shown


@implements(routes.WITHDRAW_CLIENT_LINK)
async def withdraw_link(call: Call, body: WithdrawLinkBody) -> WithdrawnLink:
    async def attempt() -> None:
        record = await _find(call.documents, body.store_id, body.link_id)
        if record.data["subject"] != call.caller.subject:
            call.caller.require("publish", "Withdrawing another person's link")
        await call.documents.commit([Delete(record)])

    await retrying(attempt)
    return {"withdrawn": body.link_id}
