"""Store paths: what may exist, and where. Every path from outside passes through here."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from storewright.errors import ApiError

Env = Literal["demo", "prod"]

MAX_PATH_BYTES = 400
LAYOUT = "layout"
LAYOUT_PATH = f"templates/web/{LAYOUT}"
SETUP_DOCUMENTS = ("web", "design", "data", "elements", "commerce", "translations", "brief")
# The folders beside the locales. Their ids may contain slashes.
FOLDERS = (
    "setup",
    "schemas",
    "elements",
    "templates/web",
    "templates/store",
    "files",
    "services",
    "redirects",
    "slugs",
)
# Names that a collection cannot take.
RESERVED_KEYS = frozenset(
    {
        "store",
        "setup",
        "schemas",
        "elements",
        "templates",
        "files",
        "services",
        "customers",
        "slugs",
        "general",
        "redirects",
        LAYOUT,
    }
)

STORE_ID = re.compile(r"(?!.*--)[a-z0-9]([a-z0-9-]{0,48}[a-z0-9])?")
LOCALE = re.compile(r"[a-z]{2,3}(-[A-Za-z0-9]{2,8}){0,2}")
_COLLECTION = re.compile(r"[A-Za-z][\w-]{0,63}", re.ASCII)
_ID = re.compile(r"\w[\w.-]{0,127}")
_FILE_SEGMENT = re.compile(r"[^.\\\x00-\x1f\x7f][^\\\x00-\x1f\x7f]*")
_SHAPES = "A content path is {locale}/{collection}/{id}; the other folders are " + ", ".join(FOLDERS) + "."


@dataclass(frozen=True, order=True)
class DocPath:
    """Where a document is. `folder` is `store`, one of `FOLDERS`, or `{locale}/{collection}`."""

    folder: str
    id: str

    def __str__(self) -> str:
        return f"{self.folder}/{self.id}"

    @classmethod
    def stored(cls, text: str) -> "DocPath":
        """Reads a path that this product wrote, and which so needs no checking."""
        for folder in ("store", *FOLDERS):
            if text.startswith(f"{folder}/"):
                return cls(folder, text[len(folder) + 1 :])
        folder, document_id = text.rsplit("/", 1)
        return cls(folder, document_id)

    @property
    def is_content(self) -> bool:
        return self.folder != "store" and self.folder not in FOLDERS

    @property
    def locale(self) -> str:
        return self.folder.partition("/")[0]

    @property
    def collection(self) -> str:
        return self.folder.partition("/")[2]

    @property
    def family(self) -> str:
        """What an entry's locales have in common; any other document is a family of one."""
        return f"*/{self.collection}/{self.id}" if self.is_content else str(self)

    @property
    def schema_ids(self) -> tuple[str, str]:
        """Where an entry's schema and template are looked for: its own, then its collection's."""
        return f"general/{self.collection}/{self.id}", self.collection

    def in_locale(self, locale: str) -> "DocPath":
        return DocPath(f"{locale}/{self.collection}", self.id)


REGISTRY = DocPath("setup", "data")
WEB_SETTINGS = DocPath("setup", "web")
BRIEF = DocPath("setup", "brief")


def parse_document(text: str, store_id: str, locales: Sequence[str]) -> DocPath:
    relative = _confine(text, store_id)
    if not relative:
        return DocPath("store", store_id)
    for folder in FOLDERS:
        if relative.startswith(f"{folder}/"):
            return DocPath(folder, _folder_id(folder, relative[len(folder) + 1 :]))
    parent, _, entry_id = relative.rpartition("/")
    if not parent or parent in locales or relative in FOLDERS:
        raise ApiError("invalid", f'"{text}" is not a document; add its id, or list it instead. {_SHAPES}')
    return DocPath(_content_folder(parent, store_id, locales, f"/{entry_id}"), _checked_id(entry_id))


def parse_folder(text: str, store_id: str, locales: Sequence[str]) -> str:
    relative = _confine(text, store_id)
    return relative if relative in FOLDERS else _content_folder(relative, store_id, locales)


