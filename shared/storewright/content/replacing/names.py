"""What a value's key says of it, where no field's kind does."""

import re

from storewright.content.fields.kinds import kind_of
from storewright.content.fields.records import ValueDeclaration
from storewright.content.replacing.reasons import Reason

# By the last word of a key: `sku`, `variantSku` and `variant_sku` are alike.
_NEVER_WORDS: dict[str, Reason] = {
    **dict.fromkeys(("id", "ids", "key", "sku", "skus", "barcode", "gtin", "mpn", "isbn", "anchor"), "id"),
    **dict.fromkeys(("slug", "handle", "href", "url", "urls", "src", "srcset", "email"), "address"),
    **dict.fromkeys(("css", "js", "pattern", "classname"), "code"),
}
# These are words only where a field says that they are text.
_UNLESS_DECLARED: dict[str, Reason] = {
    **dict.fromkeys(("type", "kind", "status", "icon", "variant", "layout", "theme", "locale"), "choice"),
    **dict.fromkeys(("page", "collection", "template", "ref", "code"), "id"),
    **dict.fromkeys(("class", "classes", "style"), "markup"),
}
_STRUCTURED_WORDS = re.compile(
    r"(?i).*(name|description|headline|title|caption|text|body|label)|slogan|abstract|keywords|brand|author"
    r"|publisher|creator|manufacturer|seller|provider|organizer|copyright(Holder|Notice)|award|streetAddress"
)


def reason_for(name: str, field: ValueDeclaration | None) -> Reason | None:
    """Why a text under this key and field is not words; None if it is."""
    kind = kind_of(field)
    if kind.is_reference:
        return "id"
    if kind.is_address or kind.control == "email":
        return "address"
    if kind.is_stored_file:
        return "file"
    if field and not kind.is_prose and kind.is_text:
        return "choice"
    last = re.split(r"[_-]|(?<=[a-z])(?=[A-Z])", name)[-1].lower()
    reason = _NEVER_WORDS.get(name.lower()) or _NEVER_WORDS.get(last)
    return reason or (None if field else _UNLESS_DECLARED.get(name))


def structured_reason(name: str) -> Reason | None:
    """The same in JSON-LD and JSON files, where most values are for programs."""
    if _STRUCTURED_WORDS.fullmatch(name[-100:]) and not re.search(r"(?i)(file|class|user|host|@con)", name):
        return None
    return reason_for(name, None) or ("address" if name in ("sameAs", "logo", "image") else "id")
