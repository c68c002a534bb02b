"""Counts a PDF's pages, and cuts it short. These block."""

import io
import logging

from pypdf import PdfReader, PdfWriter

from storewright.errors import ApiError

# It warns of every flaw that it forgives.
logging.getLogger("pypdf").setLevel(logging.CRITICAL)


def first_pages(content: bytes, limit: int) -> tuple[int, bytes]:
    """Gives the number of pages, and a PDF of its first `limit`, with no encryption."""
    try:
        reader = PdfReader(io.BytesIO(content))
        if reader.is_encrypted and not reader.decrypt(""):
            raise ApiError("invalid", "This PDF needs a password. Save a copy without one.")
        if not (count := len(reader.pages)):
            raise ApiError("invalid", "This PDF has no pages.")
        if count <= limit and not reader.is_encrypted:
            return count, content
        writer = PdfWriter()
        shorter = io.BytesIO()
        for page in reader.pages[:limit]:
            writer.add_page(page)
        writer.write(shorter)
    except ApiError:
        raise
    # pypdf lets all kinds of built-in exceptions out of a damaged file.
    except Exception:
        raise ApiError("invalid", "This PDF is damaged or cut short.") from None
    return count, shorter.getvalue()
