"""Refuses a setting that nothing would read, or that names something the store does not have."""

from storewright.content.documents.keys import value_at
from storewright.content.documents.paths import REGISTRY, WEB_SETTINGS, DocPath
from storewright.content.routing.addresses import PAGES
from storewright.content.services.declarations import SERVICE_ID
from storewright.content.settings.keys import Stray, strays_in
from storewright.core.space import Space, View
from storewright.core.stripe_keys import stored_keys
from storewright.errors import ApiError
from storewright.jsontext import Json, are_texts
from storewright.storage.records import Query

_COMMERCE = DocPath("setup", "commerce")
_NAMED = 5


async def check_settings(view: View, path: DocPath, before: Json | None, after: Json) -> list[str]:
    """Refuses a new stray key, and returns warnings. One that was there already blocks no edit."""
    if path.folder not in ("setup", "schemas", "elements"):
        return []
    locales = await view.locales()
    inherited = {stray.key for stray in strays_in(path, before or {}, locales)}
    strays = strays_in(path, after, locales)
    if refused := [stray for stray in strays if stray.is_refused and stray.key not in inherited]:
        raise ApiError("invalid", f"{path} was not saved. {_described(refused)}")
    if path == _COMMERCE:
        await _check_payment_service(view, before or {}, after)
    told = [stray for stray in strays if stray.is_refused or stray.key not in inherited]
    warnings = [_described(told)] if told else []
    if path == _COMMERCE:
        warnings += _unknown_currency(before or {}, after)
        warnings += await _unconnected_stripe(view, before or {}, after)
    elif path == WEB_SETTINGS:
        warnings += await _unknown_in_sitemap(view, before or {}, after)
    return warnings


def _unknown_currency(before: Json, after: Json) -> list[str]:
    """Warns of an unknown currency. It is no refusal, since a currency may be newer than the list."""
    code = after.get("currency")
    if not isinstance(code, str) or not code or code == before.get("currency"):
        return []
    from babel.numbers import is_currency

    return [] if is_currency(code.upper()) else [f'"{code[:20]}" is no known currency, such as "EUR".']


async def _unconnected_stripe(view: View, before: Json, after: Json) -> list[str]:
    provider = ["payment", "provider"]
    if value_at(after, provider) != "stripe" or value_at(before, provider) == "stripe":
        return []
    if await stored_keys(View(view.documents, Space(view.space.store_id, "prod"))):
        return []
    return ["Nobody can pay on the live site until an owner has pasted Stripe's two secrets in the console."]


async def _unknown_in_sitemap(view: View, before: Json, after: Json) -> list[str]:
    old = value_at(before, ["sitemap", "collections"])
    listed = value_at(after, ["sitemap", "collections"])
    if not are_texts(listed) or listed == old:
        return []
    routed = dict.fromkeys([PAGES, *(await view.routing()).routes])
    unknown = [key[:80] for key in listed if key not in routed]
    if not unknown:
        return []
    return [
        f'"sitemap.collections" lists {", ".join(unknown[:_NAMED])}, but the collections that have a route '
        f"in {REGISTRY} are {', '.join(routed)}."
    ]


def _described(strays: list[Stray]) -> str:
    return " ".join(f'"{stray.key[:120]}" is not a setting here. {stray.advice}' for stray in strays[:_NAMED])


async def _check_payment_service(view: View, before: Json, after: Json) -> None:
    old = value_at(before, ["payment", "service"])
    name = value_at(after, ["payment", "service"])
    if not isinstance(name, str) or not name or name == old:
        return
    if SERVICE_ID.fullmatch(name) and await view.values(DocPath("services", name)):
        return
    services = await view.documents.query(Query(view.space.folder("services"), limit=_NAMED + 1))
    known = ", ".join(record.key.id for record in services[:_NAMED]) or "none"
    if services[_NAMED:]:
        known += ", and more that listServices shows"
    raise ApiError(
        "invalid",
        f'{_COMMERCE} was not saved: "payment.service" names "{name[:64]}", which is not a service in '
        f"{view.space.env} (there: {known}), so nobody could pay. Write it with writeService first.",
    )
