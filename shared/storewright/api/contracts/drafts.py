"""Saving what a person types into a document, while others write to it too."""

from typing import Any, NotRequired

from pydantic import Field, field_validator
from typing_extensions import TypedDict

from storewright.api.contracts.documents import ShownDocument
from storewright.api.contracts.route import STRUCTURE_RIGHTS, Route, WriteBody, Written
from storewright.api.shapes import Shape
from storewright.content.documents.limits import MAX_EDITS
from storewright.content.merging.values import Overlap, Side
from storewright.jsontext import Json


class FieldEdit(Shape):
    key: str = Field(pattern=r"^[^.]+$", description="A top-level key. Its value is merged leaf by leaf.")
    before: Any = Field(default=None, description="The value that the person began from.")
    after: Any = Field(default=None, description="What they have made of it. Absent, the key is removed.")


class SaveBody(WriteBody):
    path: str
    rev: int = Field(ge=0, description="The revision that the person opened; 0 if there was no document.")
    edits: list[FieldEdit] = Field(max_length=MAX_EDITS)
    start: Json = Field(default_factory=dict, description="With rev 0: what the new document begins with.")
    choices: dict[str, Side] = Field(default_factory=dict, description="By the id of a conflict.")

    @field_validator("edits")
    @classmethod
    def _each_key_once(cls, edits: list[FieldEdit]) -> list[FieldEdit]:
        if len({edit.key for edit in edits}) < len(edits):
            raise ValueError("each key may be edited once")
        return edits


class FieldProblem(TypedDict):
    # Dotted; empty where it is about the whole document.
    key: str
    # For a person to read beside the field.
    message: str


class SavedEdits(Written):
    # A purge finds the receipt by it, which may quote the document in a conflict.
    path: str
    # Send it with the next save. It is a new one once the last was published or undone.
    changeId: str
    # The keys of the edits that were not saved, because of `conflicts` or `problems`. The others were.
    unsaved: list[str]
    conflicts: list[Overlap]
    problems: list[FieldProblem]
    # As it is now. Absent if a new document could not be made.
    document: NotRequired[ShownDocument]


SAVE = Route(
    "/admin/save",
    "Save a person's edits of a document, merged with what others have changed since.",
    SaveBody,
    SavedEdits,
    needs="content.write",
    or_needs=STRUCTURE_RIGHTS,
    also_needs=("store.read",),
    changes_env=True,
    writes_documents=True,
)
