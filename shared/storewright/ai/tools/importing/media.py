"""Copies an import's pictures and files into the store, each once."""

import asyncio
import base64
import html
import io
import re
import time
from collections.abc import Container, Iterator
from typing import Any
from urllib.parse import unquote

from storewright.ai.tools.files.downloads import downloaded
from storewright.ai.tools.files.images import ACCEPT_IMAGES, INLINE_BYTES
from storewright.ai.tools.kit.tool import ToolContext
from storewright.api.clients.uploading import Upload
from storewright.api.contracts import importing as routes
from storewright.api.contracts.importing import MAX_FILES, MAX_NAMES, ImportProgress
from storewright.content.importing.texts import id_from
from storewright.errors import ApiError
from storewright.ids import digest
from storewright.jsontext import Json
from storewright.media.sniffing import NotAnImage, image_kind

_AT_ONCE = 6
_REMOTE = re.compile(r"(https?:)?//", re.IGNORECASE)
_INLINE = re.compile(r"<img\b[^>]*>")
_INLINE_SOURCE = re.compile(r' src="([^"]*)"')
_LINKED = re.compile(r'(<(?:a|audio|video|source)\b[^<>]*? (?:href|src)=")([^"]*)"')
_OTHER_FILES = re.compile(
    r"\.(pdf|mp[34]|m4[av]|mov|og[gv]|wav|webm|zip|docx?|xlsx?|pptx?|txt)$", re.IGNORECASE
)


def addresses_in(values: Json, files: Container[str] = ()) -> list[str]:
    """The remote address of each picture in the values, and of each of the `files` that they link to."""
    return [url for url in dict.fromkeys(_sources(values, files)) if _REMOTE.match(url)]


def _is_markup(value: Json) -> bool:
    return value.get("type") == "html" and isinstance(value.get("value"), str)


def _sources(value: Any, files: Container[str]) -> Iterator[str]:
    if isinstance(value, dict):
        if "src" in value:
            yield str(value["src"])
            return
        if _is_markup(value):
            sources = map(_INLINE_SOURCE.search, _INLINE.findall(value["value"]))
            yield from (html.unescape(source[1]) for source in sources if source)
            linked = (html.unescape(address) for _, address in _LINKED.findall(value["value"]))
            yield from (address for address in linked if address in files)
            return
        value = list(value.values())
    for each in value:
        if isinstance(each, dict | list):
            yield from _sources(each, files)


