"""`storewright review` and `storewright publish`."""

import shlex
from collections.abc import AsyncIterator
from textwrap import indent
from typing import TYPE_CHECKING, TypedDict

import click

from storewright.cli.options import PROGRAM, CommandContext, client_command, printable
from storewright.cli.progress import progress_bar
from storewright.jsontext import Json, as_text

if TYPE_CHECKING:
    from storewright.api.contracts.comparison import ReviewLine
    from storewright.api.contracts.history import Published

# A review of no more entries than this is printed with its differences.
_OPEN_ENTRIES = 10


class _Source(TypedDict, total=False):
    change_id: str | None
    rehearsal_id: str | None
    review_id: str | None
    release_id: str | None
    paths: list[str] | None


def review_command(of: Json) -> str:
    """The command that prints all of the review which these keys ask for."""
    words = ["review", "--all"]
    for option, key in (
        ("--change", "changeId"),
        ("--card", "rehearsalId"),
        ("--review", "reviewId"),
        ("--env", "env"),
    ):
        if of.get(key) not in (None, "demo"):
            words += [option, of[key]]
    return f"{PROGRAM} {shlex.join(words)}"


@click.command()
@click.argument("paths", nargs=-1)
@click.option("--change", help="A past change's id, in place of what is unpublished.")
@click.option("--card", help="What a chat's card would write, by the id that it shows.")
@click.option("--review", "review_id", help="What a publish would carry, by its reviewId.")
@click.option("--release", "release_id", help="What a scheduled release holds.")
@click.option("--all", "opens_all", is_flag=True, help="Open every group and every entry.")
@client_command
async def review(
    ctx: CommandContext,
    paths: tuple[str, ...],
    change: str | None,
    card: str | None,
    review_id: str | None,
    release_id: str | None,
    opens_all: bool,
) -> None:
    """Say what is unpublished, or what publishing only PATHS would carry."""
    await _print_review(
        ctx,
        _Source(
            change_id=change,
            rehearsal_id=card,
            review_id=review_id,
            release_id=release_id,
            paths=list(paths) or None,
        ),
        opens_all,
    )


@click.command()
@click.argument("paths", nargs=-1)
@click.option("--change", "changes", multiple=True, help="Only this change, by its id.")
@click.option("--review", "review_id", help="Exactly what an earlier review showed, by its reviewId.")
@click.option("--at", help="Schedule it, such as for 2030-03-01T09:00 in the store's time zone.")
@click.option("--until", help="Take it back then.")
@click.option("--force", is_flag=True, help="Overwrite what was also changed on the live site.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask.")
@client_command
async def publish(
    ctx: CommandContext,
    paths: tuple[str, ...],
    changes: tuple[str, ...],
    review_id: str | None,
    at: str | None,
    until: str | None,
    force: bool,
    yes: bool,
) -> None:
    """Review the working copy's changes, or only PATHS, and put them live. Exits 1 if any is left behind."""
    from storewright.api.contracts.history import PUBLISH
    from storewright.api.progress import watching

    store = ctx.store.with_ticket(via="cli")
    trial = await store.call(
        PUBLISH,
        paths=list(paths) or None,
        changes=list(changes) or None,
        review_id=review_id,
        at=at,
        until=until,
        force=force,
        dry_run=True,
    )
    if not trial["total"] and not trial["conflicts"]:
        _echo("There is nothing to publish.")
        return
    review_id = trial["reviewId"]
    await _print_review(ctx, _Source(review_id=review_id), opens_all=False)
    await _print_effects(ctx, trial)
    for scheduled in trial.get("scheduled", ()):
        _echo(f"Already scheduled: {scheduled}")
    if "schedule" in trial:
        _echo(trial["schedule"], bold=True)
    if not yes:
        _print_problems(trial)
        click.confirm("Publish this?" if at is None else "Schedule this?", abort=True)
    with progress_bar("Publishing") as progress:
        async with watching(store, "publish", progress):
            published = await store.call(PUBLISH, review_id=review_id, at=at, until=until, force=force)
    if "releaseId" in published:
        _echo(f"Scheduled, as the release {published['releaseId']}.")
    if "changeId" in published:
        _echo(f"Published, as the change {published['changeId']}.")
    _print_problems(published)
    if published["conflicts"]:
        raise click.exceptions.Exit(1)


