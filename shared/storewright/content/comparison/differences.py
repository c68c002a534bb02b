"""Every difference between two versions of a document. Together they say all that is needed to rebuild it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from storewright.content.comparison.labels import UNKNOWN, Slot, document_slot, placement_slot
from storewright.content.comparison.lists import matching
from storewright.content.comparison.records import Change, Difference, Shown, TextKind
from storewright.content.comparison.texts import passages
from storewright.content.comparison.values import is_stored_file, name_of, shown
from storewright.content.comparison.vocabulary import Vocabulary
from storewright.content.documents.keys import MISSING
from storewright.content.documents.paths import DocPath
from storewright.content.fields.typed import is_placement, is_rich_text
from storewright.content.templates.nodes.identity import without_node_ids
from storewright.frozen import frozen
from storewright.jsontext import Json, as_text, same

# The key under which a text file's record is given its text, to be compared as code.
FILE_TEXT = "text"
_PROSE = ("", "text", "textarea")
_WHOLE_VALUE_CHARACTERS = 300
_RICH_TEXT = Slot(members={"value": Slot("", "richText")})
_ALT = Slot("Description")


@frozen
class _Place:
    slot: Slot
    labels: tuple[str, ...] = ()
    # None inside what is only explained.
    key: tuple[str | int, ...] | None = ()

    def into(self, step: str | int, slot: Slot, label: str | None) -> "_Place":
        labels = (*self.labels, label) if label else self.labels
        return _Place(slot, labels, None if self.key is None else (*self.key, step))

    def difference(self, change: Change) -> Difference:
        found = Difference(labels=list(self.labels), change=change, kind="value")
        if self.key is not None:
            found["key"] = list(self.key)
        return found


def differences(
    path: DocPath, before: Json | None, after: Json | None, words: Vocabulary, *, whole: bool = False
) -> Iterator[Difference]:
    """They are found as they are asked for. With `whole`, a changed text comes with all that is unchanged."""
    comparer = _Comparer(words, whole)
    if path.folder == "files":
        return comparer.file(path, before, after)
    place = _Place(document_slot(path, words))
    return comparer.members(place, without_node_ids(before or {}), without_node_ids(after or {}))


def _change_of(old: Any, new: Any) -> Change:
    if old is MISSING:
        return "added"
    return "removed" if new is MISSING else "changed"


def _form_of(value: Any) -> str:
    """Values of one form are compared with each other. One of another form replaces it."""
    if isinstance(value, list):
        return "list"
    if not isinstance(value, dict):
        return "plain"
    if is_rich_text(value) and isinstance(value.get("value"), str):
        return "rich text"
    if is_placement(value) and len(value["id"]) < _WHOLE_VALUE_CHARACTERS:
        return f"element {value['id']}"
    return "file" if is_stored_file(value) else "object"


@frozen
class _Comparer:
    words: Vocabulary
    whole: bool

    def values(self, place: _Place, old: Any, new: Any) -> Iterator[Difference]:
        if same(old, new):
            return
        if old is MISSING:
            yield from self._added(place, new)
        elif new is MISSING:
            yield from self._removed(place, old)
        elif (form := _form_of(old)) != _form_of(new) or self._is_text(place, old) != self._is_text(
            place, new
        ):
            yield from self._replaced(place, old, new)
        elif form == "list":
            yield from self._items(place, old, new)
        elif form == "file":
            yield from self._stored_file(place, old, new)
        elif form != "plain":
            yield from self.members(self._inside(place, new), old, new)
        elif self._is_text(place, new):
            yield from self._text(place, old, new, "changed")
        else:
            yield self._value(place, old, new)

    def members(self, place: _Place, old: Json, new: Json) -> Iterator[Difference]:
        for key in new | old:
            before = old.get(key, MISSING)
            after = new.get(key, MISSING)
            if not same(before, after):
                slot = place.slot.member(key, self.words)
                inner = place.into(key, slot, slot.label)
                if place.slot.kind == "items" and (before is MISSING or after is MISSING):
                    yield self._item(replace(inner, labels=place.labels, key=None), before, after, slot.label)
                yield from self.values(inner, before, after)

    def _inside(self, place: _Place, value: Json) -> _Place:
        form = _form_of(value)
        if form == "rich text":
            return replace(place, slot=_RICH_TEXT)
        if form.startswith("element"):
            return replace(place, slot=placement_slot(value["id"], self.words))
        return place

    def _is_text(self, place: _Place, value: Any) -> bool:
        if not isinstance(value, str):
            return False
        return (
            place.slot.kind in (*_PROSE, "code", "richText", "icon") or len(value) > _WHOLE_VALUE_CHARACTERS
        )

    def _replaced(self, place: _Place, old: Any, new: Any) -> Iterator[Difference]:
        if old is not None:
            yield from self._removed(replace(place, key=None), old)
        yield from self._added(place, new)

    def _added(self, place: _Place, new: Any) -> Iterator[Difference]:
        """The first difference makes the value, or an empty one of its form. The others fill it."""
        form = _form_of(new)
        if new and self._is_text(place, new):
            yield from self._text(place, "", new, "added")
        elif not new or form in ("plain", "file"):
            yield self._value(place, MISSING, new)
            if form == "file" and new.get("alt"):
                yield from self._added(replace(place, key=None).into("alt", _ALT, _ALT.label), new["alt"])
        elif form == "list":
            found = self._items(place, [], new)
            yield from self._starting(place, [], found)
        else:
            start = {"type": new["type"]} if form == "rich text" else {}
            if form.startswith("element"):
                start = {"type": new["type"], "id": new["id"]}
                yield self._value(place, MISSING, start)
                yield from self.members(self._inside(place, new), start, new)
            else:
                yield from self._starting(place, start, self.members(self._inside(place, new), start, new))

    def _starting(self, place: _Place, start: Any, inside: Iterator[Difference]) -> Iterator[Difference]:
        """A new object or list has no line of its own, so its first difference says that it starts here."""
        pending = place.key is not None
        for found in inside:
            if pending and "key" in found:
                found["starts"] = [{"key": list(place.key or ()), "value": start}, *found.get("starts", [])]
                pending = False
            yield found

    def _removed(self, place: _Place, old: Any) -> Iterator[Difference]:
        """What it held is listed as it would be if it were added."""
        key = place.key
        for found in self._added(replace(place, key=None), old):
            found["change"] = "removed"
            if "after" in found:
                found["before"] = found.pop("after")
            for piece in found.get("pieces", ()):
                piece["change"] = "removed"
            if key is not None:
                found["key"] = list(key)
                key = None
                # With a key, a removed item would be one of a list that stays.
                if found["kind"] == "item":
                    found["kind"] = "value"
            yield found

    def _value(self, place: _Place, old: Any, new: Any) -> Difference:
        found = place.difference(_change_of(old, new))
        if old is not MISSING:
            found["before"] = shown(old, place.slot, self.words)
        if new is not MISSING:
            found["after"] = shown(new, place.slot, self.words)
            if place.key is not None:
                found["value"] = new
        if found["change"] == "changed" and found["before"]["text"] == found["after"]["text"]:
            # Such as two entries with one title, or one moment in two time zones.
            found["before"]["text"] += f" ({as_text(old['src'] if isinstance(old, dict) else old)})"
            found["after"]["text"] += f" ({as_text(new['src'] if isinstance(new, dict) else new)})"
        return found

    def _text(self, place: _Place, old: str, new: str, change: Change) -> Iterator[Difference]:
        kind: TextKind = "text"
        if place.slot.kind in ("code", "icon"):
            kind = "code"
        elif place.slot.kind == "richText":
            kind = "richText"
        for index, passage in enumerate(passages(old, new, kind, whole=self.whole)):
            found = place.difference(change)
            found["kind"] = kind
            found["pieces"] = passage.pieces
            if place.key is not None:
                found["offset"] = passage.offset
                if change == "added" and index == 0:
                    found["value"] = ""
            if kind == "code":
                found["line"] = passage.line
            if passage.is_folded_before:
                found["foldedBefore"] = True
            if passage.is_folded_after:
                found["foldedAfter"] = True
            yield found

    def _stored_file(self, place: _Place, old: Json, new: Json) -> Iterator[Difference]:
        if old["src"] == new["src"]:
            yield from self.members(replace(place, slot=Slot(members={"alt": _ALT})), old, new)
            return
        yield self._value(place, old, new)
        described = replace(place, key=None).into("alt", _ALT, _ALT.label)
        yield from self.values(described, old.get("alt", MISSING), new.get("alt", MISSING))

    def _items(self, place: _Place, old: list[Any], new: list[Any]) -> Iterator[Difference]:
        """First what is removed, moved and added; then what differs inside the items."""
        slot = place.slot.each or UNKNOWN
        former, moved = matching(old, new)
        kept = set(former.values())

        def inside(index: int, item: Any) -> _Place:
            name = name_of(item, slot, self.words) if isinstance(item, dict) else None
            return place.into(index, slot, name or f"Item {index + 1}")

        for index, item in enumerate(old):
            if index not in kept:
                found = self._item(place, item, MISSING, None, index)
                if place.key is not None:
                    found["formerPlace"] = index
                yield found
                if not self._is_said_whole(item):
                    yield from self._removed(replace(inside(index, item), key=None), item)
        for index, item in enumerate(new):
            at = place.into(index, slot, None)
            if index not in former:
                found = self._item(replace(at, slot=place.slot), MISSING, item, None, index)
                if place.key is not None:
                    found["value"] = item if self._is_said_whole(item) else None
                yield found
                if not self._is_said_whole(item):
                    yield from self._added(inside(index, item), item)
                continue
            if index in moved:
                found = inside(index, item).difference("moved")
                found["kind"] = "item"
                found["labels"] = [*place.labels, name_of(item, slot, self.words) or "An item"]
                found["before"] = Shown(text=f"Position {former[index] + 1}")
                found["after"] = Shown(text=f"Position {index + 1}")
                found["formerPlace"] = former[index]
                yield found
            yield from self.values(inside(index, item), old[former[index]], item)

    def _is_said_whole(self, item: Any) -> bool:
        """Whether the item's name is all that there is to say of it."""
        if isinstance(item, str):
            return len(item) <= _WHOLE_VALUE_CHARACTERS
        if _form_of(item) == "file":
            return not item.get("alt")
        return not item or _form_of(item) == "plain"

    def _item(self, place: _Place, old: Any, new: Any, name: str | None, index: int = 0) -> Difference:
        """Says that an item of the list at `place` is added or removed."""
        item = new if old is MISSING else old
        slot = place.slot.each or UNKNOWN
        if name is None and (self._is_said_whole(item) or _form_of(item) == "file"):
            said = shown(item, slot, self.words)
        else:
            said = Shown(text=name or name_of(item, slot, self.words) or f"Item {index + 1}")
        found = place.difference(_change_of(old, new))
        found["kind"] = "item"
        if old is MISSING:
            found["after"] = said
        else:
            found["before"] = said
        return found

    def file(self, path: DocPath, before: Json | None, after: Json | None) -> Iterator[Difference]:
        """A file's record is technical. A person is told of its bytes, and of who may see them."""
        old = dict(before or {})
        new = dict(after or {})
        old_text = old.pop(FILE_TEXT, "")
        new_text = new.pop(FILE_TEXT, "")
        if same(old, new):
            return
        found = _Place(UNKNOWN, ("File",)).difference(_change_of(old or MISSING, new or MISSING))
        if old:
            found["before"] = _file_shown(path, old)
        if new:
            found["after"] = _file_shown(path, new)
            found["value"] = new
        if old and new and old.get("md5") != new.get("md5"):
            found["after"]["text"] += ", with other contents"
            # Its address now serves the new picture.
            found["before"].pop("image", None)
        yield found
        if old_text != new_text:
            contents = _Place(Slot(kind="code"), ("Contents",), None)
            yield from self._text(contents, old_text, new_text, found["change"])


def _file_shown(path: DocPath, record: Json) -> Shown:
    size = record.get("size", 0)
    facts = [f"{size:,} bytes" if size < 1000 else f"{size / 1000:,.0f} KB"]
    facts.append("private" if record.get("private") else "public")
    if alt := (record.get("image") or {}).get("alt"):
        facts.append(f"described as “{alt}”")
    found = Shown(text=", ".join(facts))
    if record.get("contentType", "").startswith("image/") and not record.get("private"):
        found["image"] = f"/files/{path.id}"
    return found
