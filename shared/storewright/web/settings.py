"""A server's settings, all from its environment."""

import math
from collections.abc import Mapping
from dataclasses import field
from pathlib import Path

from storewright.errors import ApiError
from storewright.frozen import frozen

_MIN_SECRET_CHARACTERS = 16


@frozen
class Settings:
    env: Mapping[str, str] = field(repr=False)

    def optional(self, name: str) -> str | None:
        return self.env.get(name, "").strip() or None

    def required(self, name: str, meaning: str) -> str:
        if value := self.optional(name):
            return value
        raise ApiError("unavailable", f"Set {name}: {meaning}.")

    def secret(self, name: str, meaning: str) -> str:
        if len(value := self.required(name, meaning)) < _MIN_SECRET_CHARACTERS:
            raise ApiError(
                "unavailable", f"{name} must be at least {_MIN_SECRET_CHARACTERS} random characters."
            )
        return value

    def number(self, name: str, default: float) -> float:
        try:
            value = float(self.optional(name) or default)
        except ValueError:
            value = math.nan
        if not value >= 0:
            raise ApiError("unavailable", f'{name} must be a number, zero or more, not "{self.env[name]}".')
        return value

    def flag(self, name: str) -> bool:
        value = (self.optional(name) or "false").lower()
        if value not in ("true", "false", "1", "0"):
            raise ApiError("unavailable", f'{name} must be true or false, not "{value}".')
        return value in ("true", "1")

    def url(self, name: str) -> str:
        return (self.optional(name) or "").rstrip("/")

    def items(self, name: str) -> list[str]:
        return (self.optional(name) or "").replace(",", " ").split()

    @property
    def data(self) -> Path:
        return Path(
            self.required(
                "STOREWRIGHT_DATA",
                "a folder, unless STOREWRIGHT_FIRESTORE_PROJECT and STOREWRIGHT_BUCKET are both set",
            )
        )
