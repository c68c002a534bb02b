"""A change's title. Only its maker's own words are stored, so the rest follows growth and purges."""

import asyncio
from collections import Counter
from dataclasses import replace

from storewright.content.comparison.gists import action_of
from storewright.content.comparison.headlines import Versions, nouns_of, title_in, title_of
from storewright.content.comparison.vocabulary import Vocabulary, in_words, language, listed
from storewright.content.documents.paths import LAYOUT, REGISTRY, DocPath
from storewright.core.gist_fields import GIST, SPOKEN_FOR
from storewright.core.history.samples import Sample
from storewright.core.journal.reading import spans_of
from storewright.core.journal.records import change_shelf, header_in, revisions_of
from storewright.core.space import View
from storewright.frozen import frozen
from storewright.storage.records import Position, Query, Record

_VERBS = {"created": "Added", "updated": "Edited", "deleted": "Deleted"}
_NAMED = 2
_MAX_FOLDERS = 30
_MAX_QUOTED = 3
_MAX_JOINED = 50
_MAX_UNDOS = 200


@frozen
class Titles:
    """For one request. The working copy gives the names of collections and languages."""

    demo: View

    async def of(self, change: Sample, depth: int = 0) -> str:
        header = change.header
        if title := header.get("title"):
            quoted = await self._header(header["quotes"]) if "quotes" in header else None
            return f"{title} {await self._quoted(quoted, depth)}" if "quotes" in header else title
        if "undoes" in header:
            return await self._of_undo(header["undoes"], depth)
        words = Vocabulary(await self.demo.locales(), await self.demo.values(REGISTRY))
        verb, things = await (self._few(change, words) if change.is_complete else _many(change, words))
        return f"{'Published' if change.is_publish else verb} {things}"

    async def _header(self, change_id: str) -> Record | None:
        return await self.demo.record(change_shelf(self.demo.space.store_id).key(change_id))

    async def _quoted(self, record: Record | None, depth: int) -> str:
        if record is None or depth >= _MAX_QUOTED:
            return "an earlier change"
        return f"“{await self.of(await Sample.of(self.demo, record), depth + 1)}”"

    async def _of_undo(self, undone_id: str, depth: int) -> str:
        record = await self._header(undone_id)
        undos = 1
        while record and "undoes" in record.data and not record.data.get("title") and undos < _MAX_UNDOS:
            record = await self._header(header_in(record)["undoes"])
            undos += 1
        return f"{'Undid' if undos % 2 else 'Redid'} {await self._quoted(record, depth)}"

    async def _few(self, change: Sample, words: Vocabulary) -> tuple[str, str]:
        found = await asyncio.gather(
            *(spans_of(change.view, path, change.numbers(path)) for path in change.revisions)
        )
        entries: dict[str, list[Versions]] = {}
        purged = set()
        for path, spans in zip(change.revisions, found, strict=True):
            if spans:
                entries.setdefault(path.family, []).append(Versions(path, spans[0].before, spans[-1].after))
                if spans[-1].is_purged:
                    purged.add(path.family)
        for documents in entries.values():
            documents.sort(key=lambda each: each.path.locale != words.locales[0])
        # An image's variants and an old address's retirement only come with something else.
        own = [each for each in entries.values() if not _is_incidental(each[0])] or list(entries.values())
        own.sort(key=lambda documents: not documents[0].path.is_content)
        if not own:
            return "Changed", "nothing"
        verbs = {"Changed" if each[0].path.family in purged else _verb(each[0], words) for each in own}
        verb = verbs.pop() if len(verbs) == 1 else "Changed"
        kinds = Counter(_kind(documents[0].path) for documents in own)
        if len(own) > _NAMED and len(kinds) == 1:
            return verb, _counted(own[0][0].path, len(own), words)
        names = [
            f"a purged {nouns_of(each[0].path, words)[0]}"
            if each[0].path.family in purged
            else await self._name(each, words)
            for each in own[:_NAMED]
        ]
        return verb, listed([*names, f"{len(own) - _NAMED} more"] if len(own) > _NAMED else names)

    async def _name(self, documents: list[Versions], words: Vocabulary) -> str:
        first = documents[0]
        path = first.path
        if path.folder in ("schemas", "templates/web") and path.id.startswith("general/"):
            collection, _, entry_id = path.id.removeprefix("general/").partition("/")
            entry = await self.demo.stored(DocPath(f"{words.locales[0]}/{collection}", entry_id))
            words = replace(words, titles={(collection, entry_id): title_in(entry) or in_words(entry_id)})
        title = title_of(first, words)
        if not path.is_content:
            is_plain = path.folder in ("store", "setup", "files") or path.id == LAYOUT
            return title if is_plain else f"{title} ({nouns_of(path, words)[0]})"
        if path.locale == words.locales[0]:
            return title
        original = title_in(await self.demo.stored(path.in_locale(words.locales[0])))
        return f"{original or title} ({listed([language(each.path.locale) for each in documents])})"


