"""The cart, checkout and order pages. They take forms, which need no script, or JSON."""

import secrets
from decimal import Decimal
from typing import TYPE_CHECKING

from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from storewright.api.contracts.cart import CHECK_OUT, PRICE_CART
from storewright.api.contracts.commerce import Cart, Checkout, PlacedOrder, PricedCart
from storewright.api.contracts.look_transport import CLAIMS_KEY
from storewright.api.contracts.site import CART_PAGE
from storewright.content.words.refusals import VisitorError
from storewright.core.commerce.carts import known_locale, price_cart
from storewright.core.commerce.checkout import place_order
from storewright.core.commerce.code_guesses import admit_code
from storewright.core.commerce.orders import (
    AddressedOrder,
    addressed,
    find_order,
    order_id_behind,
    order_in,
    order_key,
    order_link_key,
    public,
    release_lapsed,
)
from storewright.core.commerce.pages import cart_page, checkout_choices, order_page
from storewright.core.documents.site_reader import StoreReader
from storewright.core.render.site import Site
from storewright.core.space import View
from storewright.crypto import base64url
from storewright.errors import ApiError
from storewright.frozen import frozen
from storewright.jsontext import encode
from storewright.web.backend import Backend
from storewright.web.common.bindings import body_for, response_for
from storewright.web.common.http import json_response, read_json
from storewright.web.site import looks
from storewright.web.site.cart_state import (
    Quantities,
    as_typed,
    customer_in,
    details_in,
    packed,
    quantities_of,
    unpacked,
    unpacked_details,
    with_choices,
    with_line_changed,
    with_quantities,
    with_typed_quantities,
)
from storewright.web.site.forms import MAX_FORM_BYTES, FormReceiver, posted_form
from storewright.web.site.refusals import refusal_page

if TYPE_CHECKING:
    from storewright.core.payments.providers import Payments

_CART_COOKIE = "sw_cart"
# What the buyer has typed. It ends with the order, or when the browser closes.
_DETAILS_COOKIE = "sw_buyer"
# The key of the order that the buyer left to pay.
_ORDER_COOKIE = "sw_order"
_COOKIE_SECONDS = 30 * 86_400
_MAX_COOKIE_BYTES = 3900


def _for_buyer(error: ApiError) -> ApiError:
    """Gives a checkout that does not fit its contract a reason that a buyer can act on."""
    if error.code != "invalid" or "reason" in error.details:
        return error
    return VisitorError("invalid", "email" if '"customer.email"' in error.message else "details")


