"""What a purge would take: the documents that make up a file or an entry, and the blobs that they name."""

from pathlib import PurePosixPath
from typing import TypedDict

from storewright.content.documents.paths import DocPath, Env
from storewright.core.commits.originals import is_deleted, original_of
from storewright.core.journal.reading import recent_revisions
from storewright.core.journal.records import blob_named_by
from storewright.core.space import Space, View
from storewright.errors import ApiError
from storewright.storage.records import DocumentStore, Query, scan

_ROOT_REVISIONS_AT_ONCE = 100


class PurgedDocument(TypedDict):
    env: Env
    path: str
    # Its last revision when the purge was confirmed. Whatever is made at the path later stays.
    rev: int


class Purge(TypedDict):
    """The args of a purge's due work."""

    # The entry's original, or the image.
    path: str
    documents: list[PurgedDocument]
    # Each one's size.
    blobs: dict[str, int]


async def is_present(view: View, path: DocPath) -> bool:
    """Whether the file, or the entry in any locale, is in this environment."""
    if not path.is_content:
        return await view.document(path) is not None
    # Deleting the original deletes the entry, though its translations stay stored.
    if await is_deleted(view, await original_of(view, path)):
        return False
    return any(await view.fetch(view.space.document(path.in_locale(each)) for each in await view.locales()))


async def plan_purge(documents: DocumentStore, store_id: str, text: str) -> Purge:
    views = demo, prod = [View(documents, space) for space in Space.both(store_id)]
    path = await _main_document(views, await demo.path(text))
    if await is_present(demo, path):
        raise ApiError("conflict", f"{path} is in the working copy. Delete it and publish, then purge it.")
    if await is_present(prod, path):
        raise ApiError("conflict", f"{path} is still on the live site. Publish its deletion, then purge it.")
    purge = Purge(path=str(path), documents=[], blobs={})
    locales = await _every_locale(views) if path.is_content else []
    for view in views:
        family = [path.in_locale(locale) for locale in locales] or [path, *await _variants(view, path)]
        for member in family:
            if rev := await view.latest_rev(member):
                purge["documents"].append(PurgedDocument(env=view.space.env, path=str(member), rev=rev))
            if rev and not path.is_content:
                async for record in scan(documents, history_of(view.space, member)):
                    if blob := blob_named_by(record.data):
                        purge["blobs"][blob] = record.data["values"]["size"]
    if not purge["documents"]:
        raise ApiError("not_found", f"There is no deleted {path} in this store's history.")
    return purge


def history_of(space: Space, path: DocPath) -> Query:
    return Query(space.shelf("journal")).starting_with(f"{path}\t")


async def image_of(view: View, path: DocPath) -> DocPath | None:
    """The image of which the file is a variant, or last was."""
    async for revision in recent_revisions(view, path, limit=2, at_once=2):
        if values := revision["values"]:
            return DocPath("files", values["variantOf"]) if "variantOf" in values else None
    return None


async def _main_document(views: list[View], path: DocPath) -> DocPath:
    if path.is_content:
        return await original_of(views[0], path)
    if path.folder != "files":
        raise ApiError("invalid", f"Only a file or an entry can be purged, and {path} is neither.")
    return await image_of(views[0], path) or await image_of(views[1], path) or path


async def _variants(view: View, image: DocPath) -> list[DocPath]:
    """Deleting an image leaves its variants, which no list shows."""
    stem = str(image).removesuffix(PurePosixPath(image.id).suffix)
    alike = scan(view.documents, Query(view.space.shelf("journal")).starting_with(f"{stem}."))
    paths = sorted({record.data["path"] async for record in alike})
    return [path for path in map(DocPath.stored, paths) if await image_of(view, path) == image]


async def _every_locale(views: list[View]) -> list[str]:
    """Those that the store has or has had, since dropping a locale keeps its documents."""
    locales: set[str] = set()
    for view in views:
        root = view.space.root
        locales.update(await view.locales())
        async for revision in recent_revisions(
            view, root, await view.latest_rev(root), _ROOT_REVISIONS_AT_ONCE
        ):
            locales.update((revision["values"] or {}).get("locales", ()))
    return sorted(locales)
