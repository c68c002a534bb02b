"""One line for an entry, for a group of entries, and for a whole review."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from storewright.content.commerce.products import PRICE
from storewright.content.comparison.differences import differences
from storewright.content.comparison.gists import (
    FOLLOWING,
    MANY,
    PRICES_DOWN,
    PRICES_UP,
    Gist,
    action_of,
    gist_of,
    topics_of,
)
from storewright.content.comparison.labels import document_slot
from storewright.content.comparison.records import Action, Difference
from storewright.content.comparison.vocabulary import (
    Vocabulary,
    in_words,
    language,
    listed,
    short,
    within_sentence,
)
from storewright.content.documents.paths import LAYOUT, DocPath
from storewright.content.routing.addresses import PAGES
from storewright.jsontext import Json

_PHRASES = 3
_DIFFERENCES_READ = 300
_NOUNS = {
    "schemas": ("set of fields", "sets of fields"),
    "templates/web": ("page template", "page templates"),
    "elements": ("element", "elements"),
    "templates/store": ("e-mail or invoice template", "e-mail and invoice templates"),
    "services": ("service", "services"),
    "redirects": ("redirect", "redirects"),
    "slugs": ("retired address", "retired addresses"),
    "files": ("file", "files"),
}


class Versions(NamedTuple):
    """A document before and after. None is no document."""

    path: DocPath
    before: Json | None
    after: Json | None


def title_in(values: Json | None) -> str | None:
    for key in ("title", "name", "label", "heading"):
        if isinstance(title := (values or {}).get(key), str) and title.strip():
            return short(title)
    return None


def nouns_of(path: DocPath, words: Vocabulary) -> tuple[str, str]:
    """What one such document is called, and several."""
    return (
        words.nouns(path.collection) if path.is_content else _NOUNS.get(path.folder, ("setting", "settings"))
    )


def title_of(versions: Versions, words: Vocabulary) -> str:
    path = versions.path
    values = versions.after or versions.before or {}
    if path.is_content:
        known = words.titles.get((path.collection, path.id))
        own = title_in(values)
        return (own or known if path.locale == words.locales[0] else known or own) or in_words(path.id)
    if path.folder in ("store", "setup"):
        return document_slot(path, words).label or str(path)
    if path.folder in ("schemas", "templates/web"):
        if path.id == LAYOUT:
            return "Layout of every page"
        collection, _, only = path.id.removeprefix("general/").partition("/")
        return words.title(collection, only) if only else words.collection(collection)
    if path.folder in ("redirects", "slugs"):
        return short(str(values.get("from") or values.get("address") or path.id))
    return short(path.id) if path.folder == "files" else title_in(values) or in_words(path.id)


def entry_action(documents: Sequence[Versions], words: Vocabulary) -> Action:
    """An entry is new or deleted when its original is."""
    path = documents[0].path
    if path.is_content and path.locale != words.locales[0]:
        return "updated"
    last = [each for each in documents if each.path == path][-1]
    action = action_of(documents[0].before, last.after)
    # A setting is always there, to a person.
    return "updated" if path.folder == "setup" else action


def entry_headline(documents: Sequence[Versions], words: Vocabulary) -> str:
    """Says what happened to one entry, whose original comes first if it is among the documents."""
    path = documents[0].path
    title = title_of(documents[0], words)
    noun = words.nouns(path.collection)[0] if path.is_content else _NOUNS.get(path.folder, ("",))[0]
    if path in words.purged:
        return f"Purged {noun}: {title}"
    if all(each.before is None and each.after is None for each in documents):
        return f"{title} ({noun or 'settings'}): added, and removed again"
    action = entry_action(documents, words)
    if action != "updated":
        return f"{'New' if action == 'created' else 'Deleted'} {noun}: {title}"
    if not path.is_content:
        if noun and path.id != LAYOUT:
            title = f"{title} ({noun})"
        return f"{title}: {_said(documents, words)}"
    default = words.locales[0]
    gists = [gist_of(*each, words.fields_of(each.path), default) for each in documents]
    own = [each for each, gist in zip(documents, gists, strict=True) if gist.group.rank != FOLLOWING]
    locales = [gist.group.locales for gist in gists]
    return f"{title}{_in_languages(locales, words)}: {_said(own or documents, words)}"


def _in_languages(locales: Sequence[str], words: Vocabulary) -> str:
    """Languages are named unless the change holds for all of them."""
    if not locales or not all(locales) or set(locales) >= set(words.locales):
        return ""
    return f" ({listed([language(code) for code in dict.fromkeys(locales)])})"


def _said(documents: Sequence[Versions], words: Vocabulary) -> str:
    phrases: list[str] = []
    # What happened to each thing, in the order in which they are met.
    verbs: dict[str, str] = {}
    topics: set[str] = set()
    moves: list[int] = []
    is_cut = False
    for path, before, after in documents:
        if path.is_content and (before is None or after is None):
            verbs[f"{language(path.locale)} translation"] = "removed" if after is None else "added"
            continue
        if path.is_content and before and after:
            own_topics, own_moves = topics_of(before, after)
            topics |= own_topics
            moves += own_moves
        found = list(islice(differences(path, before, after, words), _DIFFERENCES_READ))
        is_cut |= len(found) == _DIFFERENCES_READ
        for thing, verb in _things(path, found, has_prices=bool(moves)):
            verbs[thing] = verb if verbs.get(thing, verb) == verb else "changed"
    if moves:
        phrases.append(_prices(topics, min(moves), max(moves), "price" if len(moves) == 1 else "prices"))
    named = list(verbs.items())[:_PHRASES]
    for verb in dict.fromkeys(verb for _, verb in named):
        phrases.append(f"{_joined([thing for thing, own in named if own == verb])} {verb}")
    if len(verbs) > _PHRASES:
        phrases.append("and more" if is_cut else f"and {len(verbs) - _PHRASES} more")
    return ", ".join(phrases) or "saved with no visible change"


def _joined(things: list[str]) -> str:
    """Says "fields “A” and “B”", rather than the noun for each."""
    nouns = {thing.partition(" “")[0] for thing in things}
    if len(things) > 1 and nouns in ({"field"}, {"menu link"}):
        noun = nouns.pop()
        return f"{noun}s {listed([thing.removeprefix(f'{noun} ') for thing in things])}"
    return listed(things)


def _things(path: DocPath, found: Iterable[Difference], *, has_prices: bool) -> Iterable[tuple[str, str]]:
    """What a headline calls each difference, with its verb."""
    within: list[str] | None = None
    for difference in found:
        labels = difference["labels"]
        key = difference.get("key", [])
        if within is not None and labels[: len(within)] == within:
            continue
        within = None
        if has_prices and key[-1:] == [PRICE] and difference["change"] == "changed":
            continue
        if path.is_content and key == ["slug"]:
            # An entry has an address and a status even while it stores none.
            yield "address", "changed"
        elif path.is_content and key == ["status"]:
            yield "status", f"set to {difference.get('value') or 'published'}"
        elif path.is_content and _is_of_whole_field(difference):
            within = labels[:1]
            yield within_sentence(labels[0]), difference["change"]
        elif difference["kind"] == "item" and difference["change"] != "moved" and len(labels) <= 1:
            name = (difference.get("after") or difference["before"])["text"]
            within = [*labels, name]
            if path.folder == "schemas":
                yield f"field “{name}”", difference["change"]
            elif labels == ["Menu"]:
                yield f"menu link “{name}”", difference["change"]
            elif path.is_content:
                yield within_sentence(labels[0]), "changed"
            else:
                yield f"“{short(name)}”", difference["change"]
        elif labels:
            yield _thing(path, difference)


def _is_of_whole_field(difference: Difference) -> bool:
    """Whether it is the first difference of a top field that is added or removed with all that it holds."""
    if difference["change"] == "added":
        return any(len(start["key"]) == 1 for start in difference.get("starts", ()))
    is_removal = difference["change"] == "removed" and difference["kind"] != "item"
    return is_removal and len(difference.get("key", ())) == 1


def _thing(path: DocPath, difference: Difference) -> tuple[str, str]:
    labels = difference["labels"]
    key = difference.get("key", [])
    if path.folder == "schemas" and key[:1] != ["locked"]:
        return f"field “{labels[0]}”", "moved" if difference["change"] == "moved" else "changed"
    if str(path) == "setup/translations":
        return f"{labels[0]} texts", "changed"
    if str(path) == "setup/data":
        return f"“{labels[0]}”", "changed"
    if str(path) == "setup/design" and labels[0] == "Fonts" and len(labels) > 1:
        return f"{within_sentence(labels[1])} font", "changed"
    # A section's own fields are what a person sees.
    depth = 1 if path.is_content and key[1:2] == ["data"] and len(labels) > 1 else 0
    is_whole = len(labels) == depth + 1 and difference["kind"] != "item"
    return within_sentence(labels[depth]), difference["change"] if is_whole else "changed"


def _prices(topics: Iterable[str], low: int, high: int, noun: str = "prices") -> str:
    if {PRICES_UP, PRICES_DOWN} <= set(topics):
        return f"{noun} from {_percent(low)}% down to {_percent(high)}% up"
    direction = "up" if PRICES_UP in topics else "down"
    least, most = map(_percent, sorted((abs(low), abs(high))))
    return f"{noun} {direction} {most}%" if least == most else f"{noun} {direction} {least} to {most}%"


def _percent(tenths: int) -> str:
    if tenths == 0:
        return "under 0.1"
    return f"{abs(tenths) / 10:g}" if abs(tenths) < 10 else f"{(abs(tenths) + 5) // 10:,}"


def group_headline(gist: Gist, count: int, words: Vocabulary) -> str:
    """Says what these entries have in common. The gist's `low` and `high` are those of them all."""
    group = gist.group
    singular, plural = words.nouns(group.subject) if group.is_content else _NOUNS[group.subject]
    if group.rank == FOLLOWING:
        return f"{count:,} {singular} translations: the values that all languages share follow"
    languages = _in_languages(group.locales.split(","), words)
    if group.action == "created":
        return f"{count:,} new {plural}{languages}"
    if group.action == "deleted":
        return f"{count:,} {plural} deleted{languages}"
    phrases = []
    if {PRICES_UP, PRICES_DOWN} & set(group.topics):
        phrases.append(_prices(group.topics, gist.low, gist.high))
    if MANY in group.topics:
        phrases.append("several fields changed")
    elif keys := [topic[1:] for topic in group.topics if topic.startswith(".")]:
        slot = document_slot(DocPath(f"{words.locales[0]}/{group.subject or PAGES}", ""), words)
        phrases.append(
            f"{listed([within_sentence(slot.member(key, words).label or key) for key in keys])} changed"
        )
    if not phrases:
        return f"{count:,} {plural} changed{languages}"
    return f"{count:,} {plural}{languages}: {', '.join(phrases)}"


def summary_of(lines: Sequence[tuple[str, int]], more: int = 0) -> str:
    """One sentence, from each line's headline and count. `more` counts what comes after those lines."""
    largest = sorted(lines, key=lambda line: -line[1])
    parts = [headline for headline, _ in largest[:_PHRASES]]
    if rest := more + sum(count for _, count in largest[_PHRASES:]):
        parts.append(f"and {rest:,} more {'change' if rest == 1 else 'changes'}")
    return f"{'; '.join(parts)}." if parts else "Nothing differs."
