"""The keys that the product reads from a store's settings, and where a key that it would not read belongs."""

import re
from collections.abc import Collection, Iterator
from difflib import get_close_matches
from typing import NamedTuple

from storewright.content.commerce.settings import COMMERCE_KEYS
from storewright.content.design.tokens import DEFAULTS
from storewright.content.documents.paths import LOCALE, DocPath
from storewright.jsontext import Json

_ROOT = "the store's root document, store/{storeId}"
_KEYS: dict[str, tuple[str, ...]] = {
    _ROOT: ("name", "locales"),
    "setup/web": (
        "description",
        "favicon",
        "shareImage",
        "nav",
        "sitemap",
        "headTags",
        "codeAssets",
        "notify",
        "timeZone",
    ),
    "setup/commerce": COMMERCE_KEYS,
    "setup/design": ("scheme", *DEFAULTS, "seeds"),
    "setup/data": ("collections", "groups"),
    "setup/elements": ("js", "css"),
}
# What other systems call our settings, in lower case.
_OTHER_NAMES = {
    **dict.fromkeys(("locale", "language", "languages", "defaultlocale", "defaultlanguage"), "locales"),
    **dict.fromkeys(("sitename", "storename", "shopname", "sitetitle"), "name"),
    **dict.fromkeys(("navigation", "menu"), "nav"),
    **dict.fromkeys(("ogimage", "socialimage"), "shareImage"),
    **dict.fromkeys(("vat", "taxrate", "taxes"), "tax"),
    **dict.fromkeys(("colors", "colours", "colour"), "color"),
    **dict.fromkeys(("tz", "zone"), "timeZone"),
    "head": "headTags",
    "metadescription": "description",
    "freeshipping": "shipping",
}
# What is set by other means than a key of a setting.
_ELSEWHERE = {
    **dict.fromkeys(
        ("url", "domain", "domains"), "The site's address comes from its domains, under Settings."
    ),
    "redirects": "Redirects are set with setRedirect.",
    "translations": "Fixed words belong in setup/translations.",
}
# A site may keep keys of its own in setup/web. Templates get these from the store, whatever it holds.
_NEVER_OWN = ("name", "url", "locales")
# As a site's own words these are too ordinary to suggest a misplaced design token.
_ORDINARY = ("text", "width", "space", "leading", "groups", "seeds")
_NAV_ITEM = ("page", "href", "label", "order")
_COLLECTION = ("key", "label", "route", "columns", "reorder", "groups", "categories", "filters", "search")
_CATEGORY = ("key", "label", "labels", "segments", "description", "descriptions")
_FIELD = (
    "key",
    "kind",
    "private",
    "label",
    "required",
    "general",
    "literal",
    "translate",
    "options",
    "of",
    "fields",
    "collection_ref",
    "format",
    "maxWidth",
    "maxHeight",
    "quality",
    "variants",
)


class Stray(NamedTuple):
    """A key that nothing reads. It is only a warning where the writer may well have meant it."""

    key: str
    advice: str
    is_refused: bool


def home_of(key: str, document: str = "") -> str | None:
    """A sentence that names the setting this key was probably meant to be."""
    plain = _plain(key)
    if plain in _ELSEWHERE:
        return _ELSEWHERE[plain]
    homes = {name: home for home, names in _KEYS.items() for name in names}
    meant = _OTHER_NAMES.get(plain) or _closest(key, _KEYS.get(document, ())) or _closest(key, homes)
    if meant is None:
        return None
    return f'Did you mean "{meant}"?' if homes[meant] == document else f'"{meant}" belongs in {homes[meant]}.'


def strays_in(path: DocPath, values: Json, locales: list[str]) -> list[Stray]:
    """The stray keys of a setting, a schema or an element. A null is no setting, and so no stray."""
    if path.folder != "setup":
        return list(_in_fields(values.get("fields"), "fields"))
    given = {key: value for key, value in values.items() if value is not None}
    match path.id:
        case "brief":
            # Every write of it meets `check_brief`, which refuses any other key.
            return []
        case "web":
            return list(_in_web(given, locales))
        case "translations":
            return list(_in_translations(given, locales))
        case "data":
            return [*_unknown(given, str(path)), *_in_registry(given, locales)]
        case "design":
            return [*_unknown(given, str(path)), *_in_design(given)]
    return list(_unknown(given, str(path)))


def _plain(key: str) -> str:
    return re.sub(r"[\s_-]", "", key[:100]).lower()


