"""Redirects: how an old address is spelled, which stored rules could match it, and where they lead."""

import re
from collections.abc import Iterator
from itertools import combinations
from urllib.parse import parse_qsl, quote, unquote, urlencode

from storewright.content.documents.paths import DocPath
from storewright.content.documents.spelling import composed, normalized
from storewright.errors import ApiError
from storewright.frozen import frozen
from storewright.ids import digest

MAX_ADDRESS = 2000
WILDCARD = "*"
_MAX_WILDCARD_DEPTH = 8
# A rule's query matches a visitor's that has more parameters, as long as there are few.
_COMBINED_PARAMETERS = 5
_TRACKING = re.compile(r"utm_\w+|gclid|fbclid|msclkid|mc_[ce]id")
_ORIGIN = re.compile(r"https?://[^/?#\s\\]+", re.IGNORECASE)
_URL_SYNTAX = "%/:?#[]@!$&'()*+,;="


@frozen
class Address:
    """An address in its one spelling: decoded, without empty segments, and with its query in order."""

    segments: tuple[str, ...]
    query: tuple[tuple[str, str], ...] = ()

    @classmethod
    def parse(cls, text: str) -> "Address":
        path, _, query = text.partition("#")[0].partition("?")
        segments = composed(unquote(path)).split("/")
        pairs = {pair for pair in parse_qsl(query, True) if not _TRACKING.fullmatch(pair[0])}
        return cls(tuple(filter(None, segments)), tuple(sorted(pairs)))

    @property
    def path(self) -> str:
        return "/" + quote("/".join(self.segments), safe="/*", errors="replace")

    @property
    def is_wildcard(self) -> bool:
        return self.segments[-1:] == (WILDCARD,)

    def __str__(self) -> str:
        if not self.query:
            return self.path
        return f"{self.path}?{urlencode(self.query, errors='replace')}"

    @property
    def rule_path(self) -> DocPath:
        return DocPath("redirects", digest(str(self))[:32])

    @property
    def retirement_path(self) -> DocPath:
        """The document that, by existing, stops this former address from redirecting."""
        return DocPath("slugs", digest(self.path)[:32])

    def spellings(self) -> list["Address"]:
        """This address with its query as given, composed and decomposed, since a rule's is as typed."""
        queries = [
            tuple(sorted((normalized(form, name), normalized(form, value)) for name, value in self.query))
            for form in ("NFC", "NFD")
        ]
        return [Address(self.segments, query) for query in dict.fromkeys((self.query, *queries))]

    def with_fewer_parameters(self) -> Iterator["Address"]:
        """The sources with a query that match this address, the most specific first."""
        few = self.query[:_COMBINED_PARAMETERS]
        if few != self.query:
            yield from self.spellings()
        for size in range(len(few), 0, -1):
            for pairs in combinations(few, size):
                yield from Address(self.segments, pairs).spellings()

    def wildcards(self) -> Iterator["Address"]:
        """The wildcard sources above this address, the most specific first."""
        for depth in reversed(range(min(len(self.segments), _MAX_WILDCARD_DEPTH + 1))):
            yield Address((*self.segments[:depth], WILDCARD))


def without_origin(url: str) -> str:
    origin = _ORIGIN.match(url)
    return "/" + url[origin.end() :].lstrip("/") if origin else url


def origin_in(url: str) -> str | None:
    origin = _ORIGIN.match(url)
    return origin[0].lower() if origin else None


def parse_source(text: str) -> Address:
    """An old address as people paste it: a path, or a whole URL."""
    text = without_origin(text.strip())
    if not text or not text.isprintable():
        raise ApiError("invalid", 'Give the old address as a path, such as "/old-page" or "/?p=12".')
    source = Address.parse(text)
    fixed = source.segments[:-1] if source.is_wildcard else source.segments
    is_too_deep = len(fixed) > _MAX_WILDCARD_DEPTH
    if WILDCARD in "".join(fixed) or (source.is_wildcard and (source.query or is_too_deep)):
        raise ApiError(
            "invalid",
            f'"{text[:200]}": a wildcard is a last segment of its own, as in "/blog/*", after at most '
            f"{_MAX_WILDCARD_DEPTH} segments and with no query.",
        )
    return source


def parse_target(text: str, source: Address) -> str:
    """The target, percent-encoded."""
    target = text.strip()
    if not target.isprintable() or not (_ORIGIN.match(target) or re.match(r"/(?![/\\])", target)):
        raise ApiError(
            "invalid",
            f'"{target[:200]}" cannot be a target. Give a path such as "/about", or an https: address.',
        )
    if WILDCARD in target and not (source.is_wildcard and re.fullmatch(r"[^*?#]*/\*", target)):
        raise ApiError("invalid", 'A target may end with "/*" only if the old address does too.')
    return quote(target, safe=_URL_SYNTAX)


def encoded_query(query: str) -> str:
    return "?" + quote(query, safe="%&=+/:,;@?", errors="replace") if query else ""
