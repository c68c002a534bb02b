"""The fields that a change of schema renames. A key leaves out the steps into lists: `variants.colour`."""

from collections.abc import Mapping, Sequence

from storewright.content.documents.keys import list_index
from storewright.content.fields.declarations import BUILT_IN_FIELDS, declarations, with_built_ins
from storewright.content.fields.records import FieldDeclaration, ValueDeclaration
from storewright.errors import ApiError
from storewright.frozen import frozen

FieldKey = tuple[str, ...]

_BUILT_IN = {field["key"] for field in BUILT_IN_FIELDS}


def field_key(dotted: str) -> FieldKey:
    return tuple(name for name in dotted.split(".") if name != "*")


def declared(fields: list[FieldDeclaration]) -> dict[FieldKey, ValueDeclaration]:
    """Every field at any depth. A list stands for its items."""
    return {field_key(key): each for key, each in declarations(fields) if not key.endswith("*")}


@frozen
class Renames:
    """They all happen at once, so two fields can swap their names."""

    # Each field's new name, by its old key.
    names: Mapping[FieldKey, str]

    @classmethod
    def checked(
        cls, given: Mapping[str, str], old: list[FieldDeclaration], new: list[FieldDeclaration]
    ) -> "Renames":
        targets = {field_key(source): field_key(target) for source, target in given.items()}
        if not all(key and all(key) for key in (*targets, *targets.values())):
            raise _refusal('write {"old": "new"}, or {"rows.old": "rows.new"} for a nested field')
        renames = cls({source: target[-1] for source, target in targets.items() if source[-1] != target[-1]})
        before = declared(with_built_ins(old))
        after = declared(with_built_ins(new))
        taken: set[FieldKey] = set()
        for source, target in targets.items():
            name = ".".join(source)
            result = renames.key_after(source)
            if target[:-1] not in ((), source[:-1], result[:-1]):
                raise _refusal(f'"{name}" cannot move into another object. Use runScript for that')
            if source not in renames.names:
                continue
            if source[0] in _BUILT_IN or result[0] in _BUILT_IN - {"title"}:
                raise _refusal(f'"{name}" to "{".".join(result)}" would rename a built-in field')
            if result not in after:
                raise _refusal(f'"{name}" would become "{".".join(result)}", which "fields" does not declare')
            # An undeclared key may still hold values, if its successor was added by an earlier change.
            if source not in before and result not in before:
                raise _refusal(f'the schema has no field "{name}"')
            if result in taken:
                raise _refusal(f'two fields would become "{".".join(result)}"')
            taken.add(result)
        return renames

    def key_after(self, key: FieldKey) -> FieldKey:
        return tuple(self.names.get(key[: place + 1], name) for place, name in enumerate(key))

    def followed(self, start: FieldKey, segments: Sequence[str]) -> tuple[list[str], FieldKey]:
        """The segments of a path from `start`, renamed; and the old key of the field that they lead to."""
        renamed = []
        for segment in segments:
            if list_index(segment) is None:
                start = (*start, segment)
                renamed.append(self.names.get(start, segment))
            else:
                renamed.append(segment)
        return renamed, start

    def dotted_after(self, dotted: str) -> str:
        return ".".join(self.followed((), dotted.split("."))[0])

    def reach_inside(self, key: FieldKey) -> bool:
        return any(len(source) > len(key) and source[: len(key)] == key for source in self.names)

    @property
    def old_names(self) -> set[str]:
        return {source[-1] for source in self.names}


def _refusal(problem: str) -> ApiError:
    return ApiError("invalid", f'Nothing was saved. In "renames", {problem}.')
