"""The language and the direction of writing that a page declares."""

import re

from storewright.core.render.values import escape

# Babel knows these too, but a page that shows no price or date should not wait for it to load.
_RIGHT_TO_LEFT_SCRIPTS = frozenset({"adlm", "arab", "hebr", "mand", "nkoo", "rohg", "samr", "syrc", "thaa"})
_RIGHT_TO_LEFT_LANGUAGES = frozenset(
    {"apc", "ar", "arc", "ary", "arz", "azb", "bal", "bgn", "bqi", "brh", "ckb", "dv", "fa", "glk", "he"}
    | {"lrc", "mzn", "nqo", "pnb", "prs", "ps", "rhg", "sd", "sdh", "skr", "syr", "trw", "ug", "ur", "yi"}
    | {"iw", "ji", "ks", "pa-pk", "uz-af", "az-ir", "az-iq"}
)
_ATTRIBUTE = re.compile(r"""([^\s"'>/=]+)(?:\s*=\s*("[^"]*"|'[^']*'|[^\s"'>]*))?""")
_ATTRIBUTES = r"""(?:[^"'<>]|"[^"]*"|'[^']*')*+"""
_DOCTYPE = re.compile(r"\s*(?:<!doctype[^>]*>)?", re.IGNORECASE)
# A comment or a script may hold what looks like a tag.
_TAG = re.compile(
    rf"<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1|\Z)|<(?P<name>html|body)(?=[\s>])(?P<attributes>{_ATTRIBUTES})>",
    re.IGNORECASE | re.DOTALL,
)


def direction_of(locale: str) -> str:
    language, *subtags = locale.lower().split("-")
    if subtags and len(subtags[0]) == 4:
        is_reversed = subtags[0] in _RIGHT_TO_LEFT_SCRIPTS
    else:
        is_reversed = bool({language, locale.lower()} & _RIGHT_TO_LEFT_LANGUAGES)
    return "rtl" if is_reversed else "ltr"


def language_attributes(locale: str, around: str) -> str:
    """The attributes of an element whose text is in `locale`, inside one whose text is in `around`."""
    attributes = f' lang="{escape(locale)}"'
    if direction_of(locale) != direction_of(around):
        attributes += f' dir="{direction_of(locale)}"'
    return attributes


def with_language(html: str, locale: str, locales: tuple[str, ...], tag: str = "html") -> str:
    """The document, with `lang` and `dir` on its `html` or `body`, whatever its template wrote there."""
    found = next((each for each in _TAG.finditer(html) if (each["name"] or "").lower() == tag), None)
    if found is None:
        start = doctype.end() if (doctype := _DOCTYPE.match(html)) else 0
        # A browser adds a missing `html` by itself, so writing it changes nothing else.
        opening = f"<html{language_attributes(locale, 'en')}>" if tag == "html" else ""
        return html[:start] + opening + html[start:]
    written = {each[1].lower(): each for each in _ATTRIBUTE.finditer(found["attributes"])}
    stated = (written["lang"][2] or "").strip("\"'") if "lang" in written else ""
    # A layout may be more exact ("en-GB"), or name the real language of a store that never set its locale.
    is_kept = stated and stated not in locales and (stated.startswith(f"{locale}-") or len(locales) == 1)
    language = stated if is_kept else locale
    attributes = [f'lang="{escape(language)}"']
    if direction_of(language) == "rtl" or "dir" in written or tag != "html":
        attributes.append(f'dir="{direction_of(language)}"')
    attributes += [each[0] for name, each in written.items() if name not in ("lang", "dir")]
    return f"{html[: found.start()]}<{tag} {' '.join(attributes)}>{html[found.end() :]}"
