"""The cart, checkout and order pages. They take forms, which need no script, or JSON."""

import secrets
from base64 import urlsafe_b64decode
from contextlib import suppress

from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from storewright.content.documents.paths import WEB_SETTINGS
from storewright.core.commerce.carts import MAX_QUANTITY, Cart, price_cart
from storewright.core.commerce.checkout import Checkout, place_order
from storewright.core.commerce.orders import find_order, public, release_lapsed
from storewright.core.commerce.pages import cart_page, order_document, order_page
from storewright.core.space import View
from storewright.crypto import base64url
from storewright.errors import ApiError
from storewright.jsontext import Json, encode
from storewright.net.mail import Mail, logging_unsent
from storewright.web.backend import Backend
from storewright.web.common.http import json_response, read_json
from storewright.web.site.forms import MAX_FORM_BYTES, FormDesk, posted_form

_COOKIE, _COOKIE_SECONDS, _MAX_COOKIE = "sw_cart", 30 * 86_400, 3900
_ORDER_SECONDS = 10 * 365 * 86_400
_CUSTOMER = ("name", "email", "address", "note")


def _for_buyer(error: ApiError) -> str:
    if error.code != "invalid":
        return error.message
    if '"customer.email"' in error.message:
        return "Please check your e-mail address. It should look like name@example.com."
    return "Please check your name, e-mail and address."