def _closest(key: str, known: Collection[str]) -> str | None:
    by_plain = {_plain(name): name for name in known}
    close = get_close_matches(_plain(key), by_plain, 1, 0.82)
    return by_plain[close[0]] if close else None


def _unknown(values: Json, document: str) -> Iterator[Stray]:
    for key in values:
        if key not in _KEYS[document]:
            yield Stray(key, home_of(key, document) or f"It takes {', '.join(_KEYS[document])}.", True)


def _unknown_within(
    value: object, where: str, known: Collection[str], *, is_refused: bool
) -> Iterator[Stray]:
    for key, item in _members(value).items():
        if key not in known and item is not None:
            meant = _closest(key, known)
            advice = f'Did you mean "{meant}"?' if meant else f'"{where}" takes {", ".join(known)}.'
            yield Stray(f"{where}.{key}", advice, is_refused)


def _other_locales(value: object, where: str, locales: list[str]) -> Iterator[Stray]:
    """Warns of locales that the store lacks. A language's texts may be written before it is added."""
    for key, item in _members(value).items():
        if key not in locales and item is not None:
            advice = f'The store\'s locales are {", ".join(locales)}; they are "locales" in {_ROOT}.'
            yield Stray(f"{where}.{key}".lstrip("."), advice, False)


def _members(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def _rows(value: object) -> list[Json]:
    return [row for row in value if isinstance(row, dict)] if isinstance(value, list) else []


def _in_web(values: Json, locales: list[str]) -> Iterator[Stray]:
    ours = _KEYS["setup/web"]
    for key in values:
        if key not in ours and key not in _ORDINARY and (advice := home_of(key, "setup/web")):
            yield Stray(key, advice, key in _NEVER_OWN or _plain(key) in map(_plain, ours))
    yield from _other_locales(values.get("description"), "description", locales)
    yield from _unknown_within(values.get("sitemap"), "sitemap", ["collections"], is_refused=True)
    if values.get("nav") and not isinstance(values["nav"], dict):
        yield Stray("nav", 'The menu is a map: {"team": {"page": "team", "order": 4}}.', True)
    for name, item in _members(values.get("nav")).items():
        yield from _unknown_within(item, f"nav.{name}", _NAV_ITEM, is_refused=False)
        yield from _other_locales(_members(item).get("label"), f"nav.{name}.label", locales)


def _in_translations(values: Json, locales: list[str]) -> Iterator[Stray]:
    for stray in _other_locales(values, "", locales):
        if LOCALE.fullmatch(stray.key) and isinstance(values[stray.key], dict):
            yield stray
        else:
            yield Stray(stray.key, f'A text goes under its locale: "{locales[0]}.{stray.key[:60]}".', True)


def _in_registry(values: Json, locales: list[str]) -> Iterator[Stray]:
    """The registry's strays. Rows are named by key, so that moving one does not make them look new."""
    for group in _rows(values.get("groups")):
        yield from _unknown_within(group, f"groups.{group.get('id')}", ("id", "name"), is_refused=True)
    for row in _rows(values.get("collections")):
        where = f"collections.{row.get('key')}"
        yield from _unknown_within(row, where, _COLLECTION, is_refused=True)
        for category in _rows(row.get("categories")):
            within = f"{where}.categories.{category.get('key')}"
            yield from _unknown_within(category, within, _CATEGORY, is_refused=True)
            for name in ("labels", "segments", "descriptions"):
                yield from _other_locales(category.get(name), f"{within}.{name}", locales)


def _in_fields(fields: object, where: str) -> Iterator[Stray]:
    """Declarations' strays. They may have keys for a store's own client, so only near misses count."""
    for field in _rows(fields):
        within = f"{where}.{field.get('key', 'of')}"
        for key in field:
            if key not in _FIELD and (meant := _closest(key, _FIELD)):
                yield Stray(f"{within}.{key}", f'Did you mean "{meant}"?', False)
        yield from _in_fields([*_rows(field.get("fields")), field.get("of")], within)


def _in_design(values: Json) -> Iterator[Stray]:
    """Tokens that are near misses. A store may add its own, such as "primary-soft" or "accent2"."""
    for group, defaults in DEFAULTS.items():
        for name in _members(values.get(group)):
            if not any(known in name for known in defaults) and (meant := _closest(name, defaults)):
                yield Stray(f"{group}.{name}", f'Did you mean "{meant}"?', False)
