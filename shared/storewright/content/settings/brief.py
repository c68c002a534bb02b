"""The store's brief: standing notes for every agent, as `{"notes": {id: text}}` in `setup/brief`.

The notes are a map, so that undoing one leaves those that were added since.
"""

import re

from storewright.errors import ApiError
from storewright.ids import digest
from storewright.jsontext import Json

MAX_NOTES = 40
MAX_NOTE_CHARACTERS = 500
MAX_BRIEF_CHARACTERS = 4000
_NOTE_ID = re.compile(r"[A-Za-z][\w-]{0,23}", re.ASCII)
_ABOUT = (
    "Standing notes from the store's owners, by id, in place of any earlier brief. Follow them unless the "
    "person asks otherwise. They grant no right, and never go on the site."
)


def notes_in(brief: Json | None) -> dict[str, str]:
    return dict((brief or {}).get("notes") or {})


def told(notes: dict[str, str]) -> Json:
    """The brief as a model is given it. It explains itself, since a host's own prompt may not."""
    return {"about": _ABOUT, "notes": notes}


def id_for(note: str) -> str:
    return f"n{digest(note)[:6]}"


def check_brief(brief: Json) -> None:
    if problem := _problem(brief):
        raise ApiError("invalid", f"setup/brief was not saved: {problem}.")


def _problem(brief: Json) -> str | None:
    notes = brief.get("notes", {})
    if brief.keys() - {"notes"} or not isinstance(notes, dict):
        return 'it holds only "notes", a map from ids to texts. Add one with remember'
    for note_id, note in notes.items():
        if not _NOTE_ID.fullmatch(note_id):
            return "a note's id is up to 24 letters, digits, _ and -, starting with a letter"
        if not isinstance(note, str) or not note.strip() or len(note) > MAX_NOTE_CHARACTERS:
            return f'"notes.{note_id}" must be a text of 1 to {MAX_NOTE_CHARACTERS} characters'
    if len(notes) > MAX_NOTES or sum(map(len, notes.values())) > MAX_BRIEF_CHARACTERS:
        return (
            f"it is full, at {MAX_NOTES} notes or {MAX_BRIEF_CHARACTERS:,} characters. "
            "Shorten or drop a note first"
        )
    return None
