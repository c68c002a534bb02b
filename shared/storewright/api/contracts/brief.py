"""The route that changes one note of the store's brief. It is read as any other document is."""

from typing import NotRequired

from pydantic import Field

from storewright.api.contracts.documents import WrittenDocument
from storewright.api.contracts.route import Route, WriteBody
from storewright.content.settings.brief import MAX_NOTE_CHARACTERS


class NoteBody(WriteBody):
    note: str = Field(default="", max_length=MAX_NOTE_CHARACTERS)
    replaces: str | None = Field(
        default=None, max_length=100, description="The id of the note to correct or, with no `note`, to drop."
    )
    was: str | None = Field(
        default=None,
        max_length=MAX_NOTE_CHARACTERS,
        description="That note's text as you read it. If it has changed since, this is a `conflict`.",
    )


class WrittenNote(WrittenDocument):
    # Absent where the note was dropped.
    noteId: NotRequired[str]


WRITE_NOTE = Route(
    "/project/brief/note",
    "Add, correct or drop a note of the store's brief, which both environments share.",
    NoteBody,
    WrittenNote,
    needs="brief.write",
    writes_documents=True,
)
