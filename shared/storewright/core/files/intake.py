"""Turns bytes that have arrived into permanent files: one, or an image with its variants."""

import asyncio
import re
import secrets
from dataclasses import field
from pathlib import PurePosixPath

from storewright.api.contracts.files import SavedFile
from storewright.content.documents.paths import DocPath
from storewright.content.fields.declarations import item_field
from storewright.content.fields.images import image_field_problems
from storewright.content.fields.kinds import kind_of
from storewright.content.fields.records import FieldDeclaration, ImageOptions, ValueDeclaration
from storewright.content.files.names import content_type_of, file_url
from storewright.content.files.records import FileRecord, ImageValue
from storewright.core.commits.draft import Draft
from storewright.core.files.records import saved_answer, stage_if_free, store_file, with_suffix
from storewright.core.space import View
from storewright.errors import ApiError
from storewright.frozen import frozen
from storewright.ids import digest
from storewright.media.sniffing import image_kind
from storewright.storage.blobs import BlobStore

_EXTENSIONS = {"jpeg": ".jpg"}
_IMAGE_EXTENSION = re.compile(r"\.(jpe?g|jfif|png|gif|webp|avif|hei[cf]|tiff?|bmp|svg)", re.IGNORECASE)


@frozen
class SavedVariant:
    """One size of an image, whose bytes are saved."""

    file: FileRecord
    width: int
    is_cropped: bool = False


@frozen
class IncomingFile:
    """A file whose blobs are saved, and which has yet to be given a name that is free."""

    path: DocPath
    file: FileRecord
    is_image: bool = False
    # An image's width and height. An SVG has none.
    size: tuple[int, int] | None = None
    variants: dict[str, SavedVariant] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    async def stage(self, draft: Draft, private: bool = False, alt: str | None = None) -> SavedFile:
        """Stages the file. The same file again keeps its name, and another of that name gets a suffix."""
        variant_blobs = {key: variant.file["blob"] for key, variant in self.variants.items()}
        identity = digest(self.file["blob"], variant_blobs, private)[:32]
        for addition in ("", f"-{identity[:8]}", f"-{secrets.token_hex(8)}"):
            path = with_suffix(self.path, addition)
            files = self._files_named(path)
            for file in files.values():
                file["identity"] = identity
                file["permanent"] = True
                if private:
                    file["private"] = True
            if await stage_if_free(draft, files):
                return self._answer(draft, path, files[path], alt)
        raise ApiError("conflict", f"{self.path} is taken. Choose another name.")

    def _answer(self, draft: Draft, path: DocPath, file: FileRecord, alt: str | None) -> SavedFile:
        answer = saved_answer(draft, path, file)
        if alt and "image" in answer:
            answer["image"] = {**answer["image"], "alt": alt}
        if self.warnings:
            answer["warning"] = " ".join(self.warnings)
        return answer

    def _files_named(self, path: DocPath) -> dict[DocPath, FileRecord]:
        """Makes new records for the file under this name, and for each of its variants."""
        if not self.is_image:
            return {path: self.file.copy()}
        src = file_url(path)
        image: ImageValue = {"src": src}
        url_by_width: dict[int, str] = {}
        if self.size:
            width, height = self.size
            image["width"] = width
            image["height"] = height
            url_by_width[width] = src
        files: dict[DocPath, FileRecord] = {path: {**self.file, "image": image}}
        for key, variant in self.variants.items():
            if variant.file["blob"] == self.file["blob"]:
                variant_path = path
            else:
                variant_path = with_suffix(path, f".{key}")
                files.setdefault(variant_path, {**variant.file, "variantOf": path.id})
            image[key] = file_url(variant_path)
            if not variant.is_cropped:
                url_by_width.setdefault(variant.width, file_url(variant_path))
        if self.size:
            image["srcset"] = ", ".join(f"{url} {width}w" for width, url in sorted(url_by_width.items()))
        elif self.variants:
            image["srcset"] = src
        return files


async def incoming_image(
    blobs: BlobStore, store_id: str, path: DocPath, content: bytes, options: ImageOptions
) -> IncomingFile:
    """Fits an image to its field and saves each size. Raises `NotAnImage` for any other bytes."""
    if image_kind(content) == "svg":
        # It has no pixels to fit, so it serves as each of its own variants.
        file = await store_file(blobs, store_id, path.id, content, "image/svg+xml")
        itself = SavedVariant(file, width=0, is_cropped=True)
        variants = {variant["key"]: itself for variant in options.get("variants") or ()}
        return IncomingFile(_named_as(path, "image/svg+xml", ".svg"), file, is_image=True, variants=variants)
    from storewright.media.images import prepare

    prepared = await prepare(content, options)
    content_type = f"image/{prepared.format}"
    path = _named_as(path, content_type, _EXTENSIONS.get(prepared.format, f".{prepared.format}"))
    renditions = [prepared.main, *prepared.variants.values()]
    main, *saved = await asyncio.gather(
        *(store_file(blobs, store_id, path.id, each.content, content_type) for each in renditions)
    )
    variants = {
        key: SavedVariant(file, rendition.width, rendition.is_cropped)
        for (key, rendition), file in zip(prepared.variants.items(), saved, strict=True)
    }
    size = (prepared.main.width, prepared.main.height)
    return IncomingFile(path, main, is_image=True, size=size, variants=variants, warnings=prepared.warnings)


def _named_as(path: DocPath, content_type: str, extension: str) -> DocPath:
    if content_type_of(path.id) == content_type:
        return path
    old = PurePosixPath(path.id).suffix
    return with_suffix(path, "" if _IMAGE_EXTENSION.fullmatch(old) else old, extension)


async def image_field(view: View, schema_id: str | None, key: str | None) -> ValueDeclaration | None:
    """Gives the declaration of the image field that a picture is meant for, if one is named."""
    if schema_id is None and key is None:
        return None
    if schema_id is None or key is None:
        raise ApiError("invalid", 'Give "schemaId" and "field" together, as in "products" and "image".')
    is_path = schema_id.startswith(("elements/", "schemas/"))
    path = await view.path(schema_id if is_path else f"schemas/{schema_id}")
    if (schema := await view.values(path)) is None:
        raise ApiError("not_found", f'There is no {path}. List "{path.folder}" to see what there is.')
    found = _declaration_at(schema.get("fields") or [], key)
    if found is None or not kind_of(found).is_picture:
        raise ApiError("invalid", f'{path} has no image field "{key}". Read it to see its fields.')
    if problem := next(image_field_problems(dict(found), key), None):
        raise ApiError("invalid", f"In {path}, {problem}.")
    return found


def _declaration_at(fields: list[FieldDeclaration], key: str) -> ValueDeclaration | None:
    """Follows a dotted key. A list stands for its items, so the key's numbers are skipped."""
    found: ValueDeclaration | None = None
    for name in key.split("."):
        if name.isdigit():
            continue
        found = next((each for each in fields if each["key"] == name), None)
        while found and found["kind"] == "list":
            found = item_field(found)
        if found is None:
            return None
        fields = found.get("fields") or []
    return found
