"""Renders a letter as a mail, from its order, entry or release."""

import logging
from functools import partial
from typing import cast

from storewright.api.contracts.commerce import FormEntry
from storewright.content.forms.definitions import EMAIL
from storewright.core.commerce.orders import addressed, commerce_settings, order_in, order_link_key
from storewright.core.commerce.papers.rendering import order_mail
from storewright.core.documents.site_reader import StoreReader
from storewright.core.letters import Letter, Notice, NoticeInput, occasion_of, shop_addresses
from storewright.core.render.mail import render_store_template
from storewright.core.space import View
from storewright.crypto import Signer
from storewright.errors import ApiError
from storewright.ids import digest
from storewright.jsontext import Json
from storewright.net.mail import Mail
from storewright.storage.records import Record

_PLAIN_NOTICE = {
    "subject": "{{@site.name}}: {{form}}",
    "data": "{{#each fields}}<p><strong>{{label}}</strong><br>"
    "{{#each lines}}{{this}}<br>{{/each}}</p>{{/each}}",
}
_log = logging.getLogger(__name__)


async def compose(view: View, signer: Signer, letter: Letter, about: Record) -> Mail:
    if "isRelease" in letter:
        # Only now: the site sends the other letters, and need not load this.
        from storewright.core.mail.release_notice import release_notice

        return await release_notice(view, about)
    reply_to = None
    to = await shop_addresses(view)
    if "notice" in letter:
        entry = cast(FormEntry, about.data)
        subject, text, html = await _notice(view, letter["origin"], letter["notice"], entry)
        senders = (entry["values"].get(each["key"]) for each in letter["notice"]["inputs"] if each["isEmail"])
        reply_to = next((sender for sender in senders if sender), None)
    else:
        order = order_in(about)
        linked = addressed(order, letter["origin"], order_link_key(signer, view.space, order["id"]))
        paper = await order_mail(view, letter["origin"], linked, letter)
        subject, text, html = paper.subject, paper.text, paper.html
        reply_to = order["customer"]["email"]
        if letter["to"] == "buyer":
            to = [order["customer"]["email"]]
            reply_to = await _seller_address(view)
    names = (view.space.store_id, letter["env"], letter["id"], letter["to"], about.data["at"])
    return Mail(
        id=digest(*names, *occasion_of(letter))[:32],
        to=to,
        subject=f"[demo] {subject}" if letter["env"] == "demo" else subject,
        text=text,
        html=html,
        sender_name=(await view.root())["name"],
        reply_to=reply_to,
    )


async def _seller_address(view: View) -> str | None:
    address: str = ((await commerce_settings(view)).get("seller") or {}).get("email") or ""
    return address if EMAIL.fullmatch(address) else None


async def _notice(view: View, origin: str, notice: Notice, entry: FormEntry) -> tuple[str, str, str]:
    values = entry["values"]
    fields = [_shown(each, values[each["key"]]) for each in notice["inputs"] if each["key"] in values]
    render = partial(render_store_template, StoreReader(view), origin=origin, fallback=_PLAIN_NOTICE)
    try:
        rendered = await render(notice["template"], {**entry, "fields": fields})
    except ApiError as error:
        if error.status >= 500:
            raise
        # The error's own words could quote a value.
        _log.error("The notice %s of %s fell back to a plain one.", notice["template"], view.space.store_id)
        rendered = await render("", {**entry, "fields": fields})
    return rendered.subject or entry["form"], rendered.text, rendered.html


def _shown(field: NoticeInput, value: object) -> Json:
    text = field.get("optionLabel") or str(value)
    if isinstance(value, bool):
        text = "✓" if value else "✗"
    return {"key": field["key"], "label": field["label"], "value": value, "lines": text.splitlines()}
