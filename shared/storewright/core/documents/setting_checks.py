"""Refuses a setting that nothing would read, or that names something the store does not have."""

from storewright.content.documents.keys import value_at
from storewright.content.documents.paths import DocPath
from storewright.content.services.declarations import SERVICE_ID
from storewright.content.settings.keys import Stray, strays_in
from storewright.core.space import View
from storewright.errors import ApiError
from storewright.jsontext import Json
from storewright.storage.records import Query

_COMMERCE = DocPath("setup", "commerce")
_NAMED = 5


async def check_settings(view: View, path: DocPath, before: Json | None, after: Json) -> list[str]:
    """Returns the warnings. A stray key that the document already had does not block other edits."""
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
    return [_described(told)] if told else []


def _described(strays: list[Stray]) -> str:
    return " ".join(f'"{stray.key[:120]}" is not a setting here. {stray.advice}' for stray in strays[:_NAMED])


async def _check_payment_service(view: View, before: Json, after: Json) -> None:
    old, name = (value_at(values, ["payment", "service"]) for values in (before, after))
    if not isinstance(name, str) or not name or name == old:
        return
    if SERVICE_ID.fullmatch(name) and await view.values(DocPath("services", name)):
        return
    services = await view.documents.query(Query(view.space.folder("services"), limit=20))
    known = ", ".join(record.key.id for record in services) or "none"
    raise ApiError(
        "invalid",
        f'{_COMMERCE} was not saved: "payment.service" names "{name[:64]}", which is not a service in '
        f"{view.space.env} (there: {known}), so nobody could pay. Write it with writeService first.",
    )
