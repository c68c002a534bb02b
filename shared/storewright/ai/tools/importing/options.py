"""How an import is asked for, by the tool and by the command."""

from typing import Literal

from pydantic import Field

from storewright.api.shapes import Shape

MAX_SOURCE_BYTES = 50 * 2**20


class ImportOptions(Shape):
    collection: str | None = Field(
        default=None, description='For a spreadsheet; for WordPress posts, if not "posts".'
    )
    mapping: dict[str, str] = Field(default_factory=dict, description="Column to field, where names differ.")
    dry_run: bool = False
    images: bool = Field(default=True, description="If false, they stay at their old addresses.")
    decimal: Literal[".", ","] | None = None
    date_order: Literal["dmy", "mdy"] | None = None
    encoding: str | None = Field(default=None, max_length=30)
