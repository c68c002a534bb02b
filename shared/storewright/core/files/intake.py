"""Turns bytes that have arrived into permanent files: one, or an image with its variants."""

import asyncio
import re
import secrets
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from storewright.content.documents.paths import DocPath
from storewright.content.fields.declarations import item_field
from storewright.content.fields.images import image_field_problems
from storewright.content.files.names import content_type_of, file_url
from storewright.core.commits.draft import Draft
from storewright.core.files.records import shown, stage_if_free, store_file, with_suffix
from storewright.core.space import View
from storewright.errors import ApiError
from storewright.ids import digest
from storewright.jsontext import Json
from storewright.media.sniffing import image_kind
from storewright.storage.blobs import BlobStore

_EXTENSIONS = {"jpeg": ".jpg"}
_IMAGE_EXTENSION = re.compile(r"\.(jpe?g|jfif|png|gif|webp|avif|hei[cf]|tiff?|bmp|svg)", re.IGNORECASE)


@dataclass(frozen=True)
class Size:
    """One rendition of an image, as a file's values."""

    values: Json
    width: int
    is_cropped: bool = False


@dataclass(frozen=True)
class Arrival:
    """Its blobs are saved. It has yet to be given a name that is free."""

    path: DocPath
    values: Json
    # An image's width and height, as far as they are known. None for any other file.
    image: Json | None = None
    variants: dict[str, Size] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    async def stage(self, draft: Draft, private: bool = False, alt: str | None = None) -> Json:
        """The same file again keeps its name. Another of that name gets a suffix."""
        contents = {key: size.values["blob"] for key, size in self.variants.items()}
        identity = digest(self.values["blob"], contents, private)[:32]
        shared: Json = {"identity": identity, "permanent": True} | ({"private": True} if private else {})
        for addition in ("", f"-{identity[:8]}", f"-{secrets.token_hex(8)}"):
            path = with_suffix(self.path, addition)
            files = {name: values | shared for name, values in self._files(path).items()}
            if await stage_if_free(draft, files):
                answer: Json = shown(path, files[path]) | {"changeId": draft.change.id}
                answer |= {"image": answer["image"] | {"alt": alt}} if alt and "image" in answer else {}
                answer |= {"warning": " ".join(self.warnings)} if self.warnings else {}
                return answer if draft.changed else answer | {"unchanged": True}
        raise ApiError("conflict", f"{self.path} is taken. Choose another name.")

    def _files(self, path: DocPath) -> dict[DocPath, Json]:
        if self.image is None:
            return {path: self.values}
        value = {"src": file_url(path), **self.image}
        files = {path: self.values | {"image": value}}
        widths = {self.image.get("width"): value["src"]}
        for key, size in self.variants.items():
            own = path if size.values["blob"] == self.values["blob"] else with_suffix(path, f".{key}")
            files.setdefault(own, size.values | {"variantOf": path.id})
            value[key] = file_url(own)
            if not size.is_cropped:
                widths.setdefault(size.width, value[key])
        if "width" in self.image:
            value["srcset"] = ", ".join(f"{url} {width}w" for width, url in sorted(widths.items()))
        elif self.variants:
            value["srcset"] = value["src"]
        return files


async def image_arrival(
    blobs: BlobStore, store_id: str, path: DocPath, content: bytes, declaration: Json
) -> Arrival:
    """Raises `NotAnImage` for any other bytes."""
    if image_kind(content) == "svg":
        # It has no pixels to fit, so it serves as each of its own variants.
        values = await store_file(blobs, store_id, path.id, content, "image/svg+xml")
        itself = {variant["key"]: Size(values, 0, True) for variant in declaration.get("variants") or ()}
        return Arrival(_named_as(path, "image/svg+xml", ".svg"), values, {}, itself)
    from storewright.media.images import prepare

    prepared = await prepare(content, declaration)
    content_type = f"image/{prepared.format}"
    path = _named_as(path, content_type, _EXTENSIONS.get(prepared.format, f".{prepared.format}"))
    renditions = [prepared.main, *prepared.variants.values()]
    main, *saved = await asyncio.gather(
        *(store_file(blobs, store_id, path.id, each.content, content_type) for each in renditions)
    )
    variants = {
        key: Size(values, rendition.width, rendition.is_cropped)
        for (key, rendition), values in zip(prepared.variants.items(), saved, strict=True)
    }
    image = {"width": prepared.main.width, "height": prepared.main.height}
    return Arrival(path, main, image, variants, prepared.warnings)


def _named_as(path: DocPath, content_type: str, extension: str) -> DocPath:
    if content_type_of(path.id) == content_type:
        return path
    old = PurePosixPath(path.id).suffix
    return with_suffix(path, "" if _IMAGE_EXTENSION.fullmatch(old) else old, extension)


async def image_field(view: View, schema_id: str | None, key: str | None) -> Json | None:
    """The declaration of the image field that a picture is meant for, if one is named."""
    if schema_id is None and key is None:
        return None
    if schema_id is None or key is None:
        raise ApiError("invalid", 'Give "schemaId" and "field" together, as in "products" and "image".')
    is_path = schema_id.startswith(("elements/", "schemas/"))
    path = await view.path(schema_id if is_path else f"schemas/{schema_id}")
    if (schema := await view.values(path)) is None:
        raise ApiError("not_found", f'There is no {path}. List "{path.folder}" to see what there is.')
    found: Json = {"fields": schema.get("fields")}
    for name in (name for name in key.split(".") if not name.isdigit()):
        found = next((each for each in found.get("fields") or () if each["key"] == name), {})
        while found.get("kind") == "list":
            found = item_field(found) or {}
    if found.get("kind") != "image":
        raise ApiError("invalid", f'{path} has no image field "{key}". Read it to see its fields.')
    for problem in image_field_problems(found, key):
        raise ApiError("invalid", f"In {path}, {problem}.")
    return found
