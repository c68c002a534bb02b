// An element that is placed in a field, with that element's own fields.

import { useContext } from "preact/hooks";
import { core, read } from "../client/api";
import type { Values } from "../client/http";
import { valueAt } from "../drafts/values";
import { touches } from "../live/changes";
import { usePages } from "../live/pages";
import { useQuery } from "../live/query";
import { Button } from "../ui/button";
import { Dialog, showDialog } from "../ui/dialog";
import { Loaded, ShowMore } from "../ui/loaded";
import { words } from "../ui/words";
import { asText, type ControlProps, Setting, useControl } from "./context";
import { Members } from "./control";
import type { Declared } from "./declared";
import { Group } from "./labelled";

interface Element {
  name?: string;
  fields?: Declared[];
  sample?: Values;
  section?: boolean;
}

function ElementChoices({ isForSections, onChoose }: { isForSections: boolean; onChoose: (id: string) => unknown }) {
  const pages = usePages("elements", async (cursor) => {
    const page = await core("/admin/list", { path: "elements", fields: ["name", "section"], limit: 100, cursor });
    return { rows: page.documents, cursor: page.cursor };
  });
  return (
    <Loaded query={pages}>
      {({ rows }) => {
        const sections = rows.filter(({ values }) => values.section);
        return (
          <>
            {rows.length === 0 && <p class="muted">This site has no elements yet.</p>}
            <div class="columns">
              {(isForSections && sections.length ? sections : rows).map(({ path, values }) => {
                const id = path.slice("elements/".length);
                return (
                  <Button key={id} onClick={() => onChoose(id)}>
                    {asText(values.name) || words(id)}
                  </Button>
                );
              })}
            </div>
            <ShowMore pages={pages} />
          </>
        );
      }}
    </Loaded>
  );
}

/** Gives a placement that starts with the element's sample. */
export function chooseElement(isForSections = false) {
  return showDialog<{ type: "element"; id: string; data: Values }>((close) => (
    <Dialog title={isForSections ? "Add a section" : "Choose an element"} onClose={close}>
      <ElementChoices
        isForSections={isForSections}
        onChoose={async (id) =>
          close({ type: "element", id, data: (await read<Element>(`elements/${id}`))?.sample ?? {} })
        }
      />
    </Dialog>
  ));
}

export function Placement(props: ControlProps) {
  const setting = useContext(Setting);
  const { set, clear, readOnly } = useControl(props);
  const id = asText(valueAt(props.value, ["id"]));
  const data = valueAt(props.value, ["data"]);
  const element = useQuery(
    id,
    async () => (id ? read<Element>(`elements/${id}`) : null),
    (change) => touches(change, `elements/${id}`),
  );
  const choose = async () => {
    const chosen = await chooseElement();
    // What was typed for the last element is kept, and shows wherever the new one has the same field.
    if (chosen) set({ ...chosen, data: Object.assign({}, chosen.data, data) });
  };
  return (
    <Group {...props} isBoxed>
      {!props.isLabelHidden && (
        <div class="row">
          <span class="muted">{id ? (element.data?.name ?? words(id)) : "None yet"}</span>
          {!readOnly && (
            <Button class="small" onClick={choose}>
              {id ? "Use another element" : "Choose an element"}
            </Button>
          )}
          {id && !readOnly && (
            <Button class="small quiet" aria-label={`Remove ${props.label}`} onClick={() => clear()}>
              Remove
            </Button>
          )}
        </div>
      )}
      {id && (
        <Loaded query={element}>
          {(found) => (
            <Setting.Provider value={{ ...setting, schemaId: undefined }}>
              {!found && <p class="notice">This element has been deleted, so the page shows nothing here.</p>}
              {found && !found.fields?.length && <p class="muted">There is nothing to fill in.</p>}
              <Members fields={found?.fields ?? []} value={data} at={[...props.at, "data"]} />
            </Setting.Provider>
          )}
        </Loaded>
      )}
    </Group>
  );
}