class MediaCopier:
    def __init__(self, ctx: ToolContext, job: ImportProgress, *, downloads: bool) -> None:
        self._ctx = ctx
        self._job = job
        self._downloads = downloads
        # By address: the copies that the present batch shows, and why any picture could not be had.
        self._copies: dict[str, Json] = {}
        self._failures: dict[str, str] = {}
        # The last batch was cut short before these, which the store lacks.
        self._left: set[str] = set()

    async def copy(self, steps: list[list[str]], until: float) -> int:
        """Copies the steps' addresses in order, until that time. Gives how many steps, from 1, are ready."""
        urls = [
            url for url in dict.fromkeys(url for step in steps for url in step) if url not in self._failures
        ]
        known = {url: self._copies[url] for url in urls if url in self._copies}
        self._copies = known | await self._stored(
            [url for url in urls if url not in known and url not in self._left]
        )
        if not self._downloads:
            return len(steps)
        queue = [url for url in reversed(urls) if url not in self._copies]
        first = set(steps[0])
        kept: dict[str, str] = {}

        async def work() -> None:
            while queue and (queue[-1] in first or time.monotonic() < until):
                url = queue.pop()
                try:
                    kept[url] = await self._keep(url)
                except ApiError as error:
                    # No fault of this image: going on would save its entry with the remote address.
                    if error.code == "disk_full":
                        raise
                    self._failures[url] = error.message

        workers = [asyncio.ensure_future(work()) for _ in range(_AT_ONCE)]
        try:
            await asyncio.gather(*workers)
        finally:
            for worker in workers:
                worker.cancel()
            await asyncio.gather(*workers, return_exceptions=True)
        await self._save(kept)
        self._left = set(queue)
        return next((at for at, step in enumerate(steps) if not self._left.isdisjoint(step)), len(steps))

    def copy_of(self, url: str) -> Json | None:
        return self._copies.get(url)

    def failures(self, urls: list[str]) -> dict[str, str]:
        return {url[:300]: self._failures[url] for url in urls if url in self._failures}

    def localised(self, value: Any) -> Any:
        """Gives the value with our own copy of each image. One that cannot be had keeps its old address."""
        if not self._copies or not isinstance(value, list | dict):
            return value
        if isinstance(value, list):
            return list(map(self.localised, value))
        if "src" in value:
            return value | self._copies.get(str(value["src"]), {})
        if _is_markup(value):
            shown = _INLINE.sub(lambda found: self._inline(found[0]), value["value"])
            return value | {"value": _LINKED.sub(self._linked, shown)}
        return {key: self.localised(each) for key, each in value.items()}

    def _linked(self, found: re.Match[str]) -> str:
        copy = self._copies.get(html.unescape(found[2]))
        return f'{found[1]}{copy["src"]}"' if copy else found[0]

    def _inline(self, tag: str) -> str:
        source = _INLINE_SOURCE.search(tag)
        if not source or not (copy := self._copies.get(html.unescape(source[1]))):
            return tag
        return re.sub(r' (?:srcset|sizes)="[^"]*"', "", tag).replace(source[0], f' src="{copy["src"]}"')

    async def _stored(self, urls: list[str]) -> dict[str, Json]:
        """The copies that the store has already."""
        names = [_name_for(_absolute(url)) for url in urls]
        values: dict[str, Json] = {}
        for start in range(0, len(names), MAX_NAMES):
            found = await self._ctx.store.call(routes.FIND_FILES, names=names[start : start + MAX_NAMES])
            values |= found["values"]
        return {url: values[name] for url, name in zip(urls, names, strict=True) if name in values}

    async def _keep(self, url: str) -> str:
        """Fetches the file, and has core keep its bytes."""
        store = self._ctx.store
        self._ctx.caller.require("files.write", "Copying a picture")
        url = _absolute(url)
        name = _name_for(url)
        is_picture = not _OTHER_FILES.search(name)
        async with downloaded(self._ctx, url, ACCEPT_IMAGES if is_picture else "*/*") as content:
            if is_picture and image_kind(content) is None:
                raise NotAnImage
            if is_picture and len(content) <= INLINE_BYTES:
                answer = await store.call(
                    routes.KEEP_FILE, name=name, data=base64.b64encode(content).decode()
                )
            else:
                upload = await Upload.start(store, name, len(content))
                md5 = await upload.send(io.BytesIO(content))
                answer = await store.call(routes.KEEP_FILE, name=name, upload_id=upload.id, md5=md5)
        return answer["kept"]

    async def _save(self, kept: dict[str, str]) -> None:
        urls = list(kept)
        for start in range(0, len(urls), MAX_FILES):
            some = urls[start : start + MAX_FILES]
            saved = await self._ctx.store.call(
                routes.SAVE_FILES,
                job_id=self._job["jobId"],
                nonce=self._job["nonce"],
                kept=[kept[url] for url in some],
            )
            # There are none if the import has ended, which its next batch learns too.
            for url, copy in zip(some, saved["copies"], strict=False):
                if "value" in copy:
                    self._copies[url] = copy["value"]
                else:
                    self._failures[url] = copy["fault"]


def _absolute(url: str) -> str:
    return f"https:{url}" if url.startswith("//") else url


def _name_for(url: str) -> str:
    """The name of the copy, which is the same in every import. Core gives a picture its extension."""
    file_name = unquote(re.split("[?#]", url)[0].rpartition("/")[2])
    stem = id_from(file_name.rpartition(".")[0] or file_name)[:50] or "image"
    extension = _OTHER_FILES.search(file_name)
    return f"imported/{stem}-{digest(url)[:10]}{extension[0].lower() if extension else ''}"
