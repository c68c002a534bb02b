// Making a store, from a starter or as a copy.

import { useState } from "preact/hooks";
import { core } from "../client/api";
import type { BodyOf } from "../client/http";
import { store } from "../client/store";
import { ChosenList } from "../screens/settings/parts/chosen-list";
import { languages } from "../screens/settings/parts/names";
import { Options } from "../screens/settings/parts/options";
import { ask } from "../ui/dialog";
import { Choice, Field, textOf } from "../ui/form";
import { languageName } from "../ui/words";

type Start = NonNullable<BodyOf<"/project/stores/create">["starter"]> | "sample";

const STARTS: [Start, string, string][] = [
  ["shop", "A shop", "Example products, their listing and a cart"],
  ["blog", "A blog", "Example articles, their listing and a feed"],
  ["business", "A business's site", "Home, Services, About and Contact"],
  ["empty", "An empty site", "A front page, and sections to build with"],
  ["sample", "The sample shop", "A finished pottery, in English and French"],
];
const LONGEST_ID = 50;

/** Only a suggestion: the id is part of a host name, so it has Latin letters alone. */
const idFor = (name: string) =>
  (
    name
      .normalize("NFD")
      .replace(/\p{M}/gu, "")
      .toLowerCase()
      .match(/[a-z0-9]+/g) ?? []
  )
    .join("-")
    .slice(0, LONGEST_ID)
    .replace(/-$/, "");

function IdField({ suggested = "" }: { suggested?: string }) {
  const [typed, setTyped] = useState<string>();
  return (
    <Field label="Id" hint="Lower-case letters, digits and hyphens. It is part of the store's address, and stays.">
      <input
        name="id"
        required
        maxLength={LONGEST_ID}
        pattern="[a-z0-9]+(-[a-z0-9]+)*"
        autocapitalize="off"
        value={typed ?? suggested}
        onInput={(event) => setTyped(event.currentTarget.value)}
      />
    </Field>
  );
}

function StoreFields() {
  const [name, setName] = useState("");
  const [start, setStart] = useState<Start>("empty");
  const [main, setMain] = useState("en");
  return (
    <>
      <Field label="Name">
        <input name="name" required dir="auto" value={name} onInput={(event) => setName(event.currentTarget.value)} />
      </Field>
      <IdField suggested={idFor(name)} />
      <fieldset class="stack">
        <legend>Start with</legend>
        {STARTS.map(([value, label, detail]) => (
          <Choice
            key={value}
            isRadio
            name="start"
            {...{ value, label, detail }}
            checked={value === start}
            onChange={() => setStart(value)}
          />
        ))}
      </fieldset>
      <div class="stack" hidden={start === "sample"}>
        <Field label="Main language" hint="The example texts come in English, French, German and Spanish.">
          <select name="locales" value={main} onChange={(event) => setMain(event.currentTarget.value)}>
            <Options of={languages} />
          </select>
        </Field>
        <ChosenList
          label="Further languages"
          hint="You can add more later."
          name="locales"
          options={languages}
          nameOf={languageName}
        />
      </div>
    </>
  );
}

function enter(storeId: string) {
  history.replaceState(null, "", `#/${storeId}`);
  location.reload();
}

async function create(fields: FormData) {
  const storeId = textOf(fields, "id");
  const start = textOf(fields, "start") as Start;
  const locales = [...new Set(fields.getAll("locales").map(String))];
  const contents = start === "sample" ? { sample: true } : { starter: start, locales };
  await core("/project/stores/create", { storeId, name: textOf(fields, "name"), ...contents });
  enter(storeId);
}

export const newStore = () => ask({ title: "New store", verb: "Create", body: <StoreFields />, onSubmit: create });

export const duplicateStore = () =>
  ask({
    title: `Duplicate ${store.value.name}`,
    verb: "Duplicate",
    body: (
      <>
        <p class="muted">
          The copy gets the content, files, history, orders and members. Domains, tokens and service secrets stay
          behind.
        </p>
        <IdField />
      </>
    ),
    onSubmit: async (fields) => enter((await core("/project/stores/copy", { to: textOf(fields, "id") })).storeId),
  });
