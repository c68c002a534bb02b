"""The addresses that a document links to, each in one spelling, so that they can be looked up."""

import html
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote, urljoin, urlsplit

from storewright.content.documents.paths import DocPath
from storewright.content.documents.spelling import composed
from storewright.content.fields.values import walk
from storewright.content.routing.redirects import MAX_ADDRESS
from storewright.jsontext import Json

MARKUP_FOLDERS = ("templates/web", "templates/store", "elements")

_ADDRESS = rf"{{1,{MAX_ADDRESS}}}"
_ATTRIBUTE = re.compile(
    rf"""\b(?:href|action)\s{{0,20}}=\s{{0,20}}(?:"([^"]{_ADDRESS})"|'([^']{_ADDRESS})'|([^\s"'>]{_ADDRESS}))""",
    re.IGNORECASE,
)
_WHOLE_VALUE = re.compile(rf"(?:/|https?://)(?:[^\s<>]{_ADDRESS})?", re.IGNORECASE)
_OWN_ORIGIN = re.compile(r"\{\{\{?\s{0,20}@site\.url\s{0,20}\}?\}\}")
# An address that a tag quotes, as in {{link "/about"}} and {{element "button" href="/about"}}.
_TAG = re.compile(r"\{\{(?!!)[^{}]*\}\}")
_QUOTED_ADDRESS = re.compile(r"""["']((?:/|https?://)[^"'\s]*)["']""")


def links_of(path: DocPath, values: Json) -> set[str]:
    """Each link, as `/path` or `host/path`, or as `./reference` if it is relative to an entry's address."""
    links = {_spelled(reference) for reference in _references(path, values)}
    return {link for link in links if link and (path.is_content or not is_relative(link))}


def is_relative(link: str) -> bool:
    return link.startswith("./")


def followed_from(address: str, link: str) -> str:
    """The `/path` at which a relative link ends, from a page at this percent-encoded address."""
    return spelled_path(urljoin(unquote(address), link))


def spelled_path(decoded: str) -> str:
    return "/" + "/".join(filter(None, composed(decoded).split("/")))


def _references(path: DocPath, values: Json) -> Iterator[str]:
    if path.folder == "redirects":
        yield from filter(None, [values.get("redirect"), *(values.get("redirects") or {}).values()])
    elif path.folder in MARKUP_FOLDERS:
        # Only a preview shows the sample.
        for text in _texts_in(values | {"sample": None}):
            yield from _references_in(text)
            yield from (address for tag in _TAG.findall(text) for address in _QUOTED_ADDRESS.findall(tag))
    elif path.is_content or path.folder == "setup":
        for text in _texts_in(values):
            yield from _references_in(text)


def _texts_in(values: Json) -> Iterator[str]:
    """Every text but the source of an image or a file, which is no link."""
    for value in walk(values):
        members: list[Any] = []
        if isinstance(value, dict):
            members = [member for key, member in value.items() if key != "src"]
        elif isinstance(value, list):
            members = value
        yield from (member for member in members if isinstance(member, str))


def _references_in(text: str) -> Iterator[str]:
    if _WHOLE_VALUE.fullmatch(text):
        yield text
    elif "<" in text:
        for quoted in _ATTRIBUTE.findall(text):
            reference = _OWN_ORIGIN.sub("", html.unescape("".join(quoted)))
            if "{{" not in re.split("[?#]", reference)[0]:
                yield reference


def _spelled(reference: str) -> str | None:
    """None for what leads to no other page: a fragment, an e-mail address, a file."""
    try:
        url = urlsplit(reference.strip())
    except ValueError:
        return None
    path = unquote(url.path)
    if url.scheme not in ("", "http", "https") or path.startswith("/files/"):
        return None
    if url.hostname or path.startswith("/"):
        return (url.hostname or "") + spelled_path(path)
    return f"./{composed(path)}" if path else None
