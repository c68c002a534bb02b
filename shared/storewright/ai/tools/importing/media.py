"""Copies an import's pictures and files into the store, each once."""

import asyncio
import html
import io
import re
from typing import Any
from urllib.parse import unquote

from storewright.ai.tools.files.downloads import downloaded
from storewright.ai.tools.files.images import ImageTarget, image_from_url
from storewright.ai.tools.importing.report import FailedImage
from storewright.ai.tools.kit.tool import ToolContext
from storewright.api.clients.uploading import upload_file
from storewright.api.contracts import files
from storewright.api.contracts.files import ListedFile
from storewright.content.files.records import ImageValue
from storewright.content.importing.texts import id_from
from storewright.errors import ApiError
from storewright.ids import digest

_AT_ONCE = 6
_REMOTE = re.compile(r"(https?:)?//", re.IGNORECASE)
_INLINE = re.compile(r"<img\b[^>]*>")
_OTHER_FILES = re.compile(
    r"\.(pdf|mp[34]|m4[av]|mov|og[gv]|wav|webm|zip|docx?|xlsx?|pptx?|txt)$", re.IGNORECASE
)


class MediaCopier:
    def __init__(self, ctx: ToolContext, *, downloads: bool) -> None:
        self._ctx = ctx
        self._downloads = downloads
        self._copies: dict[str, ImageValue | None] = {}
        self._locks: dict[str, asyncio.Lock] = {}
        self._slots = asyncio.Semaphore(_AT_ONCE)
        self.copied = 0
        self.failed: list[FailedImage] = []

    async def localised(self, value: Any, line: int) -> Any:
        """Gives the value with our own copy of each image. One that cannot be had keeps its old address."""
        if isinstance(value, list):
            return list(await asyncio.gather(*(self.localised(each, line) for each in value)))
        if not isinstance(value, dict):
            return value
        if "src" in value:
            return value | (await self.copy_of(value["src"], line) or {})
        if value.get("type") == "html":
            tags = list(dict.fromkeys(_INLINE.findall(value["value"])))
            new_tags = await asyncio.gather(*(self._inline(tag, line) for tag in tags))
            new = dict(zip(tags, new_tags, strict=True))
            return value | {"value": _INLINE.sub(lambda found: new[found[0]], value["value"])}
        return {key: await self.localised(each, line) for key, each in value.items()}

    async def _inline(self, tag: str, line: int) -> str:
        source = re.search(r' src="([^"]*)"', tag)
        if not source or not (copy := await self.copy_of(html.unescape(source[1]), line)):
            return tag
        return re.sub(r' (?:srcset|sizes)="[^"]*"', "", tag).replace(source[0], f' src="{copy["src"]}"')

    async def copy_of(self, url: str, line: int) -> ImageValue | None:
        if not _REMOTE.match(url):
            return None
        async with self._locks.setdefault(url, asyncio.Lock()), self._slots:
            if url not in self._copies:
                try:
                    self._copies[url] = await self._copy(f"https:{url}" if url.startswith("//") else url)
                except ApiError as error:
                    # No fault of this image: going on would save its entry with the remote address.
                    if error.code == "disk_full":
                        raise
                    self._copies[url] = None
                    self.failed.append({"line": line, "url": url[:300], "reason": error.message})
        return self._copies[url]

    async def _copy(self, url: str) -> ImageValue | None:
        """Names the copy after its address, so that a repeat finds it and asks the old host for nothing."""
        ctx = self._ctx
        file_name = unquote(re.split("[?#]", url)[0].rpartition("/")[2])
        stem = id_from(file_name.rpartition(".")[0] or file_name)[:50] or "image"
        name = f"imported/{stem}-{digest(url)[:10]}"
        file = await self._stored(name)
        if file is None and self._downloads:
            if extension := _OTHER_FILES.search(file_name):
                async with downloaded(ctx, url, "*/*") as content:
                    await upload_file(ctx.store, name + extension[0].lower(), io.BytesIO(content))
            else:
                await image_from_url(ctx, url, ImageTarget.parse({"name": name}))
            self.copied += 1
            file = await self._stored(name)
        if file is None:
            return None
        if "image" not in file:
            return {"src": file["url"]}
        return {key: value for key, value in file["image"].items() if key != "alt"}

    async def _stored(self, name: str) -> ListedFile | None:
        page = await self._ctx.store.call(files.LIST_FILES, prefix=name, limit=1)
        return page["files"][0] if page["files"] else None