def check_collection_key(key: str) -> str:
    if key in RESERVED_KEYS:
        raise ApiError("invalid", f'"{key}" is reserved and cannot be a collection. {_SHAPES}')
    if not _COLLECTION.fullmatch(key):
        raise ApiError(
            "invalid",
            f'"{key}" cannot be a collection: use letters, digits, _ and -, starting with a letter.',
        )
    return key


def report_hint(collection: str) -> str:
    """A sentence to append, for a name that may well mean the orders or what forms have received."""
    if collection.lower() not in ("order", "orders", "sales", "forms", "submissions"):
        return ""
    return " Orders and form entries are no collection: readReport gives their totals."


def _confine(text: str, store_id: str) -> str:
    """The path relative to this store's root, which is itself the empty string."""
    if len(text.encode(errors="replace")) > MAX_PATH_BYTES:
        raise ApiError("invalid", f"A path is at most {MAX_PATH_BYTES} bytes.")
    segments = text.strip("/").split("/")
    if any(segment in ("", ".", "..") for segment in segments):
        raise ApiError("invalid", f'The path "{text}" is empty, or has an empty or dot segment. {_SHAPES}')
    if segments[0] == "store":
        if segments[1:2] != [store_id]:
            raise ApiError("forbidden", f'"{text}" is outside this store, whose root is store/{store_id}.')
        segments = segments[2:]
    if segments and segments[0].lower() == "customers":
        raise ApiError(
            "forbidden",
            "customers/ holds orders and form entries, and is closed to every tool. readReport gives totals.",
        )
    return "/".join(segments)


def _content_folder(text: str, store_id: str, locales: Sequence[str], tail: str = "") -> str:
    match text.split("/"):
        case [locale, collection] if locale in locales:
            return f"{locale}/{check_collection_key(collection)}"
        case [locale, _] if LOCALE.fullmatch(locale):
            raise ApiError(
                "invalid",
                f'"{text}{tail}" does not start with one of this store\'s locales: {", ".join(locales)}. '
                f'To add a language, first add it to "locales" in store/{store_id}: see the rule languages.',
            )
        case [collection] if collection and collection not in locales:
            choices = [f"{locale}/{check_collection_key(collection)}" for locale in locales]
            if len(choices) == 1:
                return choices[0]
            options = " or ".join(choice + tail for choice in choices)
            raise ApiError(
                "invalid",
                f'"{text}{tail}" names no locale, and this store has several. Use {options}.'
                + report_hint(collection),
            )
    raise ApiError("invalid", f'"{text}{tail}" is not a path in this store. {_SHAPES}')


def _checked_id(text: str) -> str:
    if not _ID.fullmatch(text):
        raise ApiError(
            "invalid",
            f'"{text}" cannot be an id: use up to 128 letters, digits, _, - and dots, as in "my-page".',
        )
    return text


def _folder_id(folder: str, text: str) -> str:
    if folder == "setup":
        if text not in SETUP_DOCUMENTS:
            raise ApiError("invalid", f"There is no setup/{text}. setup/ holds {', '.join(SETUP_DOCUMENTS)}.")
    elif folder == "files":
        if not all(_FILE_SEGMENT.fullmatch(segment) for segment in text.split("/")):
            raise ApiError("invalid", f'"{text}" cannot be a file name: it has a hidden or unprintable part.')
    elif folder in ("elements", "templates/store", "services", "redirects", "slugs"):
        _checked_id(text)
    elif (folder, text) != ("templates/web", LAYOUT):
        match text.split("/"):
            case [collection]:
                check_collection_key(collection)
            case ["general", collection, entry_id]:
                check_collection_key(collection)
                _checked_id(entry_id)
            case _:
                raise ApiError(
                    "invalid",
                    f'"{text}" is not a schema id. Use a collection\'s key, or general/{{collection}}/{{id}} '
                    "for one document's own.",
                )
    return text