def _is_incidental(versions: Versions) -> bool:
    path = versions.path
    is_variant = path.folder == "files" and "variantOf" in (versions.after or versions.before or {})
    return is_variant or path.folder == "slugs"


def _verb(versions: Versions, words: Vocabulary) -> str:
    path = versions.path
    action = action_of(versions.before, versions.after)
    if path.folder == "setup":
        return "Edited"
    if action == "created" and path.folder == "files":
        return "Uploaded"
    if action == "created" and path.is_content and path.locale != words.locales[0]:
        return "Translated"
    return _VERBS[action]


def _kind(path: DocPath) -> str:
    return f"entries/{path.collection}" if path.is_content else path.folder


def _counted(example: DocPath, count: int, words: Vocabulary) -> str:
    return f"{count:,} {nouns_of(example, words)[count != 1]}"


async def _many(change: Sample, words: Vocabulary) -> tuple[str, str]:
    """Counts each folder's documents in the index, and reads only one of each."""
    documents = change.view.documents
    revisions = replace(revisions_of(change.view.space, change.id), limit=1)
    spoken_for = f"{change.id}\t{SPOKEN_FOR}"
    repeats = Query(revisions.shelf, GIST, spoken_for, spoken_for)

    async def distinct(after: str | None) -> int:
        every, repeated = await asyncio.gather(
            documents.count(replace(revisions, after=Position(change.id, after) if after else None)),
            documents.count(replace(repeats, after=Position(spoken_for, after) if after else None)),
        )
        return every - repeated

    path: DocPath | None = next(iter(change.revisions))
    left = await distinct(None)
    folders: dict[str, list[tuple[int, DocPath]]] = {}
    for _ in range(_MAX_FOLDERS):
        if path is None:
            break
        # "0" is the character after "/".
        end = f"{path.folder}0"
        following = await documents.query(replace(revisions, after=Position(change.id, end)))
        rest = await distinct(end) if following else 0
        folders.setdefault(_kind(path), []).append((left - rest, path))
        left = rest
        path = DocPath.stored(following[0].data["path"]) if following else None
    kinds = [(await _entries_in(change, counts), counts[0][1]) for counts in folders.values()]
    largest = sorted(kinds, key=lambda kind: (not kind[1].is_content, -kind[0]))
    # Format 1 does not say which revisions are of a document that the change had written before.
    is_exact = all("gist" in own[0] for own in change.revisions.values())
    parts = []
    for count, example in largest[:_NAMED]:
        counted = _counted(example, count, words)
        is_least = is_exact and _are_too_many_to_join(folders[_kind(example)])
        parts.append(f"at least {counted}" if is_least else counted)
    if path or len(largest) > _NAMED:
        parts.append("more")
    return "Changed", listed(parts) if is_exact else f"up to {listed(parts)}"


def _are_too_many_to_join(counts: list[tuple[int, DocPath]]) -> bool:
    return len(counts) > 1 and sum(count for count, _ in counts) > _MAX_JOINED


async def _entries_in(change: Sample, counts: list[tuple[int, DocPath]]) -> int:
    """An entry counts once, however many languages it has. Of many, the fullest language stands for all."""
    fullest = max(count for count, _ in counts)
    if len(counts) == 1 or _are_too_many_to_join(counts):
        return fullest
    families = set()
    for count, example in counts:
        after = Position(change.id, f"{example.folder}/")
        query = replace(revisions_of(change.view.space, change.id), after=after, limit=count)
        records = await change.view.documents.query(query)
        families |= {DocPath.stored(record.data["path"]).family for record in records}
    return max(fullest, len(families))
