"""Opens a zip of an HTML theme, within limits on its entries, their size and their paths."""

import io
import re
import stat
import zipfile
import zlib

from storewright.errors import ApiError

MAX_ZIP_BYTES = 100 * 2**20
MAX_ENTRIES = 2000
MAX_ENTRY_BYTES = 25 * 2**20
MAX_UNPACKED_BYTES = 250 * 2**20
# With folders, and the litter that is left out.
_MAX_RECORDS = 10 * MAX_ENTRIES
_LITTER = re.compile(r"(^|/)(\.|__MACOSX/|(Thumbs\.db|desktop\.ini)$)")
_ESCAPES = re.compile(r"^/|^[A-Za-z]:|(^|/)\.\.(/|$)")
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError)


class Bundle:
    """An opened zip, whose methods block. It refuses before it reads any entry, unless one is damaged."""

    def __init__(self, content: bytes) -> None:
        # Counted first, since opening builds an object for each.
        if content.count(b"PK\x01\x02") > _MAX_RECORDS:
            raise _too_large(f"{MAX_ENTRIES} files")
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(content), metadata_encoding="utf-8")
        except UnicodeDecodeError:
            raise ApiError(
                "invalid", "A name in this zip is not UTF-8. Zip it again, or rename it."
            ) from None
        except _DAMAGE:
            raise ApiError(
                "invalid", "A template bundle is a zip file, and this is not a whole one."
            ) from None
        self._entries = _without_wrapper(_files(self._zip))
        if not self._entries:
            raise ApiError("invalid", "This zip holds no files.")
        if len(self._entries) > MAX_ENTRIES:
            raise _too_large(f"{MAX_ENTRIES} files")
        if sum(entry.file_size for entry in self._entries.values()) > MAX_UNPACKED_BYTES:
            raise _too_large(f"{MAX_UNPACKED_BYTES // 2**20} MiB, unpacked")

    @property
    def names(self) -> list[str]:
        return list(self._entries)

    def check(self) -> None:
        for name in self._entries:
            self.read(name)

    def read(self, name: str) -> bytes:
        try:
            with self._zip.open(self._entries[name]) as entry:
                # With a length, no more than that is inflated, whatever the data would expand to.
                return entry.read(self._entries[name].file_size + 1)
        except _DAMAGE:
            raise ApiError("invalid", f'"{name[:200]}" is damaged in this zip.') from None


def _files(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    files: dict[str, zipfile.ZipInfo] = {}
    for entry in archive.infolist():
        name = entry.filename.replace("\\", "/").removeprefix("./")
        shown = f'"{name[:200]}"'
        if _ESCAPES.search(name):
            raise ApiError("invalid", f"{shown} points outside the zip's own folder.")
        if not name or name.endswith("/") or _LITTER.search(name) or stat.S_ISLNK(entry.external_attr >> 16):
            continue
        if name in files:
            raise ApiError("invalid", f"{shown} is in this zip twice.")
        if entry.flag_bits & 1 or entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ApiError("invalid", f"{shown} is encrypted, or not compressed with Deflate. Zip it again.")
        if entry.file_size > MAX_ENTRY_BYTES:
            raise _too_large(f"{MAX_ENTRY_BYTES // 2**20} MiB in one file, and {shown} is larger")
        files[name] = entry
    return files


def _without_wrapper(files: dict[str, zipfile.ZipInfo]) -> dict[str, zipfile.ZipInfo]:
    """Drops the outer folder, under which zipping a folder puts everything."""
    if all("/" in name for name in files) and len({name.partition("/")[0] for name in files}) == 1:
        return {name.partition("/")[2]: entry for name, entry in files.items()}
    return files


def _too_large(limit: str) -> ApiError:
    return ApiError("too_large", f"A template bundle holds at most {limit}.")
