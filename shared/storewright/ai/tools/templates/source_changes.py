"""What the writes of web templates, store templates and elements share: span edits against a version."""

from collections.abc import Sequence
from typing import Literal, NotRequired, cast

from pydantic import Field

from storewright.ai.tools.kit.span_edits import SpanEdit, as_pairs
from storewright.ai.tools.kit.tool import ToolContext
from storewright.api.contracts.documents import WrittenDocument
from storewright.api.contracts.route import Written
from storewright.api.shapes import Shape
from storewright.content.documents.edits import apply_edits
from storewright.errors import ApiError
from storewright.jsontext import Json


class SourceEdit(SpanEdit):
    search: str = Field(description="Must occur exactly once in all the source.")


class SavedVersion(Written):
    """A `WrittenDocument` whose `rev` is called its version."""

    version: int
    path: str
    changeId: str
    alsoWritten: NotRequired[list[str]]
    unchanged: NotRequired[Literal[True]]


class SourceChange(Shape):
    """A write that keeps whatever it leaves out."""

    name: str | None = None
    sample: Json | None = Field(default=None, description="Example values for previews; replaced whole.")
    edits: list[SourceEdit] | None = Field(default=None, min_length=1, description="Instead of whole texts.")
    base_version: int | None = Field(
        default=None, ge=0, description="The rev that you read. Required with edits."
    )

    async def values(self, ctx: ToolContext, path: str, texts: Sequence[str], *others: str) -> Json:
        """What to merge: the `texts` that are given or edited, and the `others` that are given."""
        keys = (*texts, *others, "name", "sample")
        given = self.model_dump(include=set(keys), exclude_none=True)
        if not self.edits:
            if not given:
                raise ApiError("invalid", f"Give at least one of {', '.join(keys)} and edits.")
            return given
        if both := [key for key in texts if key in given]:
            raise ApiError("invalid", f'Give either "{both[0]}" or "edits".')
        base = await base_texts(ctx, path, texts, self.base_version, self.edits)
        return given | {key: text for key, text in edited(base, self.edits).items() if text or base[key]}


async def base_texts(
    ctx: ToolContext, path: str, keys: Sequence[str], version: int | None, edits: list[SourceEdit] | None
) -> dict[str, str]:
    """The texts of this version. It never changes, so a repeated call computes the same source."""
    if edits and not version:
        raise ApiError("invalid", f'"edits" need "baseVersion". Read {path} first.')
    stored = await ctx.store.find(path, rev=version) if version else None
    if version and stored is None:
        raise ApiError(
            "conflict", f"{path} has no version {version}. Read it; a new one takes no baseVersion."
        )
    values = stored["values"] if stored else {}
    return {key: values.get(key, "") for key in keys}


def edited(texts: dict[str, str], edits: list[SourceEdit]) -> dict[str, str]:
    return apply_edits(texts, as_pairs(edits))


async def save_version(
    ctx: ToolContext, path: str, values: Json, base_version: int | None, reader: str = "readStoreDocument"
) -> SavedVersion:
    """Merges the values over that version. `reader` is the tool with which the model can catch up."""
    try:
        written = await ctx.store.merge(path, values, rev=base_version, whole=["fields", "sample"])
    except ApiError as error:
        if not error.details.get("currentRev"):
            raise
        raise ApiError(
            "conflict",
            f"{path} is at version {error.details['currentRev']}. Nothing was saved. "
            f"Read it with {reader}, then write again over that version.",
        ) from None
    return as_version(written)


def as_version(written: WrittenDocument) -> SavedVersion:
    rest = {key: value for key, value in written.items() if key != "rev"}
    return cast(SavedVersion, {"version": written["rev"], **rest})
