"""The cart, checkout and order pages. They take forms, which need no script, or JSON."""

import secrets
from base64 import urlsafe_b64decode
from contextlib import suppress

from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from storewright.api.contracts.cart import CHECK_OUT, PRICE_CART
from storewright.api.contracts.commerce import MAX_QUANTITY, Cart, CartLine, Checkout, PlacedOrder
from storewright.api.contracts.site import CART_PAGE
from storewright.core.commerce.carts import price_cart
from storewright.core.commerce.checkout import place_order
from storewright.core.commerce.orders import (
    AddressedOrder,
    addressed,
    find_order,
    order_id_behind,
    order_in,
    order_link_key,
    public,
    release_lapsed,
)
from storewright.core.commerce.pages import cart_page, order_document, order_page
from storewright.core.space import View
from storewright.crypto import base64url
from storewright.errors import ApiError
from storewright.frozen import frozen
from storewright.jsontext import encode
from storewright.web.backend import Backend
from storewright.web.common.bindings import body_for, response_for
from storewright.web.common.http import json_response, read_json
from storewright.web.site.forms import MAX_FORM_BYTES, FormReceiver, posted_form

_COOKIE = "sw_cart"
_COOKIE_SECONDS = 30 * 86_400
_MAX_COOKIE_BYTES = 3900
_CUSTOMER = ("name", "email", "address", "note")


def _for_buyer(error: ApiError) -> str:
    if error.code != "invalid":
        return error.message
    if '"customer.email"' in error.message:
        return "Please check your e-mail address. It should look like name@example.com."
    return "Please check your name, e-mail and address."


def _changed_cart(cart: Cart, posted: dict[str, str]) -> Cart:
    """The cart after a form that adds to one line, sets its quantity, or removes it."""
    typed = posted.get("set") or posted.get("quantity") or "1"
    if not typed.isdecimal() or len(typed) > 6:
        raise ApiError("invalid", "A quantity is a whole number.")
    quantities = {(item.product, item.sku): item.quantity for item in cart.items}
    changed = (posted.get("product", ""), posted.get("sku", ""))
    if "remove" in posted:
        quantities[changed] = 0
    else:
        before = 0 if "set" in posted else quantities.get(changed, 0)
        quantities[changed] = min(MAX_QUANTITY, before + int(typed))
    items = [
        CartLine(product=product, sku=sku, quantity=quantity)
        for (product, sku), quantity in quantities.items()
        if quantity
    ]
    return Cart.parse({"items": items, "locale": cart.locale})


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
        response = await self._routed()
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
            return await self._page(self._cart(request.query_params.get("locale")))
        if "json" in request.headers.get("content-type", ""):
            return await self._as_json(is_checkout=step == "checkout")
        if step == "checkout":
            return await self._checkout(await posted_form(request))
        return await self._change(await posted_form(request))

    async def _as_json(self, *, is_checkout: bool) -> Response:
        try:
            body = await read_json(self.request, MAX_FORM_BYTES)
            if is_checkout:
                return response_for(CHECK_OUT, await self._place(body_for(CHECK_OUT, body)))
            return response_for(PRICE_CART, await price_cart(self.view, body_for(PRICE_CART, body)))
        except ApiError as error:
            return json_response(error.body(), error.status)

    def _cart(self, locale: str | None = None) -> Cart:
        """The cookie's cart, or an empty one."""
        cart = Cart()
        with suppress(ValueError):
            cart = Cart.model_validate_json(urlsafe_b64decode(self.request.cookies.get(_COOKIE, "") + "=="))
        return cart.model_copy(update={"locale": locale[:30]}) if locale else cart

    def _with_cookie(self, response: Response, cart: Cart) -> Response:
        text = base64url(encode(cart.model_dump()))
        if len(text) > _MAX_COOKIE_BYTES:
            raise ApiError("too_large", "This cart is full. Order what is in it first.")
        is_secure = self.origin.startswith("https:")
        response.set_cookie(_COOKIE, text, _COOKIE_SECONDS, CART_PAGE.path, httponly=True, secure=is_secure)
        return response

    async def _page(self, cart: Cart, status: int = 200, **more: object) -> Response:
        priced = await price_cart(self.view, cart)
        page = await cart_page(self.view, self.origin, {**priced, "key": secrets.token_urlsafe(18), **more})
        sold = [
            CartLine(product=line["product"], sku=line["sku"], quantity=line["quantity"])
            for line in priced["lines"]
        ]
        kept = Cart.parse({"items": sold, "locale": priced["locale"]})
        return self._with_cookie(HTMLResponse(page.html, max(status, page.status)), kept)

    async def _change(self, posted: dict[str, str]) -> Response:
        cart = self._cart(posted.get("locale"))
        try:
            return self._with_cookie(RedirectResponse(CART_PAGE.path, 303), _changed_cart(cart, posted))
        except ApiError as error:
            return await self._page(cart, error.status, problem=error.message)

    async def _checkout(self, posted: dict[str, str]) -> Response:
        cart = self._cart()
        customer = {key: posted.get(key, "").strip() for key in _CUSTOMER}
        asked = {"customer": customer, "key": posted.get("key"), "total": posted.get("total")}
        try:
            order = await self._place(Checkout.parse(cart.model_dump() | asked))
        except ApiError as error:
            return await self._page(cart, error.status, problem=_for_buyer(error), customer=customer)
        onward = RedirectResponse(order["paymentUrl"] or order["path"], 303)
        return self._with_cookie(onward, Cart(locale=cart.locale))

    async def _place(self, checkout: Checkout) -> PlacedOrder:
        space = self.view.space
        outbox = self.forms.outbox
        visitor = self.forms.visitor(self.request)
        stored, letters = await place_order(
            self.view, checkout, visitor, self.origin if outbox.is_set_up else None
        )
        await outbox.hurry(space.store_id, letters)
        order = addressed(stored, self.origin, order_link_key(self.backend.signer, space, stored["id"]))
        return {**public(order), "paymentUrl": await self._payment_url(order)}

    async def _payment_url(self, order: AddressedOrder) -> str | None:
        if order["status"] != "pending":
            return None
        from storewright.core.services.payments import payment_url
        from storewright.core.services.running import Platform

        backend = self.backend
        return await payment_url(Platform(backend.signer, backend.hosts, backend.fetcher), self.view, order)

    async def _order(self, key: str, part: str) -> Response:
        order_id = order_id_behind(self.backend.signer, self.view.space, key)
        if not order_id or part not in ("", "invoice"):
            raise ApiError("not_found", "There is no such order.")
        order = addressed(order_in(await find_order(self.view, order_id)), self.origin, key)
        if part == "invoice":
            return await self._invoice(order)
        problem = None
        if self.request.method == "POST" and order["status"] == "pending":
            if url := await self._payment_url(order):
                return RedirectResponse(url, 303)
            problem = "The payment could not be started. Please try again in a moment."
        page = await order_page(self.view, self.origin, order, problem)
        return HTMLResponse(page.html, page.status)

    async def _invoice(self, order: AddressedOrder) -> Response:
        invoice = await order_document(self.view, self.origin, "invoice", order)
        # A script that the shop has since taken out of its templates must not live on here.
        headers = {"Content-Security-Policy": "script-src 'none'"} if invoice.is_outdated else {}
        return HTMLResponse(invoice.html, headers=headers)
