import { write } from "../../client/api";
import { touches } from "../../live/changes";
import { useQuery } from "../../live/query";
import { words } from "../../ui/words";
import { CodeAssistant } from "../building/assistant";
import { askForNew, Building, type Item, idFor, listFolder, textIn } from "../building/building";
import type { ScreenProps } from "../props";
import { ElementEditor } from "./element";

async function listElements(): Promise<Item[]> {
  const items = (await listFolder("elements", ["name", "section"])).map(({ id, values }) => ({
    id,
    name: textIn(values.name) || words(id),
    group: values.section ? "Sections of pages" : "",
  }));
  return items.toSorted((one, other) => one.group.localeCompare(other.group) || one.name.localeCompare(other.name));
}

async function create(name: string) {
  const id = idFor(name, await listElements(), "element");
  const values = { name, fields: [{ key: "text", kind: "text" }], html: "<p>{{text}}</p>", sample: { text: name } };
  await write("/admin/create", { path: `elements/${id}`, values, rev: 0, via: "console" });
  return id;
}

export function Elements({ parts }: ScreenProps) {
  const items = useQuery("elements", listElements, (change) => touches(change, "elements/"));
  return (
    <Building
      screen="elements"
      heading="Elements"
      noun="element"
      items={items}
      id={parts.join("/")}
      onAdd={() => askForNew("elements", "element", create)}
      editor={({ id }) => <ElementEditor key={id} id={id} />}
      assistant={({ id }) => (
        <CodeAssistant
          key={id}
          mode="element"
          id={id}
          path={`elements/${id}`}
          name="Element assistant"
          example="Add a second button"
        />
      )}
    />
  );
}
