// The store's brief: the standing notes that every assistant is given.

import { announce, can, core, read } from "../lib/api.js";
import { button, card, field, formDialog, h, iconButton, muted, row, table, toast } from "../lib/ui.js";
import { form } from "../sign-in/dom.js";

const box = (value = "") => h("textarea", { name: "note", rows: 3, maxLength: 500, required: true, value });

export async function brief(again) {
  const notes = Object.entries((await read("setup/brief"))?.notes ?? {});
  const mayEdit = can("brief.write");
  const write = async (body) => {
    await core("/project/brief/note", { ...body, via: "console" });
    toast("Saved. It counts from the next message, and History can undo it.");
    announce();
    again();
  };
  const line = ([replaces, text]) => {
    let was = text;
    const change = async (note) => {
      try {
        await write({ note, replaces, was });
      } catch (error) {
        // The refusal quotes the other wording, so a second try is an informed one.
        if (error.code === "conflict") was = (await read("setup/brief"))?.notes?.[replaces] ?? was;
        throw error;
      }
    };
    const edit = () => formDialog("Edit the note", "Save", ({ note }) => change(note), field("Note", box(text)));
    const drop = iconButton("trash", `Drop the note “${text.slice(0, 40)}”`, () => change(""));
    return [text, mayEdit && row(button("Edit", edit, "small"), drop)];
  };
  return card(
    "The store's brief",
    muted(
      "Every assistant and connected app is given these notes. Visitors never see them, and they need no publishing.",
    ),
    notes.length ? table(["Note", ""], notes.map(line)) : muted("There are no notes yet."),
    mayEdit
      ? form(
          (data) => write({ note: data.get("note") }),
          field("A new note", box(), "Such as “Always write in British English”. Keep passwords and keys out of it."),
          row(h("button", { className: "primary" }, "Add")),
        )
      : muted("Only an owner can change them."),
  );
}
