"""Tools' argument schemas, in the subset of JSON Schema that every provider and MCP client accepts.

They are read off the annotations. Pydantic's own generator must first build each model's validator, which
for all tools takes a quarter of a cold start.
"""

import inspect
from collections.abc import Iterable
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel, WithJsonSchema
from pydantic.fields import FieldInfo

from storewright.content.documents.limits import JsonParser
from storewright.errors import ApiError
from storewright.jsontext import Json

_TYPES = {dict: "object", list: "array", str: "string", int: "integer", float: "number", bool: "boolean"}
_CONTAINERS = ("object", "array")
# In one list of arguments. Each is decoded and validated by itself.
_MAX_OBJECTS = 10_000
_NUMBER_BOUNDS = {"ge": "minimum", "le": "maximum"}
_BOUNDS = {
    "integer": _NUMBER_BOUNDS,
    "number": _NUMBER_BOUNDS,
    "array": {"min_length": "minItems", "max_length": "maxItems"},
}


def portable_schema(model: type[BaseModel]) -> Json:
    """The model's schema. Raises TypeError if it would need a `$ref`, a union or an untyped node."""
    return _object(model, model.__name__, ())


def _object(model: type[BaseModel], where: str, inside: tuple[type, ...]) -> Json:
    if model in inside:
        raise TypeError(f"{where} is recursive")
    fields = {field.alias or name: field for name, field in model.model_fields.items() if not field.exclude}
    properties = {
        name: _node(field.annotation, [field], f"{where}.{name}", (*inside, model))
        for name, field in fields.items()
    }
    required = [name for name, field in fields.items() if field.is_required()]
    schema: Json = {"type": "object", "properties": properties}
    if required:
        schema["required"] = required
    return schema


def _node(annotation: Any, notes: list[Any], where: str, inside: tuple[type, ...]) -> Json:
    """The annotation's schema. `notes` are the fields and constraints around it, the outermost last."""
    kind = get_origin(annotation) or annotation
    members = get_args(annotation)
    if kind is Annotated:
        return _node(members[0], [*members[1:], *notes], where, inside)
    if kind in (Union, UnionType):
        only, *others = (member for member in members if member is not NoneType)
        if others:
            raise TypeError(f"{where} is a union")
        return _node(only, notes, where, inside)
    notes = [each for note in notes for each in (*getattr(note, "metadata", ()), note)]
    if given := [note.json_schema for note in notes if isinstance(note, WithJsonSchema)]:
        node = dict(given[-1] or {})
    elif kind is Literal and len({type(member) for member in members}) == 1:
        node = {"type": _TYPES[type(members[0])], "enum": list(members)}
    elif inspect.isclass(kind) and issubclass(kind, BaseModel):
        node = _object(kind, where, inside)
    elif kind is list:
        node = {"type": "array", "items": _node(members[0] if members else Any, [], f"{where}[]", inside)}
    elif kind in _TYPES:
        node = {"type": _TYPES[kind]}
    else:
        raise TypeError(f"{where} has no single type")
    return node | _noted(notes, _BOUNDS.get(node["type"], {}))


def _noted(notes: Iterable[Any], bounds: dict[str, str]) -> Json:
    said: Json = {}
    for note in notes:
        said |= {keyword: getattr(note, name) for name, keyword in bounds.items() if hasattr(note, name)}
        if isinstance(note, FieldInfo):
            if note.description:
                said["description"] = note.description
            if isinstance(note.json_schema_extra, dict):
                said |= note.json_schema_extra
    return said


def decode_json_text(value: Any, schema: Json, parser: JsonParser, where: str = "arguments") -> Any:
    """Decodes what a model sent as JSON text, but only where an object or an array is declared."""
    if isinstance(value, str) and schema["type"] in _CONTAINERS:
        try:
            value = parser.parse(value)
        except ValueError as error:
            raise ApiError(
                "invalid",
                f'"{where}" must be a JSON {schema["type"]}, and is text that does not parse: {error}.',
            ) from None
    if isinstance(value, list) and "items" in schema and schema["items"]["type"] in _CONTAINERS:
        if len(value) > _MAX_OBJECTS:
            raise ApiError("too_large", f'"{where}" lists at most {_MAX_OBJECTS:,} items.')
        items = schema["items"]
        return [decode_json_text(item, items, parser, f"{where}.{n}") for n, item in enumerate(value)]
    if isinstance(value, dict) and (declared := schema.get("properties")):
        prefix = "" if where == "arguments" else f"{where}."
        return value | {
            name: decode_json_text(value[name], member, parser, prefix + name)
            for name, member in declared.items()
            if name in value
        }
    return value
