"""Files' names, addresses and types."""

import mimetypes
import re
import unicodedata
from functools import cache
from pathlib import PurePosixPath
from urllib.parse import quote, unquote, urljoin

from storewright.content.documents.paths import DocPath, parse_document
from storewright.errors import ApiError

BYTES = "application/octet-stream"
# A template bundle is the private file bundles/{name}.zip, unpacked into themes/{name}/.
BUNDLES = "bundles"
THEMES = "themes"
# Leaves room in a path for the suffix that tells two files of one name apart.
_MAX_NAME_BYTES = 300
# Python's own table lacks these in some versions.
_TYPES = {
    ".avif": "image/avif",
    ".cjs": "text/javascript",
    ".docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    ".eot": "application/vnd.ms-fontobject",
    ".flac": "audio/flac",
    ".js": "text/javascript",
    ".m4a": "audio/mp4",
    ".m4v": "video/mp4",
    ".map": "application/json",
    ".md": "text/markdown",
    ".mjs": "text/javascript",
    ".oga": "audio/ogg",
    ".ogg": "audio/ogg",
    ".ogv": "video/ogg",
    ".otf": "font/otf",
    ".ttf": "font/ttf",
    ".webmanifest": "application/manifest+json",
    ".webp": "image/webp",
    ".woff": "font/woff",
    ".woff2": "font/woff2",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
_TEXT_TYPE = re.compile(r"text/.+|.+[/+](json|xml|yaml|toml|javascript)")
_SCRIPT_TYPE = re.compile(r"(java|ecma|j|live)script")
_CSS_REFERENCE = re.compile(r"""(?:url\(\s*["']?|@import\s*["'])([^"')?#\n]{1,400})""", re.IGNORECASE)


def file_path(text: str, store_id: str) -> DocPath:
    """The file that is named by its path, its address on the site, or its bare name."""
    name = unquote(text.partition("?")[0]) if text.startswith("/files/") else text
    return named_file(name.lstrip("/").removeprefix(f"store/{store_id}/").removeprefix("files/"))


def named_file(name: str) -> DocPath:
    # macOS spells accents as two characters, and every page that links to the file as one.
    name = unicodedata.normalize("NFC", name)
    if not name or name.endswith("/"):
        raise ApiError("invalid", 'Give the file a name, such as "logo.png" or "photos/shop.jpg".')
    if len(name.encode(errors="replace")) > _MAX_NAME_BYTES:
        raise ApiError("invalid", f"A file's name, with its folders, is at most {_MAX_NAME_BYTES} bytes.")
    return parse_document(f"files/{name}", "", ())


def file_url(path: DocPath) -> str:
    return quote(f"/{path}")


def content_type_of(name: str) -> str | None:
    return _known_types().get(PurePosixPath(name).suffix.lower())


def is_text_type(content_type: str) -> bool:
    return bool(_TEXT_TYPE.fullmatch(content_type))


def attachment_blob(store_id: str, name: str) -> str:
    """Where an attachment is kept. `name` is a chat's id, or `{chat}/{attachment}`."""
    return f"_chats/{store_id}/{name}"


def is_script(content_type: str) -> bool:
    return bool(_SCRIPT_TYPE.search(content_type))


def files_used_by(stylesheet: DocPath, css: bytes) -> list[str]:
    references = (found.strip() for found in _CSS_REFERENCE.findall(css.decode(errors="replace")))
    urls = (
        urljoin(file_url(stylesheet), each) for each in references if ":" not in each and "//" not in each
    )
    return list(dict.fromkeys(quote(unquote(url)) for url in urls if url.startswith("/files/")))


@cache
def _known_types() -> dict[str, str]:
    # Not the machine's table, so that a name has the same type everywhere.
    return mimetypes.MimeTypes().types_map[True] | _TYPES
