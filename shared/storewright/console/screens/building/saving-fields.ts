// Saves a change of fields at once, with the values that it carries along, as one change that can be undone.

import { core } from "../../client/api";
import type { Shape, Values } from "../../client/http";
import { plainly } from "../../client/problems";
import type { Declaration } from "../../fields/declaring/declarations";
import type { FieldsChange } from "../../fields/declaring/field-list";
import { toastChange } from "../../review/change";
import { toast } from "../../ui/toasts";

interface Request {
  fields: Values[];
  renames: Record<string, string>;
  rev: number;
  via: string;
}

export const declaredIn = (fields: unknown) => (Array.isArray(fields) ? (fields as Declaration[]) : []);

/** The change is made to the fields as they are now, so a colleague's change of another field stays. */
export async function saveFields(
  path: string,
  { apply, renamed, said }: FieldsChange,
  send: (request: Request) => Promise<Shape<"WrittenDocument">>,
) {
  const { values, rev } = await core("/admin/read", { path });
  const renames = renamed ? { [renamed.from.join(".")]: renamed.to } : {};
  const fields = apply(declaredIn(values.fields)).map((field) => ({ ...field }));
  const done = await send({ fields, renames, rev, via: "console" });
  if (said && !done.unchanged) toastChange(said, done.changeId);
  // The person has just been told what removing a field means.
  const warning = done.warning?.replace(/No longer declared .*?\.(?= |$)/, "").trim();
  if (warning) toast(plainly(warning), "notice");
}
