"""Tools that review a whole store in one call."""

import asyncio
from urllib.parse import unquote

from pydantic import Field

from storewright.ai.tools.kit.tool import Result, ToolContext, tool
from storewright.ai.tools.review.paging import FindingPage
from storewright.ai.tools.review.survey import absent, documents_in, families_in, outline_of
from storewright.api.shapes import Shape
from storewright.content.review.seo import SiteCheck, site_images
from storewright.errors import ApiError

# Each stands for itself, and for the checks whose names go on after a dot.
CHECKS = {
    "titles": ("missing", "duplicate", "long"),
    "descriptions": ("missing", "short", "long", "duplicate", "copiesTitle"),
    "cover": (),
    "favicon": (),
    "shareImage": (),
    "sitemap": (),
    "seo": ("noContainer",),
    "structuredData": ("noContainer", "noRecord"),
    "untranslated": (),
    "outdated_translation": (),
}
_OF_LANGUAGES = {"untranslated", "outdated_translation"}


class CheckSite(Shape):
    checks: list[str] = Field(default_factory=list, description='Only these, as in counts, or "titles".')
    path: str = Field(default="", description='Only this document or folder, such as "fr/products".')
    excerpt: bool = Field(
        default=False, description="Add each page's first words, to write a description from."
    )
    cursor: str | None = None


class AuditProject(Shape):
    cursor: str | None = None


@tool("checkSite", "read")
async def check_site(ctx: ToolContext, args: CheckSite) -> Result:
    """What the whole site lacks, in every locale: titles, descriptions, covers, favicon, share image,
    sitemap, structured data and translations. Each finding has the path and key to write. Unfiltered, it
    gives counts and the first few of each check."""
    _require_known(args.checks)
    page = FindingPage(
        "checkSite",
        args.cursor,
        excerpts=args.excerpt,
        checks=args.checks,
        path=args.path,
        is_outline=not (args.cursor or args.checks or args.path),
    )
    outline = await outline_of(ctx.store)
    check = SiteCheck(outline)
    languages = None
    if len(outline.routing.locales) > 1 and (not args.checks or _OF_LANGUAGES.intersection(args.checks)):
        from storewright.ai.tools.review.languages import LanguageReview

        languages = LanguageReview(ctx.store, outline, page.add)
        await languages.start()
    async for family in families_in(ctx.store, outline):
        for entry in family:
            page.add(check.entry(entry))
        if languages:
            await languages.family(family)
    if languages:
        await languages.conclude()
    sources = [source for source in site_images(outline).values() if source.startswith("/files/")]
    paths = {source: unquote(source.partition("?")[0]) for source in sources}
    gone = await absent(ctx.store, paths.values())
    page.add(check.conclude({source for source in sources if paths[source] in gone}))
    tells_names = not args.cursor and "untranslated" in args.checks
    if languages and tells_names and (names := languages.taken_as_names(args.path)):
        return page.result("findings", ctx.store.shown, takenAsNames=names)
    return page.result("findings", ctx.store.shown)


def _require_known(checks: list[str]) -> None:
    """A misspelt check would find nothing, which reads as a site with no fault."""
    known = [*CHECKS, *(f"{group}.{name}" for group, names in CHECKS.items() for name in names)]
    if unknown := [check for check in checks if check not in known]:
        raise ApiError("invalid", f'There is no check "{unknown[0][:60]}". Choose from: {", ".join(known)}.')


@tool("auditProject", "read", toolset="audit")
async def audit_project(ctx: ToolContext, args: AuditProject) -> Result:
    """Collect signs that the store will be hard to edit: in schemas, elements, templates, images, design,
    shared code and locales. They are signals with evidence, not verdicts: read the audit-website rule."""
    from storewright.api.contracts import console_settings
    from storewright.content.review.audit import Audit
    from storewright.content.review.structure import menu_signals
    from storewright.content.review.units import SHARED_PATH, Unit

    page = FindingPage("auditProject", args.cursor)
    outline = await outline_of(ctx.store)
    units = [await asyncio.to_thread(Unit.of, SHARED_PATH, outline.setting("elements"))]
    for folder in ("templates/web", "templates/store", "elements"):
        async for path, values in documents_in(ctx.store, folder):
            units.append(await asyncio.to_thread(Unit.of, str(path), values))
    audit = Audit(outline, units)
    async for family in families_in(ctx.store, outline, stored=True):
        page.add(audit.family(family))
    await asyncio.to_thread(page.add, audit.conclude())
    menu = (await ctx.store.call(console_settings.READ))["menu"]["items"]
    gone = await absent(ctx.store, [item["path"] for item in menu if "path" in item])
    page.add(menu_signals(outline, menu, gone))
    if args.cursor:
        return page.result("signals", ctx.store.shown)
    return page.result("signals", ctx.store.shown, facts={**audit.facts(), "pinnedItems": len(menu)})