@frozen
class CartRequest:
    """One request under /cart."""

    backend: Backend
    forms: FormReceiver
    request: Request
    view: View
    origin: str

    async def answer(self) -> Response:
        await release_lapsed(self.view)
        try:
            response = await self._routed()
        except looks.EffectRefused:
            response = looks.refusal()
        except ApiError as error:
            response = await refusal_page(self.view, self._cart().locale, error)
        # An order's address is its key.
        response.headers.update({"Cache-Control": "no-store", "Referrer-Policy": "same-origin"})
        return response

    async def _routed(self) -> Response:
        request = self.request
        step, _, rest = request.path_params.get("rest", "").partition("/")
        if step == "order":
            key, _, part = rest.partition("/")
            return await self._order(key, part)
        if step not in ("", "checkout") or rest:
            raise ApiError("not_found", "There is no such page.")
        if request.method != "POST":
            return await self._show()
        if "json" in request.headers.get("content-type", ""):
            return await self._as_json(is_checkout=step == "checkout")
        posted = await posted_form(request, keep_blanks=True)
        if step == "checkout" and not {"update", "removeLine"} & posted.keys():
            return await self._checkout(posted)
        return await self._change(posted)

    async def _as_json(self, *, is_checkout: bool) -> Response:
        cart = Cart()
        try:
            body = await read_json(self.request, MAX_FORM_BYTES)
            if is_checkout:
                cart = checkout = body_for(CHECK_OUT, body)
                return response_for(CHECK_OUT, await self._place(checkout))
            return response_for(PRICE_CART, await self._priced(body_for(PRICE_CART, body)))
        except VisitorError as error:
            return json_response(
                error.body() | {"message": await self._worded(cart.locale, error)}, error.status
            )
        except ApiError as error:
            return json_response(error.body(), error.status)

    async def _admit_code(self, cart: Cart) -> None:
        await admit_code(self.view, self.backend.documents, self.forms.visitor(self.request), cart.code)

    async def _priced(self, cart: Cart) -> PricedCart:
        try:
            await self._admit_code(cart)
        except ApiError as error:
            priced = await price_cart(self.view, cart.model_copy(update={"code": None}))
            return {**priced, "codeProblem": await self._worded(cart.locale, error)}
        return await price_cart(self.view, cart)

    async def _worded(self, locale: str | None, error: ApiError) -> str:
        site = await Site.load(StoreReader(self.view))
        return site.worded(known_locale(site, locale), error)

    def _cart(self, locale: str | None = None) -> Cart:
        """The cookie's cart, or an empty one."""
        cart = unpacked(self.request.cookies.get(_CART_COOKIE, ""))
        locale = locale or self.request.query_params.get("locale")
        return cart.model_copy(update={"locale": locale[:30]}) if locale else cart

    def _details(self, posted: dict[str, str]) -> dict[str, str]:
        return unpacked_details(self.request.cookies.get(_DETAILS_COOKIE, "")) | details_in(posted)

    def _set_cookie(self, response: Response, name: str, text: str, seconds: int | None) -> None:
        is_secure = self.origin.startswith("https:")
        response.set_cookie(name, text, seconds, path=CART_PAGE.path, httponly=True, secure=is_secure)

    def _keep(self, response: Response, cart: Cart, details: dict[str, str]) -> Response:
        if len(text := packed(cart)) > _MAX_COOKIE_BYTES:
            raise VisitorError("too_large", "cartFull")
        self._set_cookie(response, _CART_COOKIE, text, _COOKIE_SECONDS)
        typed = base64url(encode(details))
        if details and len(typed) <= _MAX_COOKIE_BYTES:
            self._set_cookie(response, _DETAILS_COOKIE, typed, None)
        elif _DETAILS_COOKIE in self.request.cookies:
            self._set_cookie(response, _DETAILS_COOKIE, "", 0)
        return response

    async def _pending_order(self) -> str | None:
        """The address of the order that this browser left to pay, while it waits for that."""
        key = self.request.cookies.get(_ORDER_COOKIE)
        if key and (order_id := order_id_behind(self.backend.signer, self.view.space, key)):
            record = await self.view.record(order_key(self.view, order_id))
            if record and order_in(record)["status"] == "pending":
                return addressed(order_in(record), self.origin, key)["path"]
        return None

    async def _show(self) -> Response:
        cart = self._cart()
        # This is where Back from the payment page arrives.
        if not cart.items and (pending := await self._pending_order()):
            return RedirectResponse(pending, 303)
        return await self._page(cart, self._details({}))

    async def _page(self, cart: Cart, details: dict[str, str], refusal: ApiError | None = None) -> Response:
        priced = await self._priced(cart)
        sold = {(line["product"], line["sku"]): line["quantity"] for line in priced["lines"]}
        method = priced["shippingMethod"]["id"] if "shippingMethod" in priced else None
        shown = with_quantities(cart, sold).model_copy(
            update={"locale": priced["locale"], "country": priced.get("country"), "shipping_method": method}
        )
        values = {
            **priced,
            **await checkout_choices(self.view, priced),
            "key": secrets.token_urlsafe(18),
            "shown": packed(shown),
            "customer": details,
            "typedCode": cart.code,
            "pendingOrder": await self._pending_order(),
            "problem": await self._worded(cart.locale, refusal) if refusal else None,
        }
        page = await cart_page(self.view, self.origin, values)
        status = max(refusal.status if refusal else 200, page.status)
        return self._keep(HTMLResponse(page.html, status), shown, details)

    def _shown(self, posted: dict[str, str]) -> tuple[Cart, Quantities]:
        """The cart that the form's page showed, and the lines that another tab has added since."""
        cart = self._cart(posted.get("locale"))
        if "shown" not in posted:
            return cart, {}
        shown = unpacked(posted["shown"])
        known = quantities_of(shown)
        return shown, {line: count for line, count in quantities_of(cart).items() if line not in known}

    async def _change(self, posted: dict[str, str]) -> Response:
        shown, added = self._shown(posted)
        details = self._details(posted)
        cart = shown
        try:
            cart = with_choices(with_typed_quantities(shown, posted), posted)
            if "product" in posted:
                cart = with_line_changed(cart, posted)
            cart = with_quantities(cart, quantities_of(cart) | added)
            if cart.country != shown.country and "shippingProblem" in await self._priced(cart):
                cart = cart.model_copy(update={"shipping_method": None})
            # What no cookie can carry over a redirect is shown at once.
            if len(base64url(encode(details))) > _MAX_COOKIE_BYTES:
                return await self._page(cart, details)
            return self._keep(RedirectResponse(CART_PAGE.path, 303), cart, details)
        except ApiError as error:
            return await self._page(self._cart(posted.get("locale")), details, error)

    async def _checkout(self, posted: dict[str, str]) -> Response:
        shown, added = self._shown(posted)
        details = self._details(posted)
        cart = shown
        try:
            cart = with_choices(cart, posted)
            cart = with_typed_quantities(cart, posted)
            asked = {
                "customer": customer_in(details_in(posted), cart.country),
                "key": posted.get("key"),
                "total": await self._agreed_total(shown, cart, posted.get("total") or None),
            }
            order = await self._place(Checkout.parse(cart.model_dump(by_alias=True) | asked))
        except ApiError as error:
            cart = with_quantities(cart, quantities_of(cart) | added)
            return await self._page(cart, details, _for_buyer(error))
        onward = RedirectResponse(order["paymentUrl"] or order["path"], 303)
        if order["status"] == "pending":
            self._set_cookie(onward, _ORDER_COOKIE, order["path"].rpartition("/")[2], _COOKIE_SECONDS)
        return self._keep(onward, with_quantities(Cart(locale=cart.locale), added), {})

    async def _agreed_total(self, shown: Cart, typed: Cart, total: str | None) -> str | None:
        """A buyer who types a quantity agrees to it, at the prices shown. Any other rise is shown first."""
        if typed == shown or total != (await self._priced(shown))["total"]:
            return total
        expected = await self._priced(with_quantities(shown, quantities_of(typed)))
        actual = await self._priced(typed)
        return min(expected["total"], actual["total"], key=Decimal)

    async def _place(self, checkout: Checkout) -> PlacedOrder:
        if CLAIMS_KEY in self.request.scope:
            raise looks.EffectRefused
        await self._admit_code(checkout)
        space = self.view.space
        outbox = self.forms.outbox
        visitor = self.forms.visitor(self.request)
        stored, letters = await place_order(
            self.view, checkout, visitor, self.origin if outbox.is_set_up else None
        )
        await outbox.hurry(space.store_id, letters)
        key = order_link_key(self.backend.signer, space, stored["id"])
        order = addressed(stored, self.origin, key)
        url = await self._payments().start(order) if order["status"] == "pending" else None
        if order["status"] == "pending":
            # Starting the payment may have lengthened its reservation, or made it an invoice.
            order = await self._read(order["id"], key)
        return {**public(order), "paymentUrl": url}

    def _payments(self) -> "Payments":
        from storewright.core.payments.providers import Payments

        return Payments(self.view, self.backend.signer, self.backend.hosts, self.backend.fetcher)

    async def _read(self, order_id: str, key: str) -> AddressedOrder:
        return addressed(order_in(await find_order(self.view, order_id)), self.origin, key)

    async def _order(self, key: str, part: str) -> Response:
        order_id = order_id_behind(self.backend.signer, self.view.space, key)
        if not order_id or part not in ("", "invoice", "change"):
            raise ApiError("not_found", "There is no such order.")
        order = await self._read(order_id, key)
        if part == "invoice":
            return await self._invoice(order)
        if order["status"] == "pending" and "stripeSession" in order:
            await self._payments().catch_up(order)
            order = await self._read(order_id, key)
        if (locale := self.request.query_params.get("locale")) in await self.view.locales():
            order["locale"] = str(locale)
        problem = None
        if self.request.method == "POST" and part == "change":
            if CLAIMS_KEY in self.request.scope:
                raise looks.EffectRefused
            if await self._payments().withdraw(order):
                return self._back_in_cart(order)
            problem = await self._worded(order["locale"], VisitorError("conflict", "cannotChange"))
        elif self.request.method == "POST" and order["status"] == "pending" and not order.get("isProcessing"):
            if url := await self._payments().start(order):
                return RedirectResponse(url, 303)
            problem = await self._worded(order["locale"], VisitorError("unavailable", "payment"))
        page = await order_page(self.view, self.origin, order, problem)
        return HTMLResponse(page.html, page.status)

    def _back_in_cart(self, order: AddressedOrder) -> Response:
        cart, details = as_typed(order)
        cart = with_quantities(cart, quantities_of(cart) | quantities_of(self._cart()))
        return self._keep(RedirectResponse(CART_PAGE.path, 303), cart, details)

    async def _invoice(self, order: AddressedOrder) -> Response:
        from storewright.core.commerce.papers import rendering

        invoice = await rendering.invoice(self.view, self.origin, order)
        # A script that the shop has since taken out of its templates must not live on here.
        headers = {"Content-Security-Policy": "script-src 'none'"} if invoice.is_outdated else {}
        return HTMLResponse(invoice.html, headers=headers)
