"""Receives a form: checks it against its page, keeps the entry, and notes the notice."""

import hmac
import ipaddress
from urllib.parse import parse_qsl

from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from storewright.content.forms.answers import chosen_keys
from storewright.content.forms.definitions import chosen_label, input_kind
from storewright.content.words.refusals import VisitorError
from storewright.core.documents.site_reader import StoreReader
from storewright.core.form_entries import SentForm, save_form_entry
from storewright.core.letters import Letter, NoticeInput, shop_addresses
from storewright.core.render.engine.form_state import HONEYPOT, Received
from storewright.core.render.page import render_page
from storewright.core.space import View
from storewright.errors import ApiError
from storewright.ids import new_id
from storewright.web.backend import Backend
from storewright.web.common.http import read_body
from storewright.web.site.outbox import Outbox
from storewright.web.site.refusals import refusal_page

MAX_FORM_BYTES = 256 * 1024
NOTICE = "form-notice"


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
        self.outbox = Outbox(backend)
        # Cloud Run, which sets K_SERVICE, is itself one proxy.
        own_proxies = 1 if settings.optional("K_SERVICE") else 0
        self._proxies = int(settings.number("STOREWRIGHT_PROXY_HOPS", own_proxies))
        self._key = settings.secret("STOREWRIGHT_SECRET_KEY", "the key that signs links").encode()

    async def receive(self, request: Request, view: View, address: str, origin: str) -> Response:
        try:
            return await self._receive(request, view, address, origin)
        except ApiError as error:
            return await refusal_page(view, (await view.routing()).split(address.partition("?")[0])[0], error)

    async def _receive(self, request: Request, view: View, address: str, origin: str) -> Response:
        posted = await posted_form(request)
        page = await render_page(StoreReader(view), address, origin=origin, posted=posted)
        if page.location:
            return RedirectResponse(page.location, 307 if page.location.startswith("/") else 303)
        if page.status != 200:
            return HTMLResponse(page.html, page.status)
        if (received := page.received) is None:
            raise VisitorError("invalid", "noSuchForm")
        path, _, query = address.partition("?")
        kept = "".join(f"{pair}&" for pair in query.split("&") if pair.startswith("page="))
        thanks = RedirectResponse(f"{path}?{kept}sent={received.id}#form-{received.id}", 303)
        if posted.get(HONEYPOT):
            return thanks
        if received.answers.errors:
            return HTMLResponse(page.html, 422)
        locale = (await view.routing()).split(path)[0]
        values = received.answers.values
        chosen = chosen_keys(received.definition, values)
        sent = SentForm(form=received.name, page=path, locale=locale, values=values, chosen=chosen)
        entry_id = new_id("form")
        is_mailed = self.outbox.is_set_up and await shop_addresses(view)
        letters = [_notice(view, entry_id, received, origin)] if is_mailed else []
        try:
            is_new = await save_form_entry(
                self._documents, view.space, self.visitor(request), entry_id, sent, letters
            )
        except ApiError as error:
            if error.code != "busy":
                raise
            return HTMLResponse(page.html, 429, {"Retry-After": str(error.details["retryAfter"])})
        if is_new:
            await self.outbox.hurry(view.space.store_id, letters)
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


def _notice(view: View, entry_id: str, received: Received, origin: str) -> Letter:
    inputs: list[NoticeInput] = [
        {
            "key": field["key"],
            "label": field.get("label") or field["key"],
            "isEmail": input_kind(field) == "email",
            "optionLabel": chosen_label(field, received.answers.values.get(field["key"])),
        }
        for field in received.definition["fields"]
    ]
    return {
        "env": view.space.env,
        "id": entry_id,
        "to": "shop",
        "origin": origin,
        "notice": {"template": received.definition.get("notice") or NOTICE, "inputs": inputs},
    }


async def posted_form(request: Request, *, keep_blanks: bool = False) -> dict[str, str]:
    media_type = request.headers.get("content-type", "").partition(";")[0].strip()
    if media_type != "application/x-www-form-urlencoded":
        raise ApiError("invalid", "Send a form as application/x-www-form-urlencoded.")
    try:
        body = await read_body(request, MAX_FORM_BYTES)
    except ApiError:
        raise VisitorError("too_large", "tooLong") from None
    return dict(parse_qsl(body.decode(errors="replace"), keep_blank_values=keep_blanks))
