"""The tool that opens a review's lines."""

from typing import TypedDict

from pydantic import Field

from storewright.ai.tools.kit.tool import Result, ToolContext, tool
from storewright.api.shapes import Shape
from storewright.errors import ApiError


class ReadReview(Shape):
    change_id: str | None = Field(default=None, description="Left out: what is unpublished.")
    review_id: str | None = None
    breaks: bool = Field(default=False, description="With reviewId: check more pages, from breaksCursor.")
    group: str | None = Field(default=None, description="List this line's entries.")
    path: str | None = Field(default=None, description="Show this entry's differences.")
    cursor: str | None = None


class _Page(TypedDict):
    change_id: str | None
    review_id: str | None
    cursor: str | None


@tool("readReview", "read", subject=("path", "changeId"))
async def read_review(ctx: ToolContext, args: ReadReview) -> Result:
    """What differs, in the owner's words. Use them when you tell the person."""
    from storewright.api.contracts import comparison
    from storewright.content.comparison.plain_text import in_plain_text

    if args.breaks:
        if args.review_id is None:
            raise ApiError("invalid", '"breaks" takes the reviewId of a dry run of publishSite.')
        return dict(
            await ctx.store.call(comparison.REVIEW_BREAKS, review_id=args.review_id, cursor=args.cursor)
        )
    page = _Page(change_id=args.change_id, review_id=args.review_id, cursor=args.cursor)
    if args.group:
        return dict(await ctx.store.call(comparison.REVIEW_GROUP, group=args.group, **page))
    if not args.path:
        return dict(await ctx.store.call(comparison.REVIEW, **page))
    entry = await ctx.store.call(comparison.REVIEW_ENTRY, path=args.path, **page)
    documents = [
        {**document, "differences": [in_plain_text(found) for found in document["differences"]]}
        for document in entry["documents"]
    ]
    result: Result = {**entry, "documents": documents}
    if result.pop("affectsPages", False) and not args.cursor:
        pages = await ctx.store.call(
            comparison.REVIEW_PAGES, change_id=args.change_id, review_id=args.review_id, path=args.path
        )
        result["affects"] = pages["sentence"]
    return result
