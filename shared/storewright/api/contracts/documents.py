"""Reading and writing a store's documents."""

from collections.abc import Callable
from typing import Literal, NotRequired

from pydantic import Field, field_validator, with_config
from typing_extensions import TypedDict

from storewright.api.contracts.route import STRUCTURE_RIGHTS, A, B, P, Route, StoreBody, WriteBody, Written
from storewright.api.shapes import Shape
from storewright.content.documents.limits import MAX_EDITS, MAX_WRITES
from storewright.content.documents.readings import Readings
from storewright.jsontext import Json, are_texts

MAX_PAGE_BYTES = 4 * 1024 * 1024

EntryStatus = Literal["draft", "scheduled", "deleted"]


class ReadDocumentBody(StoreBody):
    path: str
    fields: list[str] | None = None
    rev: int | None = Field(default=None, ge=1)
    # Adds what only an editor needs: its node ids, and when it was `updated`.
    editing: bool = False


class ListDocumentsBody(StoreBody):
    path: str
    fields: list[str] | None = None
    where: Json | None = None
    order_by: str | None = None
    search: str | None = Field(
        default=None,
        max_length=300,
        description="Words that must all occur. With no order, the best come first.",
    )
    facets: list[str] | None = Field(
        default=None, description="Keys whose values are counted over all pages."
    )
    limit: int = Field(default=25, ge=1, le=200)
    cursor: str | None = None
    offset: int = Field(default=0, ge=0, description="How many documents to skip. A cursor overrides it.")
    with_originals: bool = Field(
        default=False, description="List each entry once: its translation, or else its original."
    )
    entry_status: Literal["published", "draft", "scheduled"] | None = Field(
        default=None, description="Only entries with this status, which an original gives its translations."
    )
    max_bytes: int = Field(default=MAX_PAGE_BYTES, ge=1, le=MAX_PAGE_BYTES)
    # Says so if the store has never had this collection, and refuses one that looks like a misspelling.
    check_path: bool = False
    # Shows the copies of general values that translations store, even if the original's have replaced them.
    stored: bool = False
    editing: bool = False


class CountDocumentsBody(StoreBody):
    paths: list[str] = Field(max_length=200)


class SearchDocumentsBody(StoreBody):
    query: str = Field(max_length=300)
    path: str | None = None
    where: Json | None = None
    limit: int = Field(default=20, ge=1, le=50)
    cursor: str | None = None


class DocumentBody(WriteBody):
    path: str
    # 0 stands for a document that does not exist.
    rev: int | None = Field(default=None, ge=0)


class TextEdit(Shape):
    key: str = Field(description='A text\'s dotted key; rich text is at "body.value".')
    search: str = Field(description="Must occur exactly once.")
    replace: str


class CreateDocumentBody(DocumentBody):
    values: Json = Field(default_factory=dict)
    edits: list[TextEdit] = Field(default_factory=list, max_length=MAX_EDITS)
    # Those keys of `values` that replace what is stored, instead of merging into it.
    whole: list[str] = Field(default_factory=list)
    unless_in_use: bool = Field(
        default=False, description="Refuse the write if it removes something that is in use."
    )


class UpdateDocumentBody(CreateDocumentBody):
    action: Literal["merge", "delete"] = "merge"
    keys: list[str] = Field(default_factory=list)


class RestoreDocumentBody(DocumentBody):
    version: int = Field(ge=1)


class Replacement(Shape):
    path: str
    rev: int = Field(ge=0)
    # Absent, the document is deleted.
    values: Json | None = None
    read: Readings = Field(default_factory=dict)


class FileText(Shape):
    path: str
    rev: int = Field(ge=0)
    content: str


class ReplaceDocumentsBody(WriteBody):
    writes: list[Replacement] = Field(max_length=MAX_WRITES)
    texts: list[FileText] = Field(default_factory=list, max_length=20, description="Text files to write.")
    # The revs of the other documents from which the writes were worked out.
    based_on: dict[str, int] = Field(default_factory=dict)
    # The caller's own result, which is kept in the receipt and so comes back on a repeat.
    answer: Json = Field(default_factory=dict)

    @field_validator("answer")
    @classmethod
    def _can_be_added_to(cls, answer: Json) -> Json:
        if not are_texts(answer.get("alsoWritten", [])):
            raise ValueError('its "alsoWritten" must be a list of paths')
        if not isinstance(answer.get("warning", ""), str):
            raise ValueError('its "warning" must be a text')
        return answer


class ShownDocument(TypedDict):
    path: str
    rev: int
    values: Json
    # With `editing`: seconds since 1970, or null for an earlier revision.
    updated: NotRequired[float | None]
    # For a translation whose entry is not simply published.
    entryStatus: NotRequired[EntryStatus]


class ValueCount(TypedDict):
    value: str | int | float | bool
    count: int


class DocumentPage(TypedDict):
    documents: list[ShownDocument]
    # How many match, on all pages.
    total: int
    # By key, the commonest values first.
    facets: NotRequired[dict[str, list[ValueCount]]]
    cursor: NotRequired[str]
    warning: NotRequired[str]


class DocumentCounts(TypedDict):
    # By folder.
    counts: dict[str, int]


class SearchHit(TypedDict):
    path: str
    title: str
    excerpt: str
    rev: int


class SearchPage(TypedDict):
    results: list[SearchHit]
    total: int
    cursor: NotRequired[str]
    note: NotRequired[str]
    warning: NotRequired[str]


class WrittenDocument(Written):
    path: str
    rev: int
    changeId: str
    # The other documents that the write reached, such as an entry's translations.
    alsoWritten: NotRequired[list[str]]
    # Where a schema has carried its data along: how many documents changed. Only the first are listed.
    total: NotRequired[int]
    unchanged: NotRequired[Literal[True]]


@with_config(extra="allow")
class ReplacedDocuments(Written):
    """The request's own `answer`, with these keys added."""

    changeId: str
    alsoWritten: NotRequired[list[str]]
    unchanged: NotRequired[Literal[True]]


def _writing(path: str, summary: str, body: Callable[P, B], answer: type[A]) -> Route[P, B, A]:
    return Route(
        path,
        summary,
        body,
        answer,
        needs="content.write",
        or_needs=STRUCTURE_RIGHTS,
        also_needs=("store.read",),
        changes_env=True,
        writes_documents=True,
    )


READ = Route("/admin/read", "Read a document.", ReadDocumentBody, ShownDocument, needs="store.read")
LIST = Route("/admin/list", "List a folder's documents.", ListDocumentsBody, DocumentPage, needs="store.read")
COUNT = Route(
    "/admin/counts", "Count the documents in folders.", CountDocumentsBody, DocumentCounts, needs="store.read"
)
SEARCH = Route(
    "/admin/search",
    "Search entries, or one folder, for words.",
    SearchDocumentsBody,
    SearchPage,
    needs="store.read",
)
CREATE = _writing(
    "/admin/create",
    "Merge values into a document, creating it if there is none.",
    CreateDocumentBody,
    WrittenDocument,
)
UPDATE = _writing(
    "/admin/update",
    "Merge values into a document, or delete some of its keys.",
    UpdateDocumentBody,
    WrittenDocument,
)
RESTORE = _writing(
    "/admin/restore", "Save an earlier version of a document again.", RestoreDocumentBody, WrittenDocument
)
REPLACE = _writing(
    "/admin/replace",
    "Replace or delete several documents at once, each only if it is still at its rev.",
    ReplaceDocumentsBody,
    ReplacedDocuments,
)
DELETE = _writing("/admin/delete", "Delete a document.", DocumentBody, WrittenDocument)
