"""Receives a form: checks it against its page, keeps the entry, and sends the notice."""

import hmac
import ipaddress
import logging
from functools import partial
from typing import TYPE_CHECKING
from urllib.parse import parse_qsl

from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from storewright.content.documents.paths import WEB_SETTINGS, DocPath
from storewright.content.forms.definitions import input_kind
from storewright.content.forms.records import FormInput
from storewright.core.documents.site_reader import StoreReader
from storewright.core.form_entries import SentForm, save_form_entry
from storewright.core.render.engine.form_state import HONEYPOT, Received
from storewright.core.render.mail import render_store_template
from storewright.core.render.page import render_page
from storewright.core.space import View
from storewright.errors import ApiError
from storewright.jsontext import Json
from storewright.net.mail import Mail, logging_unsent
from storewright.web.backend import Backend
from storewright.web.common.http import read_body
from storewright.web.site.mail import mailer_of

if TYPE_CHECKING:
    from storewright.api.contracts.commerce import FormEntry

MAX_FORM_BYTES = 256 * 1024
NOTICE = "form-notice"
_PLAIN_NOTICE = {
    "subject": "{{@site.name}}: {{form}}",
    "data": "{{#each fields}}<p><strong>{{label}}</strong><br>"
    "{{#each lines}}{{this}}<br>{{/each}}</p>{{/each}}",
}
_log = logging.getLogger(__name__)


def client_address(request: Request, proxies: int) -> str:
    """Each trusted proxy adds one address to X-Forwarded-For; any before those may be made up."""
    forwarded = ",".join(request.headers.getlist("x-forwarded-for")).replace(",", " ").split()
    if 0 < proxies <= len(forwarded):
        return forwarded[-proxies]
    return request.client.host if request.client else ""


class FormReceiver:
    def __init__(self, backend: Backend) -> None:
        settings = backend.settings
        self._documents = backend.documents
        self.mailer = mailer_of(settings)
        # Cloud Run, which sets K_SERVICE, is itself one proxy.
        own_proxies = 1 if settings.optional("K_SERVICE") else 0
        self._proxies = int(settings.number("STOREWRIGHT_PROXY_HOPS", own_proxies))
        self._key = settings.secret("STOREWRIGHT_SECRET_KEY", "the key that signs links").encode()

    async def receive(self, request: Request, view: View, address: str, origin: str) -> Response:
        posted = await posted_form(request)
        page = await render_page(StoreReader(view), address, origin=origin, posted=posted)
        if page.location:
            return RedirectResponse(page.location, 307 if page.location.startswith("/") else 303)
        if page.status != 200:
            return HTMLResponse(page.html, page.status)
        if (received := page.received) is None:
            raise ApiError("invalid", "This page has no such form. Go back, reload it and try again.")
        path, _, query = address.partition("?")
        kept = "".join(f"{pair}&" for pair in query.split("&") if pair.startswith("page="))
        thanks = RedirectResponse(f"{path}?{kept}sent={received.id}#form-{received.id}", 303)
        if posted.get(HONEYPOT):
            return thanks
        if received.answers.errors:
            return HTMLResponse(page.html, 422)
        locale = (await view.routing()).split(path)[0]
        sent = SentForm(form=received.name, page=path, locale=locale, values=received.answers.values)
        try:
            stored = await save_form_entry(self._documents, view.space, self.visitor(request), sent)
        except ApiError as error:
            if error.code != "busy":
                raise
            return HTMLResponse(page.html, 429, {"Retry-After": str(error.details["retryAfter"])})
        if stored:
            with logging_unsent(f"No notice of {stored['id']} in {view.space.store_id} was sent."):
                await self._notify(view, received, stored, origin)
        return thanks

    def visitor(self, request: Request) -> str:
        """Names the visitor by a keyed digest, so that no address is stored. A household has an IPv6 /64."""
        client = client_address(request, self._proxies)
        try:
            parsed = ipaddress.IPv6Address(client)
            client = str(parsed.ipv4_mapped or int(parsed) >> 64)
        except ValueError:
            pass
        return hmac.digest(self._key, f"visitor\n{client}".encode(), "sha256").hex()

    async def _notify(self, view: View, received: Received, entry: "FormEntry", origin: str) -> None:
        """Mails the shop before the answer, since a function gets no time after it."""
        to = (await view.stored(WEB_SETTINGS) or {}).get("notify")
        if not self.mailer or not to:
            return
        values = entry["values"]
        inputs = received.definition["fields"]
        fields = [_shown(field, values[field["key"]]) for field in inputs if field["key"] in values]
        render = partial(render_store_template, StoreReader(view), origin=origin, fallback=_PLAIN_NOTICE)
        template = DocPath("templates/store", received.definition.get("notice") or NOTICE)
        try:
            notice = await render(template.id, {**entry, "fields": fields})
        except ApiError as error:
            _log.error("The notice of %s fell back to a plain one: %s", view.space.store_id, error.message)
            notice = await render("", {**entry, "fields": fields})
        senders = (values.get(field["key"]) for field in inputs if input_kind(field) == "email")
        reply_to = next((sender for sender in senders if sender), None)
        subject = mail_subject(view, notice.subject or received.name)
        name = (await view.root())["name"]
        await self.mailer.send(Mail(to, subject, notice.text, notice.html, name, reply_to))


def mail_subject(view: View, subject: str) -> str:
    return f"[demo] {subject}" if view.space.env == "demo" else subject


def _shown(field: FormInput, value: object) -> Json:
    text = str(value)
    if isinstance(value, bool):
        text = "✓" if value else "✗"
    label = field.get("label") or field["key"]
    return {"key": field["key"], "label": label, "value": value, "lines": text.splitlines()}


async def posted_form(request: Request) -> dict[str, str]:
    media_type = request.headers.get("content-type", "").partition(";")[0].strip()
    if media_type != "application/x-www-form-urlencoded":
        raise ApiError("invalid", "Send a form as application/x-www-form-urlencoded.")
    try:
        body = await read_body(request, MAX_FORM_BYTES)
    except ApiError:
        raise ApiError("too_large", f"A form is at most {MAX_FORM_BYTES // 1024} KiB.") from None
    return dict(parse_qsl(body.decode(errors="replace")))
