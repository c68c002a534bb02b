"""What a look's tool and its route share. The tool loads without the route."""

from typing import Literal, Self

from pydantic import Field, model_validator

from storewright.api.shapes import Shape


class Action(Shape):
    do: Literal["click", "type", "choose", "scroll", "press", "hover"]
    target: str | None = Field(default=None, max_length=500, description="Visible words, or a CSS selector.")
    value: str | None = Field(default=None, max_length=2000, description="Text, option, key or pixels.")

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if not self.target and self.do not in ("scroll", "press"):
            raise ValueError(f'"{self.do}" needs a "target"')
        if self.value is None and self.do in ("type", "choose"):
            raise ValueError(f'"{self.do}" needs a "value"')
        distance = (self.value or "0").removeprefix("-")
        if self.do == "scroll" and not (distance.isdecimal() or distance in ("top", "bottom")):
            raise ValueError('scroll to a "target", or give "top", "bottom" or pixels as the "value"')
        return self