class Till:
    """For one request under /cart."""

    def __init__(self, backend: Backend, forms: FormDesk, request: Request, view: View, origin: str) -> None:
        self._backend, self._forms, self._request, self._view, self._origin = (
            backend,
            forms,
            request,
            view,
            origin,
        )

    async def answer(self) -> Response:
        request = self._request
        step, _, rest = request.path_params.get("rest", "").partition("/")
        is_json = "json" in request.headers.get("content-type", "")
        await release_lapsed(self._view)
        if step == "order":
            response = await self._order(*rest.partition("/")[::2])
        elif step not in ("", "checkout") or rest:
            raise ApiError("not_found", "There is no such page.")
        elif request.method != "POST":
            response = await self._page(self._cart(request.query_params.get("locale")))
        elif is_json:
            response = await self._as_json(step)
        else:
            posted = await posted_form(request)
            response = await (self._checkout(posted) if step else self._change(posted))
        # An order's address is its key.
        response.headers.update({"Cache-Control": "no-store", "Referrer-Policy": "same-origin"})
        return response

    async def _as_json(self, step: str) -> Response:
        try:
            body = await read_json(self._request, MAX_FORM_BYTES)
            if not step:
                return json_response(await price_cart(self._view, Cart.parse(body)))
            order = await self._place(Checkout.parse(body))
            return json_response(public(order))
        except ApiError as error:
            return json_response(error.body(), error.status)

    def _cart(self, locale: str | None = None) -> Cart:
        cart = Cart.parse({})
        with suppress(ValueError):
            cart = Cart.model_validate_json(urlsafe_b64decode(self._request.cookies.get(_COOKIE, "") + "=="))
        return cart.model_copy(update={"locale": (locale or "")[:30] or cart.locale})

    def _keeping(self, response: Response, cart: Cart) -> Response:
        text = base64url(encode(cart.model_dump()))
        if len(text) > _MAX_COOKIE:
            raise ApiError("too_large", "This cart is full. Order what is in it first.")
        response.set_cookie(
            _COOKIE, text, _COOKIE_SECONDS, "/cart", httponly=True, secure=self._origin.startswith("https:")
        )
        return response

    async def _page(self, cart: Cart, status: int = 200, **more: object) -> Response:
        priced = await price_cart(self._view, cart)
        page = await cart_page(self._view, self._origin, priced | {"key": secrets.token_urlsafe(18)} | more)
        sold = [{key: line[key] for key in ("product", "sku", "quantity")} for line in priced["lines"]]
        kept = Cart.parse({"items": sold, "locale": priced["locale"]})
        return self._keeping(HTMLResponse(page.html, max(status, page.status)), kept)

    async def _change(self, posted: dict[str, str]) -> Response:
        cart = self._cart(posted.get("locale"))
        held = {(item.product, item.sku): item.quantity for item in cart.items}
        key, typed = (
            (posted.get("product", ""), posted.get("sku", "")),
            posted.get("set") or posted.get("quantity") or "1",
        )
        try:
            if not typed.isdecimal() or len(typed) > 6:
                raise ApiError("invalid", "A quantity is a whole number.")
            held[key] = (
                0
                if "remove" in posted
                else min(MAX_QUANTITY, int(typed) + held.get(key, 0) * ("set" not in posted))
            )
            items = [
                {"product": product, "sku": sku, "quantity": n} for (product, sku), n in held.items() if n
            ]
            return self._keeping(
                RedirectResponse("/cart", 303), Cart.parse({"items": items, "locale": cart.locale})
            )
        except ApiError as error:
            return await self._page(cart, error.status, problem=error.message)

    async def _checkout(self, posted: dict[str, str]) -> Response:
        cart, customer = self._cart(), {key: posted.get(key, "").strip() for key in _CUSTOMER}
        try:
            asked = cart.model_dump() | {
                "customer": customer,
                "key": posted.get("key"),
                "total": posted.get("total"),
            }
            order = await self._place(Checkout.parse(asked))
        except ApiError as error:
            return await self._page(cart, error.status, problem=_for_buyer(error), customer=customer)
        return self._keeping(
            RedirectResponse(order.get("paymentUrl") or order["path"], 303), Cart(locale=cart.locale)
        )

    def _addressed(self, order: Json, key: str = "") -> Json:
        space = self._view.space
        key = key or self._backend.signer.sign(
            "order", {"in": f"{space.store_id}/{space.env}", "id": order["id"]}, _ORDER_SECONDS
        )
        return order | {"path": f"/cart/order/{key}", "url": f"{self._origin}/cart/order/{key}"}

    async def _place(self, checkout: Checkout) -> Json:
        order, is_new = await place_order(self._view, checkout, self._forms.visitor(self._request))
        order = self._addressed(order)
        if is_new:
            await self._confirm(order)
        return order | {"paymentUrl": await self._payment_url(order)}

    async def _payment_url(self, order: Json) -> str | None:
        if order["status"] != "pending":
            return None
        from storewright.core.services.payments import payment_url
        from storewright.core.services.running import Platform

        backend = self._backend
        return await payment_url(Platform(backend.signer, backend.hosts, backend.fetcher), self._view, order)

    async def _confirm(self, order: Json) -> None:
        """To the buyer and the shop. The order is safe whatever happens."""
        view = self._view
        if not (mailer := self._forms.mailer):
            return
        owners = (await view.stored(WEB_SETTINGS) or {}).get("notify") or []
        for to in filter(None, ([order["customer"]["email"]], owners)):
            with logging_unsent(f"No mail on {order['id']} in {view.space.store_id} was sent."):
                mail = await order_document(view, self._origin, "order-confirmation", order)
                subject = ("[demo] " if view.space.env == "demo" else "") + mail.subject
                await mailer.send(Mail(to, subject, mail.text, mail.html, (await view.root())["name"], None))

    async def _order(self, key: str, part: str) -> Response:
        view, claims = self._view, self._backend.signer.verify("order", key)
        if (
            not claims
            or claims["in"] != f"{view.space.store_id}/{view.space.env}"
            or part not in ("", "invoice")
        ):
            raise ApiError("not_found", "There is no such order.")
        order = self._addressed((await find_order(view, claims["id"])).data, key)
        if part:
            invoice = await order_document(view, self._origin, "invoice", order)
            # A script that the shop has since taken out of its templates must not live on here.
            headers = {"Content-Security-Policy": "script-src 'none'"} if invoice.is_outdated else {}
            return HTMLResponse(invoice.html, headers=headers)
        problem = None
        if self._request.method == "POST" and order["status"] == "pending":
            if url := await self._payment_url(order):
                return RedirectResponse(url, 303)
            problem = "The payment could not be started. Please try again in a moment."
        page = await order_page(view, self._origin, order, problem)
        return HTMLResponse(page.html, page.status)
