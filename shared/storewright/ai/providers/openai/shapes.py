"""What the two formats spell alike."""

from collections.abc import Collection

from storewright.ai.providers.types import CallUsage, InlineData
from storewright.jsontext import Json

NO_IMAGES = "no images"
NO_PDFS = "no PDFs"
_REFUSED = r"(support|unknown variant|invalid (message|content) (type|format)|multimodal|vision)"
MEDIA_SIGNS = {
    NO_IMAGES: rf"image.*{_REFUSED}|{_REFUSED}.*image",
    NO_PDFS: rf"(\bfile|pdf).*{_REFUSED}|{_REFUSED}.*(\bfile|pdf)",
}
_IMAGES = frozenset({"image/jpeg", "image/png", "image/gif", "image/webp"})
PDF = "application/pdf"


def media_types(quirks: Collection[str]) -> frozenset[str]:
    taken: set[str] = set()
    if NO_IMAGES not in quirks:
        taken |= _IMAGES
    if NO_PDFS not in quirks:
        taken.add(PDF)
    return frozenset(taken)


def data_url(file: InlineData) -> str:
    return f"data:{file['mimeType']};base64,{file['data']}"


def usage_of(model: str, usage: Json, sent: str, received: str) -> CallUsage:
    """One call's usage. `sent` and `received` are the format's words for input and output."""
    cache = usage.get(f"{sent}_tokens_details") or {}
    return CallUsage(
        model,
        int(usage.get(f"{sent}_tokens") or 0),
        int(usage.get(f"{received}_tokens") or 0),
        int(cache.get("cached_tokens") or 0),
        int(cache.get("cache_write_tokens") or 0),
        (usage.get(f"{received}_tokens_details") or {}).get("reasoning_tokens"),
    )
