"""Answers a question about entries by looking at every one of them, with no index."""

from collections import Counter
from typing import NamedTuple

from storewright.content.documents.paths import DocPath
from storewright.content.documents.spelling import composed, same_text
from storewright.content.fields.listing import MAX_FACET_VALUES
from storewright.content.fields.places import place_of
from storewright.content.fields.search import BREAK, Search, searched_texts, spaced_words
from storewright.content.fields.selection import Condition, sort_key
from storewright.content.routing.addresses import slug_of


class Scanned(NamedTuple):
    ids: list
    facets: dict


def scanned(folder, rows, question, zone, updated=None):
    """All that match among `rows`, which are values by id, in order."""
    selection = question.selection.in_zone(zone)
    filtered = {name: values | {"slug": slug_of(name, values)} for name, values in rows.items()}
    ids = [
        name
        for name in sorted(rows)
        if selection.matches(filtered[name]) and not same_text(name, question.without)
    ]
    if question.search is not None:
        ranks = {name: rank_of(DocPath(folder, name), rows[name], question.search) for name in ids}
        ids = [name for name in ids if ranks[name]]
        if not selection.order:
            ids.sort(key=ranks.get)
    if selection.order:
        places = {name: place_of(filtered[name].get(selection.order), zone) for name in ids}
        if selection.order == "@updated":
            places = {name: place_of((updated or {}).get(name), zone) for name in ids}
        placed = sorted(filter(places.get, ids), key=lambda name: (places[name], name))
        ids = [*placed[:: -1 if selection.descending else 1], *(name for name in ids if not places[name])]
    return Scanned(ids, {key: _counts([filtered[name] for name in ids], key) for key in question.facets})


def rank_of(path, values, query):
    """Lower is better; None if the document does not match."""
    search = Search(query)
    if values.get("slug") == path.id:
        values = values | {"slug": None}
    title, body = (f" {' '.join(spaced_words(text).split())} " for text in searched_texts(path, values))
    terms = [f" {term.words}{'' if term.is_prefix else ' '}" for term in search.terms]
    if not terms or not all(term in title or term in body for term in terms):
        return None
    phrase = f" {search.phrase.removesuffix(BREAK).strip()} "
    merits = (
        title.strip() == search.phrase,
        phrase in title,
        all(term in title for term in terms),
        any(term in title for term in terms),
        phrase in title or phrase in body,
    )
    return [not merit for merit in merits]


def _counts(rows, key):
    counts = Counter()
    for values in rows:
        found = [each for each in Condition(key, "in", []).found_in(values) if sort_key(each)]
        counts.update({(sort_key(each), composed(each) if isinstance(each, str) else each) for each in found})
    ordered = sorted(counts, key=lambda each: (-counts[each], each))
    return [{"value": each[1], "count": counts[each]} for each in ordered[:MAX_FACET_VALUES]]
