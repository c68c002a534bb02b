"""Sends a letter. One that is given up is noted on its order or entry, for the owner to send again."""

import logging
from typing import cast

from storewright.api.contracts import commerce
from storewright.api.contracts.commerce import ResendMailBody, ResentMail, UnsentMail
from storewright.api.contracts.route import StoreBody
from storewright.clock import iso_time
from storewright.core.calls import Call, implements
from storewright.core.due.records import Due, save_args
from storewright.core.form_entries import customer_shelf, entry_fields
from storewright.core.letters import Letter, letter_key, letter_put
from storewright.core.mail.composing import compose
from storewright.core.publishing.releases.records import release_key
from storewright.core.routing.domain_lists import domains_of
from storewright.core.space import Space
from storewright.errors import ApiError
from storewright.ids import digest
from storewright.net.mail import Mailer, MailFailure
from storewright.storage.records import Delete, DocumentStore, Key, Put, Record, get, retrying

# Fewer than the tick allows, so that the owner is told even of a mail whose runs were all killed.
ATTEMPTS = 28
_log = logging.getLogger(__name__)


async def deliver(call: Call, mailer: Mailer | None, due: Due) -> None:
    letter = cast(Letter, due.args).copy()
    about = await get(call.documents, _key_of(due.store_id, letter))
    if about is None or (mailer is None and letter.get("isOptional")):
        return
    try:
        if due.attempt > ATTEMPTS:
            raise MailFailure("Sending was cut off again and again.", is_permanent=True)
        if mailer is None:
            raise MailFailure("The admin function has no STOREWRIGHT_SMTP_URL.", is_permanent=False)
        await _send(call, mailer, due, letter, about)
    except MailFailure as failure:
        if not failure.is_permanent and due.attempt < ATTEMPTS:
            raise
        await _give_up(call.documents, due.store_id, letter, failure.message)
    except Exception:
        if due.attempt < ATTEMPTS:
            raise
        await _give_up(call.documents, due.store_id, letter, "The mail could not be made.")


def _key_of(store_id: str, letter: Letter) -> Key:
    if "isRelease" in letter:
        return release_key(store_id, letter["id"])
    kind = "forms" if "notice" in letter else "orders"
    return customer_shelf(Space(store_id, letter["env"]), kind).key(letter["id"])


async def _send(call: Call, mailer: Mailer, due: Due, letter: Letter, about: Record) -> None:
    """A server may take a mail for some addresses only. The letter notes which, so none gets it twice."""
    view = await call.edition(StoreBody.parse({"storeId": due.store_id, "env": letter["env"]}))
    origin = letter["origin"] or call.hosts.origin_of(view.space, await domains_of(view, call.hosts))
    mail = await compose(view, call.signer, {**letter, "origin": origin or ""}, about)
    reached = letter.get("reached", [])
    refused = letter.get("refused", [])
    left = [address for address in mail.to if digest(address) not in reached + refused]
    failures = await mailer.send(mail, left) if left else {}
    temporary = [failure for failure in failures.values() if not failure.is_permanent]
    if letter["to"] == "shop":
        letter["reached"] = reached + [digest(address) for address in left if address not in failures]
        letter["refused"] = refused + [
            digest(address) for address in failures if failures[address].is_permanent
        ]
        if temporary:
            await save_args(call.documents, due, dict(letter))
    if failures:
        raise (temporary or list(failures.values()))[0]
    if refused:
        raise MailFailure("The mail server refused one of the addresses.", is_permanent=True)


async def _give_up(documents: DocumentStore, store_id: str, letter: Letter, problem: str) -> None:
    _log.error("The mail on %s in %s was given up. %s", letter["id"], store_id, problem)
    if "isRelease" in letter:
        # The console shows its problem anyway.
        return
    letter.pop("refused", None)
    unsent: UnsentMail = {"to": letter["to"], "at": iso_time(), "problem": problem, "letter": dict(letter)}

    async def attempt() -> None:
        about, due = await documents.get_many([_key_of(store_id, letter), letter_key(store_id, letter)])
        if about and due:
            data = about.data | {"unsentMail": [*about.data.get("unsentMail", []), unsent]}
            await documents.commit([Put(about.key, data, about, entry_fields(data)), Delete(due)])

    await retrying(attempt)


@implements(commerce.RESEND_MAIL)
async def resend(call: Call, body: ResendMailBody) -> ResentMail:
    key = customer_shelf(Space(body.store_id, body.env), body.kind).key(body.id)
    view = call.view(body)
    # The store may have another address by now, or be a restored copy, whose links the old one refuses.
    origin = call.hosts.origin_of(view.space, await domains_of(view, call.hosts))

    async def attempt() -> ResentMail:
        if (about := await get(call.documents, key)) is None:
            raise ApiError("not_found", f'There is no "{body.id}" among the {body.kind}.')
        data = dict(about.data)
        letters = [cast(Letter, unsent["letter"]) for unsent in data.pop("unsentMail", [])]
        if letters:
            noted = [
                letter_put(body.store_id, {**letter, "origin": origin or letter["origin"]})
                for letter in letters
            ]
            await call.documents.commit([Put(key, data, about, entry_fields(data)), *noted])
        return {"to": [letter["to"] for letter in letters]}

    return await retrying(attempt)
