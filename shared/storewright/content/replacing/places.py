"""Every text in a document, with its runs. Here is decided which values are words."""

import re
from collections.abc import Callable, Container, Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

from storewright.content.documents.paths import DocPath
from storewright.content.fields.declarations import ORIGIN, item_field, with_built_ins
from storewright.content.fields.kinds import kind_of
from storewright.content.fields.records import FieldDeclaration, ValueDeclaration
from storewright.content.fields.typed import Elements, is_placement, is_rich_text
from storewright.content.replacing.markup import json_runs, markup_runs
from storewright.content.replacing.names import reason_for, structured_reason
from storewright.content.replacing.reasons import Reason
from storewright.content.replacing.runs import Run, around
from storewright.content.templates.nodes.identity import NODES
from storewright.frozen import frozen
from storewright.jsontext import Json

# The keys and indexes that lead to a value. A key may have dots, as a translation's can.
Steps = tuple[str | int, ...]
Runs = Callable[[str], Iterable[Run]]

_PLACEHOLDER = re.compile(r"\{\w+\}")
_TYPED_TAG = re.compile(r"</?[a-z][a-z0-9-]*+(?:\s(?=[^<>=]*+=)[^<>]*+)?>")
_MARKDOWN_CODE = re.compile(r"```.*?(?:```|\Z)|`[^`\n]*+`|</?[a-z][^<>]*+>", re.DOTALL)
_LABELS = ("label", "labels", "hint", "help", "description", "placeholder")
_FORM_WORDS = ("label", "hint", "submit", "success")
_WEB_SETTINGS: dict[str, Reason] = {
    "favicon": "file",
    "notify": "address",
    "sitemap": "setting",
    "codeAssets": "setting",
    "timeZone": "setting",
}


class Place(NamedTuple):
    steps: Steps
    text: str
    runs: Runs


def left_for(reason: Reason) -> Runs:
    return lambda text: [Run(0, len(text), reason)]


_WORDS: Runs = partial(around, pattern=_TYPED_TAG, reason="markup")
_TRANSLATION: Runs = partial(around, pattern=_PLACEHOLDER, reason="binding")
_KEY = left_for("key")


def _plain(reason: Reason | None) -> Runs:
    return left_for(reason) if reason else _WORDS


def file_runs(content_type: str) -> Runs:
    if content_type in ("text/html", "text/xml") or content_type.endswith(("/xml", "+xml")):
        return markup_runs
    if content_type.endswith(("/json", "+json")):
        return lambda text: json_runs(text, 0, len(text))
    if content_type in ("text/csv", "text/tab-separated-values"):
        return lambda text: [Run(0, len(text), None, "cell")]
    if content_type == "text/markdown":
        return partial(around, pattern=_MARKDOWN_CODE, reason="code")
    return _WORDS if content_type in ("text/plain", "text/vtt") else left_for("code")