def _echo(text: str, depth: int = 0, *, bold: bool | None = None) -> None:
    click.secho(printable(indent(text, "  " * depth)), bold=bold)


async def _print_effects(ctx: CommandContext, trial: "Published") -> None:
    from storewright.api.contracts.comparison import REVIEW_BREAKS

    for needed in (*trial.get("brings", ()), *trial["alsoPublishes"]):
        _echo(needed["why"])
    breaks = trial["breaks"]
    unchecked = None
    if cursor := trial.get("breaksCursor"):
        page = await ctx.store.call(REVIEW_BREAKS, review_id=trial["reviewId"], cursor=cursor)
        breaks += page["breaks"]
        if "cursor" in page:
            more = {"reviewId": trial["reviewId"], "breaks": True, "cursor": page["cursor"]}
            unchecked = (
                f"Checked {page['checked']:,} of the {page['total']:,} pages that it may change. "
                f"For the next: {PROGRAM} call readReview {shlex.quote(as_text(more))}"
            )
    for fault in breaks:
        others = f" and {fault['morePages']} more" if "morePages" in fault else ""
        _echo(f"It breaks “{fault['title']}”{others}: {fault['message']}", bold=True)
    if unchecked:
        _echo(unchecked)


def _print_problems(answer: "Published") -> None:
    for conflict in answer.get("conflictsInWords", ()):
        _echo(f"{conflict['title']}. {conflict['why']}")
    if "warning" in answer:
        _echo(answer["warning"])


async def print_reviewed(ctx: CommandContext, review_id: str) -> None:
    await _print_review(ctx, _Source(review_id=review_id), opens_all=False)


async def _print_review(ctx: CommandContext, source: _Source, opens_all: bool) -> None:
    from storewright.api.contracts.comparison import REVIEW

    page = await ctx.store.call(REVIEW, **source)
    _echo(page["summary"], bold=True)
    is_open = opens_all or sum(line["count"] for line in page["lines"]) <= _OPEN_ENTRIES
    while True:
        for line in page["lines"]:
            await _print_line(ctx, source, line, 1, is_open)
        if "cursor" not in page:
            break
        page = await ctx.store.call(REVIEW, cursor=page["cursor"], **source)
    if not is_open:
        _echo("`review --all` opens every line.")


async def _print_line(
    ctx: CommandContext, source: _Source, line: "ReviewLine", depth: int, is_open: bool
) -> None:
    from storewright.api.contracts.comparison import REVIEW_GROUP

    _echo(line["headline"], depth, bold=True if is_open else None)
    if not is_open:
        return
    if "path" in line:
        async for text, inner in _entry_texts(ctx, source, line["path"]):
            _echo(text, depth + inner)
        return
    cursor = None
    while True:
        page = await ctx.store.call(REVIEW_GROUP, group=line["group"], cursor=cursor, **source)
        for entry in page["lines"]:
            await _print_line(ctx, source, entry, depth + 1, is_open)
        if not (cursor := page.get("cursor")):
            return


async def _entry_texts(ctx: CommandContext, source: _Source, path: str) -> AsyncIterator[tuple[str, int]]:
    """Each text, with how far it is indented below its entry."""
    from storewright.api.contracts.comparison import REVIEW_ENTRY, REVIEW_PAGES
    from storewright.content.comparison.plain_text import in_plain_text

    cursor = None
    language = None
    while True:
        page = await ctx.store.call(REVIEW_ENTRY, path=path, cursor=cursor, **source)
        for document in page["documents"]:
            if document.get("language") != language:
                language = document.get("language")
                yield f"In {language}:", 1
            for difference in document["differences"]:
                yield in_plain_text(difference), 2 if language else 1
        if not (cursor := page.get("cursor")):
            break
    if "affectsPages" in page:
        yield (await ctx.store.call(REVIEW_PAGES, path=path, **source))["sentence"], 1
