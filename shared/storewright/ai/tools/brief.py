"""The store's brief, as models read and keep it."""

from dataclasses import replace
from typing import TYPE_CHECKING

from pydantic import Field

from storewright.ai.tools.kit.tool import ToolContext, tool
from storewright.api.seam import StoreClient
from storewright.api.shapes import Shape
from storewright.content.documents.paths import BRIEF
from storewright.content.settings.brief import MAX_NOTE_CHARACTERS, notes_in

if TYPE_CHECKING:
    from storewright.api.contracts.brief import WrittenNote


class Remember(Shape):
    note: str = Field(default="", max_length=MAX_NOTE_CHARACTERS)
    replaces: str | None = Field(
        default=None, description="A note's id, to correct it; with no note, to drop it."
    )


async def read_notes(store: StoreClient) -> dict[str, str]:
    found = await replace(store, env="demo").find(str(BRIEF))
    return notes_in(found["values"] if found else None)


@tool("remember", "write", "brief.write", rehearsable=True, subject=("note",))
async def remember(ctx: ToolContext, args: Remember) -> "WrittenNote":
    """Keep a lasting wish of the person's, such as tone or spelling, in the store's private brief, which
    every later chat is given."""
    from storewright.api.contracts.brief import WRITE_NOTE

    return await ctx.store.call(WRITE_NOTE, note=args.note, replaces=args.replaces)
