"""The tool that replaces a text everywhere."""

from typing import TYPE_CHECKING

from pydantic import Field

from storewright.ai.tools.kit.tool import ToolContext, tool
from storewright.api.progress import watching
from storewright.api.shapes import Shape

if TYPE_CHECKING:
    from storewright.api.contracts.replacing import ReplacedText


class ReplaceInStore(Shape):
    search: str
    replace: str
    paths: list[str] | None = Field(default=None, description="Only these locales, folders or documents.")
    inside_words: bool = False
    dry_run: bool = False
    review_id: str | None = None
    cursor: str | None = Field(default=None, description="With dryRun: more of left.")


@tool("replaceInStore", "write", "content.write", rehearsable=True, subject=("search",), written_in="changes")
async def replace_in_store(ctx: ToolContext, args: ReplaceInStore) -> "ReplacedText":
    """Replace exact words everywhere, as one change: entries in every locale, templates, elements, mails,
    settings, text files. Markup, bindings, ids and addresses stay, and are listed in left."""
    from storewright.api.contracts.replacing import REPLACE_TEXT

    async with watching(ctx.store, "replace", ctx.progress):
        return await ctx.store.call(
            REPLACE_TEXT,
            search=args.search,
            replace=args.replace,
            paths=args.paths,
            inside_words=args.inside_words,
            dry_run=args.dry_run,
            review_id=args.review_id,
            cursor=args.cursor,
        )
