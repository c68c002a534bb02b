"""Field declarations and schemas, as they are stored.

A store may add keys of its own to a declaration, and may write null for one that it leaves out. So these
types describe what has passed `declaration_problems`; they never validate a request.
"""

from typing import Literal, Required, TypedDict


class ImageVariant(TypedDict, total=False):
    """A further size that is made of each picture in an image field."""

    key: Required[str]
    width: int | None
    height: int | None
    fit: Literal["contain", "cover"] | None


class ImageOptions(TypedDict, total=False):
    """How the pictures of an image field are encoded and sized."""

    format: str | None
    maxWidth: int | None
    maxHeight: int | None
    quality: int | None
    variants: list[ImageVariant] | None


class ValueDeclaration(ImageOptions, total=False):
    """What a value is. A list's `of` is one, and has no key."""

    kind: Required[str]
    label: str | None
    required: bool | None
    general: bool | None
    literal: bool | None
    # True keeps it out of what visitors can search and filter by, and out of feeds and structured data.
    private: bool | None
    # False where its texts are rightly the same in every language, though each locale has its own.
    translate: bool | None
    options: list[str]
    collection_ref: str | None
    of: "ValueDeclaration | None"
    fields: "list[FieldDeclaration] | None"


class FieldDeclaration(ValueDeclaration):
    """One field of a schema, an element or an object."""

    key: str


class SchemaValues(TypedDict, total=False):
    """A document under `schemas/`."""

    fields: Required[list[FieldDeclaration]]
    locked: bool | None
