"""Changes one note of the store's brief.

Both environments use the one copy, which is kept with demo's documents so that it is journaled and undone
like them. It is never marked as unpublished, so no publish, release or client's review carries it.
"""

from storewright.api.contracts.brief import WRITE_NOTE, NoteBody, WrittenNote
from storewright.content.documents.paths import BRIEF
from storewright.content.settings.brief import id_for, notes_in
from storewright.core.calls import Call, implements
from storewright.core.commits.commit import commit
from storewright.core.commits.draft import Draft
from storewright.core.commits.receipts import Receipt
from storewright.core.journal.change_set import ChangeSet
from storewright.errors import ApiError


@implements(WRITE_NOTE)
async def write_note(call: Call, body: NoteBody) -> WrittenNote:
    note = " ".join(body.note.split())
    if not note and not body.replaces:
        raise ApiError("invalid", 'Give a "note", or in "replaces" the id of one to drop.')

    async def plan(draft: Draft) -> WrittenNote:
        await draft.root()
        notes = notes_in(await draft.stored(BRIEF))
        if body.replaces and body.was is not None and (now := notes.get(body.replaces)) != body.was:
            since = "dropped this note" if now is None else f"changed this note to “{now}”"
            raise ApiError("conflict", f"Someone has {since} since you opened it. Nothing was saved.")
        if body.replaces and body.replaces not in notes:
            known = ", ".join(notes) or "none"
            raise ApiError("not_found", f'The brief has no note "{body.replaces}". Its ids are: {known}.')
        note_id = body.replaces or _place_of(note, notes)
        if note:
            notes[note_id] = note
        else:
            del notes[note_id]
        await draft.stage(BRIEF, {"notes": notes})
        answer = WrittenNote(path=str(BRIEF), rev=await draft.rev(BRIEF), changeId=draft.change.id)
        if note:
            answer["noteId"] = note_id
        if not draft.changed:
            answer["unchanged"] = True
        return answer

    change = ChangeSet.of(call.caller, body, "demo")
    return await commit(call, change, plan, receipt=Receipt.of(call.caller, body))


def _place_of(note: str, notes: dict[str, str]) -> str:
    """The id that this very text has already, or else a free one. A corrected note keeps its first id."""
    if same_text := [note_id for note_id, text in notes.items() if text == note]:
        return same_text[0]
    note_id = id_for(note)
    while note_id in notes:
        note_id = id_for(note_id)
    return note_id
