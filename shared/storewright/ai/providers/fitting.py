"""Fits a chat's attachments into each request. The history holds only references to them."""

import asyncio
import base64
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace

from storewright.ai.providers.catalog import AttachmentLimits
from storewright.ai.providers.types import (
    AttachmentRendition,
    Content,
    ModelDriver,
    ModelRequest,
    OnDelta,
    Part,
    Step,
)

# Places in an attachment's list of renditions.
_BEST = 0
_SMALLEST = -1
_LEFT_OUT = "(This attachment cannot be shown with this request. If it is needed, ask for it again.)"


def fit(
    attachments: Sequence[Sequence[AttachmentRendition]], allowance: AttachmentLimits
) -> list[AttachmentRendition | None]:
    """Chooses renditions, newest first: as many as fit at their smallest, then each at its best."""
    chosen: list[AttachmentRendition | None] = [None] * len(attachments)
    for preference in (_SMALLEST, _BEST):
        for index in reversed(range(len(attachments))):
            trial = chosen.copy()
            trial[index] = attachments[index][preference]
            if _is_within([each for each in trial if each], allowance):
                chosen = trial
    return chosen


def _is_within(files: list[AttachmentRendition], allowance: AttachmentLimits) -> bool:
    return (
        sum(file["size"] for file in files) <= allowance.bytes
        and sum(file["size"] for file in files if file["mimeType"] == "text/plain") <= allowance.text_bytes
        and sum(1 for file in files if file["mimeType"].startswith("image/")) <= allowance.images
        and sum(file.get("pages", 0) for file in files) <= allowance.pdf_pages
    )


class FittingDriver:
    """One turn's driver. It keeps what its last request carried, so that no step reads it again."""

    def __init__(
        self, driver: ModelDriver, allowance: AttachmentLimits, read: Callable[[str], Awaitable[bytes | None]]
    ) -> None:
        self.model = driver.model
        self._driver = driver
        self._allowance = allowance
        self._read = read
        self._loaded: dict[str, str] = {}

    async def step(self, request: ModelRequest, on_delta: OnDelta) -> Step:
        attached = [
            p["attachment"] for content in request.contents for p in content["parts"] if "attachment" in p
        ]
        if attached:
            request = replace(request, contents=await self._inlined(request.contents, attached))
        return await self._driver.step(request, on_delta)

    async def _inlined(
        self, contents: Sequence[Content], attached: list[list[AttachmentRendition]]
    ) -> list[Content]:
        chosen = fit(attached, self._allowance)
        names = list(dict.fromkeys(file["blob"] for file in chosen if file))
        loaded = await asyncio.gather(*map(self._encoded, names))
        self._loaded = dict(zip(names, loaded, strict=True))
        files = iter(chosen)
        inlined: list[Content] = []
        for content in contents:
            parts: list[Part] = []
            for part in content["parts"]:
                if "attachment" in part:
                    first, *notes = self._parts(next(files))
                    if "resultOf" in part:
                        first["resultOf"] = part["resultOf"]
                    parts += [first, *notes]
                else:
                    parts.append(part)
            inlined.append({"role": content["role"], "parts": parts})
        return inlined

    async def _encoded(self, name: str) -> str:
        return self._loaded.get(name) or base64.b64encode(await self._read(name) or b"").decode()

    def _parts(self, file: AttachmentRendition | None) -> list[Part]:
        if file is None or not self._loaded[file["blob"]]:
            return [{"text": _LEFT_OUT}]
        inline: Part = {"inlineData": {"mimeType": file["mimeType"], "data": self._loaded[file["blob"]]}}
        return [inline, {"text": f"({file['note']})"}] if "note" in file else [inline]
