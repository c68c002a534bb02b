"""Tools for scheduled releases, and for clients' links."""

from typing import TYPE_CHECKING

from pydantic import Field

from storewright.ai.tools.kit.tool import ToolContext, tool
from storewright.api.shapes import Shape

if TYPE_CHECKING:
    from storewright.api.contracts.client_links import LinkList, ShownLink, WithdrawnLink
    from storewright.api.contracts.previews import PageLink
    from storewright.api.contracts.releases import CancelledRelease, ReleasePage


class ListReleases(Shape):
    ended: bool = Field(default=False, description="Past ones too.")
    cursor: str | None = None


class OneRelease(Shape):
    release_id: str


class CancelRelease(OneRelease):
    only_until: bool = Field(default=False, description="Cancel only the taking back.")


class ShareChanges(Shape):
    paths: list[str] | None = Field(default=None, description="As in publishSite.")
    changes: list[str] | None = Field(default=None, description="Change ids.")
    review_id: str | None = None
    release_id: str | None = None
    label: str = Field(default="", description="Whom it is for.")
    days: float = Field(default=7, description="Up to 30.")


class NoArguments(Shape):
    pass


class WithdrawLink(Shape):
    link_id: str


@tool("listReleases", "read", toolset="releases")
async def list_releases(ctx: ToolContext, args: ListReleases) -> "ReleasePage":
    """Scheduled releases, and any that met a problem. Tell the person of a problem."""
    from storewright.api.contracts import releases

    return await ctx.store.call(releases.LIST_RELEASES, ended=args.ended, cursor=args.cursor)


@tool("previewRelease", "read", toolset="releases", subject=("releaseId",))
async def preview_release(ctx: ToolContext, args: OneRelease) -> "PageLink":
    """A day's link to a release's review, and to the site as it would be."""
    from storewright.api.contracts import releases

    return await ctx.store.call(releases.PREVIEW_RELEASE, release_id=args.release_id)


@tool("cancelRelease", "write", "publish", toolset="releases", subject=("releaseId",))
async def cancel_release(ctx: ToolContext, args: CancelRelease) -> "CancelledRelease":
    """Cancel what is still to happen. One that is live stays live; undoChange takes it off."""
    from storewright.api.contracts import releases

    return await ctx.store.call(
        releases.CANCEL_RELEASE, release_id=args.release_id, only_until=args.only_until
    )


@tool("shareChanges", "write", "content.write", toolset="releases", subject=("label",))
async def share_changes(ctx: ToolContext, args: ShareChanges) -> "ShownLink":
    """A read-only link for someone with no account: the review and preview of the chosen changes as they are
    now. With no choice, of all that is unpublished."""
    from storewright.api.contracts import client_links

    return await ctx.store.call(client_links.MAKE_CLIENT_LINK, **args.model_dump(by_alias=False))


@tool("listSharedLinks", "read", toolset="releases")
async def list_shared_links(ctx: ToolContext, args: NoArguments) -> "LinkList":
    """The links from shareChanges that still work."""
    from storewright.api.contracts import client_links

    return await ctx.store.call(client_links.LIST_CLIENT_LINKS)


@tool("withdrawSharedLink", "write", "content.write", toolset="releases", subject=("linkId",))
async def withdraw_shared_link(ctx: ToolContext, args: WithdrawLink) -> "WithdrawnLink":
    """End a link from shareChanges now."""
    from storewright.api.contracts import client_links

    return await ctx.store.call(client_links.WITHDRAW_CLIENT_LINK, link_id=args.link_id)
