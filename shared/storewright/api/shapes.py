"""The base of every request and argument model: camelCase, closed, with `null` meaning absent."""

from functools import cache
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, GetCoreSchemaHandler, ValidationError, model_validator
from pydantic.alias_generators import to_camel
from pydantic_core import CoreSchema

from storewright.errors import ApiError

_SHOWN = 5
_MAX_KEYS = 100
# Names that other tools of this kind have for our arguments.
_OUR_NAMES = {"sampleJson": "sample", "fieldsJson": "fields"}
_SCHEMA_PARTS = ("schema", "items_schema", "values_schema", "choices")


class Shape(BaseModel):
    model_config = ConfigDict(
        alias_generator=cache(to_camel), extra="forbid", frozen=True, defer_build=True, validate_by_name=True
    )

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        given = {key: value for key, value in data.items() if value is not None}
        if len(given) > _MAX_KEYS and cls.model_config["extra"] == "forbid":
            raise ValueError(
                f"This object has {len(given)} keys, and at most {len(cls.model_fields)} are known"
            )
        return given

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: GetCoreSchemaHandler, /) -> CoreSchema:
        schema = handler(source)
        _stop_at_first_fault(schema)
        return schema

    @classmethod
    def parse(cls, data: Any) -> Self:
        """Reads the keys as they go over the wire. The constructor takes the fields' own names."""
        try:
            return cls.model_validate(data, by_name=False)
        except ValidationError as error:
            problems = [cls._explain(problem) for problem in error.errors()[:_SHOWN]]
            raise ApiError("invalid", "; ".join(problems) + ".") from None

    @classmethod
    def _explain(cls, problem: Any) -> str:
        key = ".".join(str(part) for part in problem["loc"])[:120]
        if problem["type"] == "missing":
            return f'"{key}" is required'
        if problem["type"] == "extra_forbidden":
            if _OUR_NAMES.get(key) in cls.model_fields:
                return f'"{key}" is called "{_OUR_NAMES[key]}" here, and takes the value itself'
            known = ", ".join(str(field.alias) for field in cls.model_fields.values()) or "none"
            return f'"{key}" is not known here' + (f" (known: {known})" if len(problem["loc"]) == 1 else "")
        if problem["type"] in ("model_type", "dict_type"):
            return f'"{key}" must be a JSON object' if key else "Send a JSON object"
        text = str(problem["msg"]).removeprefix("Value error, ")
        return f'"{key}": {text}' if key else text


def _stop_at_first_fault(schema: Any) -> None:
    """Makes every list and map stop at its first fault: a report on each item would take 700 bytes."""
    if isinstance(schema, dict):
        if schema.get("type") in ("list", "dict"):
            schema["fail_fast"] = True
        for part in _SCHEMA_PARTS:
            _stop_at_first_fault(schema.get(part))
        _stop_at_first_fault(list(schema.get("fields", {}).values()))
    elif isinstance(schema, list):
        for each in schema:
            _stop_at_first_fault(each)
