"""A store's members. Whatever a person signs in with, their membership bounds what they may do."""

import time
from typing import cast

from storewright.api.rights import Caller, Maker
from storewright.content.documents.spelling import composed, spellings
from storewright.core.access.entitlements import rank, rights_of
from storewright.core.access.records import (
    Grant,
    Member,
    Membership,
    member_in,
    member_key,
    membership_key,
    memberships_of,
)
from storewright.errors import ApiError
from storewright.storage.records import DocumentStore, Put, Query, Record, Write, get, scan


async def stored_subject(documents: DocumentStore, store_id: str, subject: str) -> str:
    """The subject in the Unicode form of the member whom it names, or else composed."""
    forms = _forms_of(subject)
    if len(forms) == 1:
        return subject
    records = await documents.get_many([member_key(store_id, form) for form in forms])
    return next((record.key.id for record in records if record), composed(subject))


def _forms_of(subject: str) -> list[str]:
    # A provider's id is not text: two that differ in form are two people.
    return [subject] if subject.startswith("oidc:") else spellings(subject)


async def admission(documents: DocumentStore, grant: Grant) -> tuple[Member, list[Write]]:
    """An invitation's subject as a member with at least its role, and the writes that make them one."""
    old = await get(documents, member_key(grant["storeId"], grant["subject"]))
    raised = grant.copy()
    # What a token gave is not the person's to keep.
    if old and not member_in(old).get("tokensOnly"):
        raised["role"] = max(member_in(old)["role"], grant["role"], key=rank)
        raised["publish"] = member_in(old)["publish"] or grant["publish"]
    return saved_member(raised, old)


def saved_member(
    grant: Grant, old: Record | None, *, tokens_only: bool = False
) -> tuple[Member, list[Write]]:
    """The grant's subject as a member with just its role, and the writes that make them so."""
    member: Member = {"role": grant["role"], "publish": grant["publish"], "since": time.time()}
    if old:
        before = member_in(old)
        member["since"] = before["since"]
        if "revoked" in before:
            member["revoked"] = before["revoked"]
    if tokens_only:
        member["tokensOnly"] = True
    writes: list[Write] = [Put(member_key(grant["storeId"], grant["subject"]), dict(member), old)]
    if old is None:
        writes.append(membership_put(grant["storeId"], grant["subject"]))
    return member, writes


def membership_put(store_id: str, subject: str) -> Put:
    return Put(membership_key(store_id, subject), dict(Membership(storeId=store_id, subject=subject)))


async def identities(documents: DocumentStore, subjects: list[str], store_id: str | None) -> list[Caller]:
    if callers := await memberships_now(documents, subjects, store_id):
        return callers
    where = f'the store "{store_id}"' if store_id else "any store"
    raise ApiError("forbidden", f"{subjects[0]} is not a member of {where}. Ask an owner to add you.")


async def memberships_now(
    documents: DocumentStore, subjects: list[str], store_id: str | None
) -> list[Caller]:
    """A person's memberships, the oldest first: joining another store never changes their default."""
    memberships = await _memberships(documents, subjects)
    keys = [
        member_key(each["storeId"], each["subject"])
        for each in memberships
        if store_id in (None, each["storeId"])
    ]
    records = await documents.get_many(keys)
    found = [record for record in records if record and not member_in(record).get("tokensOnly")]
    callers: dict[str | None, Caller] = {}
    for record in sorted(found, key=lambda record: member_in(record)["since"]):
        caller = _as_caller(record)
        callers.setdefault(caller.store_id, caller)
    return list(callers.values())


async def _memberships(documents: DocumentStore, subjects: list[str]) -> list[Membership]:
    memberships = []
    for subject in subjects:
        for form in _forms_of(subject):
            async for record in scan(documents, Query(memberships_of(form))):
                memberships.append(cast(Membership, record.data))
    return memberships


def _as_caller(record: Record) -> Caller:
    member = member_in(record)
    subject = record.key.id
    store_id = record.key.shelf.scope
    return Caller(
        subject, member["role"], rights_of(member), store_id, makers=(Maker(subject, member["since"]),)
    )
