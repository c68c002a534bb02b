"""A document's difference in a few characters, by which a review groups thousands without comparing them.

A gist is stored when its document is written, so it names keys, never labels or a document's own words.
"""

import json
from collections.abc import Sequence
from typing import NamedTuple, Self

from storewright.content.commerce.products import PRICE
from storewright.content.comparison.records import Action
from storewright.content.documents.diff import differences
from storewright.content.documents.paths import DocPath
from storewright.content.fields.general import with_general
from storewright.content.fields.records import FieldDeclaration
from storewright.content.routing.addresses import PAGES
from storewright.content.templates.nodes.identity import without_node_ids
from storewright.jsontext import Json, is_number, same

# Topics that are not keys.
PRICES_UP = "+"
PRICES_DOWN = "-"
MANY = "*"
# The section of translations that have only taken the values which all languages share.
FOLLOWING = "z"
_MAX_TOPICS = 3
_MAX_TOPIC_CHARACTERS = 200
# Each folder's place in a review. Entries come before them all, and pages first.
_RANKS = {
    "store": "c",
    "setup": "d",
    "schemas": "e",
    "templates/web": "f",
    "elements": "g",
    "templates/store": "h",
    "services": "i",
    "redirects": "j",
    "slugs": "k",
    "files": "l",
}
# Percentages are kept in tenths, as digits that sort.
_NO_CHANGE = 10**6
_MOST = 10**9 - 1


class Group(NamedTuple):
    """What the documents of one line of a review have in common."""

    rank: str
    # A collection's key, a folder, or a setting's path.
    subject: str
    action: Action
    # Joined by commas. It is empty for what is not said of one language.
    locales: str
    topics: tuple[str, ...]

    @property
    def is_content(self) -> bool:
        return self.rank in ("a", "b", FOLLOWING)

    @property
    def is_one_document(self) -> bool:
        return self.rank in (_RANKS["store"], _RANKS["setup"])

    @property
    def key(self) -> str:
        return "|".join((*self[:4], json.dumps(self.topics, separators=(",", ":"))))

    @classmethod
    def of(cls, key: str) -> Self:
        rank, subject, action, locales, topics = key.split("|", 4)
        known: dict[str, Action] = {"created": "created", "updated": "updated", "deleted": "deleted"}
        return cls(rank, subject, known[action], locales, tuple(json.loads(topics)))


class Gist(NamedTuple):
    group: Group
    # The least and the most that a price has moved, in tenths of a percent.
    low: int = 0
    high: int = 0

    @property
    def text(self) -> str:
        """Sorts by group, and then by `low`."""
        return f"{self.group.key}\t{_sortable(self.low)}\t{_sortable(self.high)}"

    @classmethod
    def of(cls, text: str) -> Self:
        key, low, high = text.split("\t")
        return cls(Group.of(key), int(low) - _NO_CHANGE, int(high) - _NO_CHANGE)


def _sortable(tenths: int) -> str:
    return f"{min(max(tenths + _NO_CHANGE, 0), _MOST):09d}"


def action_of(before: Json | None, after: Json | None) -> Action:
    if after is None:
        return "deleted"
    return "created" if before is None else "updated"


def gist_of(
    path: DocPath,
    before: Json | None,
    after: Json | None,
    fields: list[FieldDeclaration],
    default_locale: str,
) -> Gist:
    action = action_of(before, after)
    if not path.is_content:
        subject = str(path) if path.folder == "setup" else path.folder
        return Gist(Group(_RANKS[path.folder], subject, action, "", ()))
    rank = "a" if path.collection == PAGES else "b"
    is_original = path.locale == default_locale
    if before is None or after is None:
        return Gist(Group(rank, path.collection, action, "" if is_original else path.locale, ()))
    is_shared = same(with_general(before, after, fields), after)
    if is_shared and not is_original:
        return Gist(Group(FOLLOWING, path.collection, action, "", ()))
    topics, moves = topics_of(before, after)
    group = Group(rank, path.collection, action, "" if is_shared else path.locale, _few(topics))
    return Gist(group, min(moves, default=0), max(moves, default=0))


def topics_of(before: Json, after: Json) -> tuple[set[str], list[int]]:
    """The top keys that differ, each after a dot, and apart from those how the prices have moved."""
    topics = set()
    moves = []
    for found in differences(without_node_ids(before), without_node_ids(after)):
        is_price = (
            found.key.rpartition(".")[2] == PRICE and is_number(found.before) and is_number(found.after)
        )
        if is_price and 0.001 < found.before < 10**15 and 0 <= found.after < 10**15:
            topics.add(PRICES_UP if found.after > found.before else PRICES_DOWN)
            moves.append(round((found.after / found.before - 1) * 1000))
        else:
            topics.add("." + found.key.partition(".")[0])
    return topics, moves


def _few(topics: set[str]) -> tuple[str, ...]:
    keys = sorted(topics - {PRICES_UP, PRICES_DOWN})
    if MANY in keys or len(keys) > _MAX_TOPICS or len(json.dumps(keys)) > _MAX_TOPIC_CHARACTERS:
        keys = [MANY]
    return (*sorted(topics & {PRICES_UP, PRICES_DOWN}), *keys)


def entry_gist(gists: Sequence[Gist]) -> Gist:
    """One gist for an entry's documents, of which the original's comes first."""
    own = [gist for gist in gists if gist.group.rank != FOLLOWING] or list(gists)
    first = own[0]
    if len(gists) == 1 or (first.group.action != "updated" and not first.group.locales):
        return first
    if any(gist.group.action != first.group.action for gist in own):
        return Gist(first.group._replace(action="updated", locales="", topics=(MANY,)))
    locales = (
        ",".join(gist.group.locales for gist in own) if all(gist.group.locales for gist in gists) else ""
    )
    priced = [gist for gist in own if {PRICES_UP, PRICES_DOWN} & set(gist.group.topics)] or [first]
    topics = _few({topic for gist in own for topic in gist.group.topics})
    group = first.group._replace(locales=locales, topics=topics)
    return Gist(group, min(gist.low for gist in priced), max(gist.high for gist in priced))
