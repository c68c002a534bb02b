"""`storewright release` and `storewright link`."""

from typing import TYPE_CHECKING

import click

from storewright.cli.options import CommandContext, client_command, printable

if TYPE_CHECKING:
    from storewright.api.contracts.releases import ShownRelease


@click.group()
def release() -> None:
    """Scheduled releases, which `publish --at` and `--until` make."""


@release.command("list")
@click.option("--all", "ended", is_flag=True, help="Also those that have ended.")
@client_command
async def list_releases(ctx: CommandContext, ended: bool) -> None:
    """List what is scheduled, and what needs attention."""
    from storewright.api.contracts.releases import LIST_RELEASES

    page = await ctx.store.call(LIST_RELEASES, ended=ended)
    if not page["releases"]:
        click.echo("Nothing is scheduled.")
    while True:
        for each in page["releases"]:
            _print_release(each)
        if "cursor" not in page:
            return
        page = await ctx.store.call(LIST_RELEASES, ended=ended, cursor=page["cursor"])


@release.command()
@click.argument("release_id")
@client_command
async def preview(ctx: CommandContext, release_id: str) -> None:
    """Print a day's link to its review, and to the site as it would be."""
    from storewright.api.contracts.releases import PREVIEW_RELEASE

    click.echo((await ctx.store.call(PREVIEW_RELEASE, release_id=release_id))["url"])


@release.command()
@click.argument("release_id")
@click.option("--only-until", is_flag=True, help="Cancel only the taking back.")
@client_command
async def cancel(ctx: CommandContext, release_id: str, only_until: bool) -> None:
    """Cancel what is still to happen. A release that is live stays live."""
    from storewright.api.contracts.releases import CANCEL_RELEASE

    _print_release(
        (await ctx.store.call(CANCEL_RELEASE, release_id=release_id, only_until=only_until))["release"]
    )


@release.command()
@click.argument("release_id")
@client_command
async def dismiss(ctx: CommandContext, release_id: str) -> None:
    """Note that its problem has been seen."""
    from storewright.api.contracts.releases import DISMISS_RELEASE

    _print_release(await ctx.store.call(DISMISS_RELEASE, release_id=release_id))


def _print_release(shown: "ShownRelease") -> None:
    lines = [f"{shown['releaseId']}  {shown['status']}  {shown['summary']}", shown["schedule"]]
    if "problem" in shown:
        lines.append(shown["problem"])
    lines += [f"{each['path']} {', '.join(each['keys'])}" for each in shown.get("conflicts", [])]
    click.echo(printable("\n  ".join(lines)))


@click.group()
def link() -> None:
    """Read-only links that show chosen changes to someone with no account."""


@link.command()
@click.argument("paths", nargs=-1)
@click.option("--change", "changes", multiple=True, help="A change's id. It may be given again.")
@click.option("--release", "release_id", help="What this release holds.")
@click.option("--label", default="", help="Whom it is for. Only members see this.")
@click.option("--days", default=7.0, show_default=True, help="How long it lasts, up to 30.")
@client_command
async def create(
    ctx: CommandContext,
    paths: tuple[str, ...],
    changes: tuple[str, ...],
    release_id: str | None,
    label: str,
    days: float,
) -> None:
    """Print a link to all that is unpublished, or only to PATHS."""
    from storewright.api.contracts.client_links import MAKE_CLIENT_LINK

    made = await ctx.store.call(
        MAKE_CLIENT_LINK,
        paths=list(paths) or None,
        changes=list(changes) or None,
        release_id=release_id,
        label=label,
        days=days,
    )
    click.echo(printable(f"{made['linkId']}, until {made['endsAt']}: {made['summary']}"), err=True)
    click.echo(made["url"])


@link.command("list")
@client_command
async def list_links(ctx: CommandContext) -> None:
    """List the links that still work."""
    from storewright.api.contracts.client_links import LIST_CLIENT_LINKS

    for each in (await ctx.store.call(LIST_CLIENT_LINKS))["links"]:
        facts = (each["linkId"], f"until {each['endsAt']}", each["subject"], each["label"], each["summary"])
        click.echo(printable("  ".join(filter(None, facts))))


@link.command()
@click.argument("link_id")
@client_command
async def withdraw(ctx: CommandContext, link_id: str) -> None:
    """End a link now."""
    from storewright.api.contracts.client_links import WITHDRAW_CLIENT_LINK

    await ctx.store.call(WITHDRAW_CLIENT_LINK, link_id=link_id)
    click.echo("Withdrawn.")
