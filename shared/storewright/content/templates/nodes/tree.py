"""Edits a source by its elements. Each edit is one splice, so no other byte changes."""

import re
from collections.abc import Sequence
from html import escape

from storewright.content.templates.nodes.identity import KeptNodes, recovered_ids, to_keep, with_fresh_ids
from storewright.content.templates.nodes.parsing import Attribute, Element, Parsed
from storewright.errors import ApiError

ROOT = "root"
_NAME = re.compile(r"[a-zA-Z][\w:.-]{0,60}", re.ASCII)


class Tree:
    """A source that is edited by its elements. Each is named by its key: `ROOT`, or its id in hex."""

    def __init__(self, source: str, kept: object = None, *, is_template: bool = True) -> None:
        self.is_template = is_template
        self.parsed = Parsed(source, is_template=is_template)
        self._identify(recovered_ids(self.parsed, kept))
        labels = kept.get("labels") if isinstance(kept, dict) else None
        self.labels: dict[str, str] = dict(labels) if isinstance(labels, dict) else {}

    @property
    def source(self) -> str:
        return self.parsed.source

    @property
    def kept(self) -> KeptNodes:
        keys = set(map(self.key_of, self._ids))
        return {
            "list": to_keep(self.parsed, self._ids),
            "labels": {k: v for k, v in self.labels.items() if k in keys},
        }

    def key_of(self, element: Element) -> str:
        return ROOT if element.parent is None else f"{self._ids[element]:x}"

    def find(self, key: str) -> Element:
        if key in self._by_key:
            return self._by_key[key]
        raise ApiError(
            "not_found", f'There is no node "{key[:40]}" here. Read the document again for its uids.'
        )

    def annotated(self, prefix: str, key: str = ROOT) -> str:
        """The element's source, with a `uid` on it and on each one inside it."""
        top = self.find(key)
        pieces: list[str] = []
        position = top.start
        for element in (each for each in self._ids if top.start <= each.start < top.end):
            cut = element.start + 1 + len(element.tag)
            own = self.key_of(element)
            label = f' uid-label="{escape(str(self.labels[own]))}"' if own in self.labels else ""
            pieces.append(self.source[position:cut])
            pieces.append(f' uid="{prefix}{own}"{label}')
            position = cut
        return "".join(pieces) + self.source[position : top.end]

    def insert(self, parent_key: str, html: str, index: int | None = None) -> list[str]:
        """Inserts HTML outside any block that it can, so that it shows once. Returns the new top keys."""
        places = self._places(self._container(parent_key), index)
        at = min(reversed(places), key=lambda offset: len(self.parsed.region_at(offset)))
        return self._splice(at, at, html, parent_key)

    def replace_children(self, key: str, html: str) -> list[str]:
        element = self._container(key)
        return self._splice(element.inner_start, element.inner_end, html, key)

    def delete(self, key: str) -> None:
        element = self._movable(key)
        self._splice(element.start, element.end, "")

    def duplicate(self, key: str, count: int) -> list[str]:
        element = self._movable(key)
        assert element.parent
        copies = self.source[element.start : element.end] * count
        return self._splice(element.end, element.end, copies, self.key_of(element.parent))

    def move(self, key: str, parent_key: str, index: int) -> None:
        element = self._movable(key)
        if element.holds(self._container(parent_key)):
            raise ApiError("invalid", "A node cannot be moved into itself.")
        html = self.source[element.start : element.end]
        carried = [number for each, number in self._ids.items() if element.holds(each)]
        region = self.parsed.region_at(element.start)
        self._splice(element.start, element.end, "")
        # The blocks around it open before it, so taking it out has not moved them.
        places = [
            at for at in self._places(self.find(parent_key), index) if self.parsed.region_at(at) == region
        ]
        if not places:
            raise ApiError(
                "invalid",
                "This would move the node into or out of a {{#block}}, which changes when and how often it "
                "shows. Delete it and insert it afresh, or rewrite the parent with its markers.",
            )
        self._splice(places[-1], places[-1], html, parent_key, carried)

    def attribute(self, key: str, name: str) -> Attribute | None:
        return next((a for a in self.parsed.attributes_of(self._own(key)) if a.name == name.lower()), None)

    def set_attribute(self, key: str, name: str, source: str | None) -> None:
        """Sets an attribute to `source`, which goes between the quotes as it is. None removes it."""
        if not _NAME.fullmatch(name):
            raise ApiError("invalid", f'"{name[:60]}" is not an attribute\'s name.')
        element = self._own(key)
        old = self.attribute(key, name)
        written = "" if source is None else f' {name}="{source}"'
        if old and old.value and source is not None:
            self._splice(*old.value, source)
        elif old:
            self._splice(*old.span, written)
        else:
            closing = re.search(r"\s*/?>\Z", self.source[element.start : element.inner_start])
            at = element.start + (closing.start() if closing else 0)
            self._splice(at, at, written)

    def set_tag(self, key: str, tag: str) -> None:
        element = self._movable(key)
        if not _NAME.fullmatch(tag) or element.is_void or element.inner_end == element.end:
            raise ApiError("invalid", "Only an element that has an end tag can take another tag's name.")
        carried = [number for each, number in self._ids.items() if element.holds(each)]
        rest = self.source[element.start + 1 + len(element.tag) : element.inner_end]
        assert element.parent
        self._splice(
            element.start, element.end, f"<{tag}{rest}</{tag}>", self.key_of(element.parent), carried
        )

    def _identify(self, ids: dict[Element, int]) -> None:
        self._ids = ids
        # Backwards, so that a key which was kept twice names the first of its elements.
        self._by_key = {self.key_of(element): element for element in reversed([self.parsed.root, *ids])}

    def _own(self, key: str) -> Element:
        if key == ROOT:
            raise ApiError("invalid", "The root stands for the whole document. Name a node inside it.")
        return self.find(key)

    def _movable(self, key: str) -> Element:
        return self._whole(self._own(key))

    def _container(self, key: str) -> Element:
        if (element := self.find(key)).is_void:
            raise ApiError("invalid", f"<{element.tag}> cannot have children.")
        return self._whole(element)

    def _whole(self, element: Element) -> Element:
        if self.parsed.region_at(element.start) != self.parsed.region_at(element.inner_end):
            raise ApiError(
                "invalid",
                f"This <{element.tag}> opens and closes in different {{{{#blocks}}}}. Rewrite its parent.",
            )
        return element

    def _places(self, parent: Element, index: int | None) -> list[int]:
        """The offsets at which something would become the parent's child at this index."""
        children = parent.children
        index = len(children) if index is None else min(index, len(children))
        low = children[index - 1].end if index else parent.inner_start
        high = children[index].start if index < len(children) else parent.inner_end
        blocks = (marker for marker in self.parsed.markers if marker.kind in ("open", "else", "close"))
        between = [edge for marker in blocks for edge in (marker.start, marker.end) if low <= edge <= high]
        # The first child goes before any text; any other, straight before the child that it precedes.
        return [*between, high, low] if index == 0 and children else [low, *between, high]

    def _splice(
        self, start: int, end: int, text: str, parent_key: str | None = None, carried: Sequence[int] = ()
    ) -> list[str]:
        """Replaces a span, unless another element would move. Returns the keys of the new children."""
        old = self.parsed
        shift = len(text) - (end - start)
        new = Parsed(old.source[:start] + text + old.source[end:], is_template=self.is_template)
        at = {element.start: element for element in new.elements}
        # What each element that stays has become.
        twins: dict[Element, Element | None] = {old.root: new.root}
        for element in old.elements:
            if element.start < start:
                twins[element] = at.get(element.start)
            elif element.start >= end:
                twins[element] = at.get(element.start + shift)
        added = [element for element in new.elements if start <= element.start < start + len(text)]
        parent = twins[self.find(parent_key)] if parent_key else None
        has_moved_another = any(
            twin is None or twin.parent is not twins.get(each.parent)
            for each, twin in twins.items()
            if each.parent
        )
        is_in_parent = all(parent is not None and parent.holds(element) for element in added)
        if len(new.faults) > len(old.faults) or has_moved_another or not is_in_parent:
            raise ApiError(
                "invalid",
                "This HTML cannot stand there: it would close or swallow another element, "
                "as a <div> in a <p> does.",
            )
        known = {twin: self._ids[each] for each, twin in twins.items() if twin and each.parent}
        known |= dict(zip(added, carried, strict=False))
        self.parsed = new
        self._identify(with_fresh_ids(new, known, self._ids.values()))
        return [self.key_of(element) for element in added if element.parent is parent]
