"""A search as FTS5 queries. Its words hold only letters, digits and marks, and are quoted, so none is syntax.

A document's rank follows from its own words alone. One that weighed words by how many others have them would
move while people write, and a cursor would skip or repeat results.
"""

from storewright.content.fields.search import BREAK, Search, Term
from storewright.core.catalogue.entry_index import TITLE_END
from storewright.core.catalogue.folders import Folder


def found_by(folder: Folder, search: Search, *, is_public: bool) -> int:
    return folder.with_words(_within(_joined(search, "AND"), is_public)) if search.terms else 0


def merits_of(folder: Folder, search: Search, *, is_public: bool) -> list[int]:
    """The entries that have each merit, from the weightiest."""
    phrase = '"' + search.phrase.removesuffix(BREAK) + '"'
    in_title = folder.with_words(f"title: ({_joined(search, 'OR')})")
    whole = folder.with_words(_within(phrase, is_public))
    if not in_title:
        return [0, 0, 0, 0, whole]
    return [
        folder.with_words(f'title: ^"{search.phrase} {TITLE_END}"'),
        folder.with_words(f"title: {phrase}"),
        folder.with_words(f"title: ({_joined(search, 'AND')})"),
        in_title,
        whole,
    ]


def _within(expression: str, is_public: bool) -> str:
    return f"{{title body}}: ({expression})" if is_public else expression


def _joined(search: Search, operator: str) -> str:
    return f" {operator} ".join(map(_quoted, search.terms))


def _quoted(term: Term) -> str:
    return f'"{term.words}"*' if term.is_prefix else f'"{term.words}"'
