"""What an entry has once, whatever the language: its `general` fields and its category.

An image in a general field is shared too, except for its `alt`. No function here alters its arguments.
"""

from collections.abc import Iterator
from typing import Any

from storewright.content.documents.keys import MISSING, value_at
from storewright.content.fields.declarations import declarations, item_field
from storewright.content.fields.records import FieldDeclaration, ValueDeclaration
from storewright.jsontext import Json

_ROW_NAMES = ("key", "id", "sku")
# Where a value is. A list's item is at its name if it has one, else at its index.
_Place = tuple[str | int, ...]


def has_general(fields: list[FieldDeclaration]) -> bool:
    return any(field.get("general") or has_general(_members(field)) for field in fields)


def category_of(values: Json | None) -> Any:
    return value_at(values, ["seo", "category"])


def with_general(
    own: Json, source: Json, fields: list[FieldDeclaration], earlier: Json | None = None
) -> Json:
    """One locale's values, with what belongs to the entry taken from another's, `source`.

    `earlier` is what `source` was before the write that is being passed on, if there is such a write.
    """
    shared: Json = _with_fields(own, source, fields, earlier or {})
    category = category_of(source)
    # A category that only a translation has ever named is kept until someone removes it.
    if category is MISSING and category_of(earlier) is MISSING:
        return shared
    return _with_key(shared, "seo", _within(shared.get("seo", MISSING), "category", category))


def unshareable(fields: list[FieldDeclaration], prefix: str = "") -> Iterator[str]:
    """The general fields in lists whose rows have no name by which to match them between locales."""
    for field in fields:
        members = _members(field)
        key = prefix + field["key"]
        if field.get("general"):
            continue
        if field["kind"] == "list" and not any(each["key"] in _ROW_NAMES for each in members):
            inner = declarations([field], prefix)
            yield from (name for name, each in inner if each.get("general"))
        else:
            yield from unshareable(members, f"{key}.*." if field["kind"] == "list" else f"{key}.")


def alts_left_behind(before: Json, after: Json) -> bool:
    """Whether a picture was replaced, and its `alt` was not."""
    old = dict(_images(before))
    sources = {image["src"] for image in old.values()}
    return any(
        image["src"] not in sources and image.get("alt") and image["alt"] == old.get(place, {}).get("alt")
        for place, image in _images(after)
    )


def described_as(earlier: Json, values: Json) -> Json:
    """The values, with the `alt` that each of their pictures, or the one that it replaces, had `earlier`."""
    described: Json = _with_own_alts(earlier, values, MISSING)
    return described


def _members(field: ValueDeclaration) -> list[FieldDeclaration]:
    """The fields of an object, or of a list's objects."""
    inner = item_field(field) if field["kind"] == "list" else field
    return (inner.get("fields") or []) if inner and inner["kind"] == "object" else []


def _with_key(values: Json, key: str, value: Any) -> Json:
    """The values with this key set or, for `MISSING`, removed."""
    if value is MISSING:
        return {name: each for name, each in values.items() if name != key}
    return values | {key: value}


def _within(parent: Any, key: str, value: Any) -> Any:
    """The object with this key set. A parent that is no object becomes one only to hold a value."""
    if isinstance(parent, dict):
        return _with_key(parent, key, value)
    return parent if value is MISSING else {key: value}


def _with_fields(own: Any, source: Any, fields: list[FieldDeclaration], earlier: Any) -> Any:
    for field in fields:
        key = field["key"]
        ours = value_at(own, [key])
        theirs = value_at(source, [key])
        former = value_at(earlier, [key])
        if field.get("general"):
            own = _within(own, key, _with_own_alts(ours, theirs, former))
        elif has_general(members := _members(field)):
            share = _with_rows if field["kind"] == "list" else _with_fields
            own = _within(own, key, share(ours, theirs, members, former))
    return own


def _with_rows(own: Any, source: Any, fields: list[FieldDeclaration], earlier: Any) -> Any:
    """Shares general values between rows of one name, since each locale has its own rows and order."""
    if not isinstance(own, list):
        return own
    theirs = _by_name(source)
    former = _by_name(earlier)
    rows = []
    for row in own:
        name = _name_of(row)
        rows.append(_with_fields(row, theirs[name], fields, former.get(name)) if name in theirs else row)
    return rows


def _name_of(row: Any) -> str | None:
    names = (row.get(key) for key in _ROW_NAMES) if isinstance(row, dict) else ()
    return next((name for name in names if isinstance(name, str) and name), None)


def _by_name(rows: Any) -> dict[str | None, Json]:
    return {name: row for row in rows if (name := _name_of(row))} if isinstance(rows, list) else {}


def _is_image(value: Any) -> bool:
    return isinstance(value, dict) and isinstance(value.get("src"), str)


def _items(rows: list[Any]) -> Iterator[tuple[str | int, Any]]:
    return ((_name_of(row) or index, row) for index, row in enumerate(rows))


def _images(value: Any, place: _Place = ()) -> Iterator[tuple[_Place, Json]]:
    if _is_image(value):
        yield place, value
    elif isinstance(value, dict | list):
        for step, inner in value.items() if isinstance(value, dict) else _items(value):
            yield from _images(inner, (*place, step))


def _with_own_alts(own: Any, source: Any, earlier: Any) -> Any:
    """`source`, with each image described as `own` describes it. A new image brings its `alt` along."""
    ours = dict(_images(own))
    if not ours:
        return source
    former = dict(_images(earlier))
    by_source = {image["src"]: image for image in reversed(ours.values())}
    remaining = {image["src"] for _, image in _images(source)}

    def describer(place: _Place, image: Json) -> Json:
        here = ours.get(place)
        if here and here["src"] == image["src"]:
            return here
        if image["src"] in by_source:
            return by_source[image["src"]]
        if not here or here["src"] in remaining:
            return image
        # The picture was replaced. An alt that was never translated follows it.
        was = former.get(place)
        if was and here.get("alt") == was.get("alt"):
            return image
        # In a list, a picture that is described anew is another item, not a new file for the old one.
        is_same_item = all(isinstance(step, str) for step in place) or (
            was is not None and was.get("alt") == image.get("alt")
        )
        return here if is_same_item else image

    def described(value: Any, place: _Place) -> Any:
        if _is_image(value):
            return _with_key(value, "alt", describer(place, value).get("alt", MISSING))
        if isinstance(value, dict):
            return {key: described(inner, (*place, key)) for key, inner in value.items()}
        if isinstance(value, list):
            return [described(inner, (*place, step)) for step, inner in _items(value)]
        return value

    return described(source, ())
