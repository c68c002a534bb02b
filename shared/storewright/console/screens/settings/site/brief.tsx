// The store's brief: the standing notes that every assistant is given.

import { read, write } from "../../../client/api";
import { isRefusal } from "../../../client/http";
import { can } from "../../../client/store";
import { touches } from "../../../live/changes";
import { useQuery } from "../../../live/query";
import { Button, IconButton } from "../../../ui/button";
import { ask } from "../../../ui/dialog";
import { Field, Form, textOf } from "../../../ui/form";
import { Card, Table } from "../../../ui/layout";
import { Loaded } from "../../../ui/loaded";
import { toast } from "../../../ui/toasts";
import { useTyped } from "../parts/setting";

type Note = [id: string, text: string];

const LONGEST = 500;
const loadNotes = async () => (await read<{ notes?: Record<string, string> }>("setup/brief"))?.notes ?? {};

async function save(body: { note: string; replaces?: string; was?: string }) {
  await write("/project/brief/note", { ...body, via: "console" });
  toast("Saved. It counts from the next message, and History can undo it.");
}

function edit([replaces, text]: Note) {
  let was = text;
  return ask({
    title: "Edit the note",
    verb: "Save",
    body: (
      <Field label="Note">
        <textarea name="note" dir="auto" rows={4} maxLength={LONGEST} required defaultValue={text} />
      </Field>
    ),
    onSubmit: async (fields) => {
      try {
        await save({ note: textOf(fields, "note"), replaces, was });
      } catch (error) {
        // The refusal quotes the other wording, so a second try is an informed one.
        if (isRefusal(error, "conflict")) was = (await loadNotes())[replaces] ?? was;
        throw error;
      }
    },
  });
}

const NoteActions = ({ note: [replaces, was] }: { note: Note }) => (
  <div class="row">
    <Button class="small" onClick={() => edit([replaces, was])}>
      Edit
    </Button>
    <IconButton
      icon="trash"
      label={`Drop the note “${was.slice(0, 40)}”`}
      onClick={() => save({ note: "", replaces, was })}
    />
  </div>
);

function NewNote() {
  const typed = useTyped("note");
  const note = typed.text ?? "";
  const add = async () => {
    await save({ note });
    typed.noteSent();
  };
  return (
    <Form verb="Add" onSubmit={add}>
      <Field label="A new note" hint="Such as “Always write in British English”. Keep passwords and keys out of it.">
        <textarea
          dir="auto"
          rows={3}
          maxLength={LONGEST}
          required
          value={note}
          onInput={(event) => typed.type(event.currentTarget.value)}
        />
      </Field>
    </Form>
  );
}

export function Brief() {
  const query = useQuery("brief", loadNotes, (change) => touches(change, "setup/brief"));
  const mayEdit = can("brief.write");
  const columns = [
    { heading: "Note", cell: ([, text]: Note) => <div dir="auto">{text}</div> },
    ...(mayEdit ? [{ heading: "", cell: (note: Note) => <NoteActions note={note} /> }] : []),
  ];
  return (
    <Card title="The store's brief">
      <p class="muted">
        Every assistant and connected app is given these notes. Visitors never see them, and they need no publishing.
      </p>
      <Loaded query={query}>
        {(notes) =>
          Object.keys(notes).length ? (
            <Table label="Notes" columns={columns} rows={Object.entries(notes)} keyOf={([id]) => id} />
          ) : (
            <p class="muted">There are no notes yet.</p>
          )
        }
      </Loaded>
      {mayEdit ? <NewNote /> : <p class="muted">Only an owner can change them.</p>}
    </Card>
  );
}
