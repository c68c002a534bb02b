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
    sheet: str | None = Field(default=None, max_length=100, description="Its name, in a workbook of several.")
    old_site: str | None = Field(
        default=None, max_length=300, pattern="^https?://", description="For Ghost: the old site's address."
    )
    overwrite: bool = Field(
        default=False, description="Replace what was edited here since an earlier import."
    )
