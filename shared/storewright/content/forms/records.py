"""A form's definition, as an entry stores it once `form_problems` has found none."""

from typing import Required, TypedDict


class Choice(TypedDict):
    """The visitor reads the `label`, and the entry keeps the `value`."""

    label: str
    value: str | int | float


class FormInput(TypedDict, total=False):
    """One thing that a visitor fills in."""

    key: Required[str]
    kind: str | None
    label: str | None
    hint: str | None
    required: bool | None
    autocomplete: str | None
    options: list[str | Choice]
    pattern: str | None
    min: float | str | None
    max: float | str | None
    maxLength: int | None


class FormDefinition(TypedDict, total=False):
    """`submit` and `success` are texts for the visitor, and `notice` is the id of a store template."""

    fields: Required[list[FormInput]]
    name: str | None
    submit: str | None
    success: str | None
    notice: str | None
