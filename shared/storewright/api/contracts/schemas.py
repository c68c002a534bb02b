"""A change of a schema's or an element's fields that carries their values along."""

from pydantic import Field

from storewright.api.contracts.documents import WrittenDocument
from storewright.api.contracts.route import Route, WriteBody
from storewright.jsontext import Json


class ChangeSchemaBody(WriteBody):
    path: str = Field(description='Such as "schemas/products".')
    values: Json = Field(description='The keys to replace: "fields", and perhaps "locked".')
    renames: dict[str, str] = Field(
        default_factory=dict, max_length=200, description='{old: new}. A nested key is dotted: "rows.old".'
    )
    rev: int | None = Field(default=None, ge=0)


CHANGE_SCHEMA = Route(
    "/admin/schemas/change",
    "Write a schema, and carry the entries' values and the templates' bindings along.",
    ChangeSchemaBody,
    WrittenDocument,
    needs="schemas.write",
    also_needs=("store.read",),
    changes_env=True,
    writes_documents=True,
)


class ChangeElementBody(WriteBody):
    element_id: str = Field(max_length=128)
    fields: list[Json]
    renames: dict[str, str] = Field(
        default_factory=dict, max_length=200, description='{old: new}. A nested key is dotted: "rows.old".'
    )
    rev: int | None = Field(default=None, ge=0)


CHANGE_ELEMENT = Route(
    "/admin/elements/change",
    "Write an element's fields, and carry its HTML, its sample and each placement's data along.",
    ChangeElementBody,
    WrittenDocument,
    needs="templates.write",
    also_needs=("store.read",),
    changes_env=True,
    writes_documents=True,
)