@frozen
class Places:
    """Knows what a store declares."""

    elements: Elements
    # A variant's option that is one of these is looked up in the translations, and not shown itself.
    translation_keys: Container[str] = ()

    def of(self, path: DocPath, values: Json, fields: list[FieldDeclaration]) -> Iterator[Place]:
        """`fields` are an entry's. A file has only its name here: its text is in a blob."""
        if path.folder != "store":
            yield Place(("@id",), path.id, left_for("file" if path.folder == "files" else "id"))
        if path.folder == "files":
            yield from _each(
                values.get("image", {}).get("alt"), ("image", "alt"), lambda steps: left_for("uploaded")
            )
            return
        declared = {field["key"]: field for field in with_built_ins(fields)}
        for key, value in values.items():
            if key == NODES:
                continue
            if path.is_content:
                yield Place((key,), key, _KEY)
                yield from self._in_entry(key, value, declared.get(key))
            else:
                yield from self._in_structure(path, key, values)

    def _in_entry(self, key: str, value: Any, field: ValueDeclaration | None) -> Iterator[Place]:
        if key == ORIGIN:
            return _each(value, (key,), lambda steps: left_for("id"))
        return self._typed(value, (key,), field)

    def _in_structure(self, path: DocPath, key: str, values: Json) -> Iterator[Place]:
        value = values[key]
        runs = _plain("setting")
        match path.folder, path.id, key:
            case "setup", "translations", _:
                runs = _TRANSLATION
            case "setup", "web", "headTags":
                runs = _head_runs(value)
            case "setup", "web", _:
                if key not in _WEB_SETTINGS:
                    return self._typed(value, (key,), None)
                runs = left_for(_WEB_SETTINGS[key])
            case ("setup", "data", _) | (_, _, "fields"):
                return _each(value, (key,), partial(_in_declarations, path))
            case ("services", _, _) | (_, _, "css" | "js"):
                runs = left_for("code")
            case "redirects" | "slugs", _, _:
                runs = left_for("address")
            case _, _, "name" | "label":
                runs = _WORDS
            case ("templates/web" | "elements", _, "html") | ("templates/store", _, "data" | "subject"):
                runs = partial(markup_runs, elements=self.elements, has_tags=key != "subject")
            case _, _, "sample":
                return self._typed(value, (key,), {"kind": "object", "fields": values.get("fields")})
        return _each(value, (key,), lambda steps: runs)

    def _typed(self, value: Any, steps: Steps, field: ValueDeclaration | None) -> Iterator[Place]:
        kind = kind_of(field)
        if isinstance(value, str):
            yield Place(steps, value, self._runs_of(value, steps, field))
        elif kind.is_structured_data or (isinstance(value, dict) and "@type" in value):
            yield from _each(value, steps, lambda inner: _plain(structured_reason(_name(inner))))
        elif isinstance(value, list):
            item = item_field(field) if field and field["kind"] == "list" else field
            for index, member in enumerate(value):
                yield from self._typed(member, (*steps, index), item)
        elif not isinstance(value, dict):
            return
        elif is_rich_text(value):
            yield from _each(value.get("value"), (*steps, "value"), lambda inner: markup_runs)
        elif is_placement(value):
            yield Place((*steps, "id"), value["id"], left_for("id"))
            data: ValueDeclaration = {"kind": "object", "fields": self.elements.get(value["id"])}
            yield from self._typed(value.get("data"), (*steps, "data"), data)
        elif field and field["kind"] == "form":
            yield from _each(value, steps, _in_form)
        else:
            members = (field.get("fields") if field else None) or kind.members
            declared = {each["key"]: each for each in members}
            for key, member in value.items():
                yield Place((*steps, key), key, _KEY)
                yield from self._typed(member, (*steps, key), declared.get(key))

    def _runs_of(self, text: str, steps: Steps, field: ValueDeclaration | None) -> Runs:
        kind = kind_of(field)
        if kind.is_markup:
            return markup_runs if "<" in text else left_for("choice")
        if steps == ("seo", "category") or ("options" in steps[:-1] and text in self.translation_keys):
            return left_for("choice")
        if field and field.get("literal") and _TYPED_TAG.search(text):
            return left_for("code")
        return _plain(reason_for(_name(steps), field))


def _head_runs(tags: object) -> Runs:
    """The pieces of a list are joined on the page, so one may be the middle of a script."""
    is_split = isinstance(tags, list) and any(
        len(re.findall(r"(?i)<(?:script|style)\b", piece))
        != len(re.findall(r"(?i)</(?:script|style)\b", piece))
        or piece.count("<") != piece.count(">")
        for piece in map(str, tags)
    )
    return left_for("code") if is_split else markup_runs


def _name(steps: Steps) -> str:
    """The nearest key: a list's items go by the list's."""
    return next(step for step in reversed(steps) if isinstance(step, str))


def _in_declarations(path: DocPath, steps: Steps) -> Runs:
    name = _name(steps)
    if (
        name in _LABELS
        or steps[-2:-1] in (("labels",), ("descriptions",))
        or (path.folder, name) == ("setup", "name")
    ):
        return _WORDS
    if name == "route" or "segments" in steps:
        return left_for("address")
    return left_for("choice" if name == "options" else "id")


def _in_form(steps: Steps) -> Runs:
    name = _name(steps)
    return _WORDS if name in _FORM_WORDS else left_for("choice" if name == "options" else "id")


def _each(value: Any, steps: Steps, runs_at: Callable[[Steps], Runs]) -> Iterator[Place]:
    """Every text and key inside a value that no field declares."""
    if isinstance(value, str):
        yield Place(steps, value, runs_at(steps))
    elif isinstance(value, list):
        for index, member in enumerate(value):
            yield from _each(member, (*steps, index), runs_at)
    elif isinstance(value, dict):
        for key, member in value.items():
            yield Place((*steps, key), key, _KEY)
            yield from _each(member, (*steps, key), runs_at)
