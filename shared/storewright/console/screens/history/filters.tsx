// History's filters. They are kept in the address.

import { core, read } from "../../client/api";
import { plainly } from "../../client/problems";
import { pickEntry } from "../../entries/picker";
import { useQuery } from "../../live/query";
import { STATES } from "../../review/change";
import { wayName } from "../../review/makers";
import { Button } from "../../ui/button";
import { place, setQuery } from "../../ui/place";

export function chosenFilters() {
  const { subject, via, path, state } = place.value.query;
  return { subject, via, path, state: (["unpublished", "live", "undone"] as const).find((each) => each === state) };
}

function Choose(props: { label: string; name: string; any: string; options: [string, string][] }) {
  const { label, name, any, options } = props;
  return (
    <select
      aria-label={label}
      value={place.value.query[name] ?? ""}
      onChange={(event) => setQuery({ [name]: event.currentTarget.value })}
    >
      <option value="">{any}</option>
      {options.map(([value, text]) => (
        <option key={value} value={value}>
          {text}
        </option>
      ))}
    </select>
  );
}

async function nameOf(path: string) {
  const title = (await read(path))?.title;
  return typeof title === "string" && title ? title : plainly(path);
}

async function chooseEntry() {
  const entry = await pickEntry();
  if (entry) setQuery({ path: entry.path });
}

export function Filters() {
  const filters = chosenFilters();
  const { path } = filters;
  const { subjects = [], vias = [] } = useQuery("makers", () => core("/project/changes/makers", {})).data ?? {};
  const name = useQuery(path ?? null, async () => path && nameOf(path), []).data;
  return (
    <div class="row history-filters">
      <Choose label="Person" name="subject" any="By anyone" options={subjects.map((each) => [each, each])} />
      <Choose
        label="Through"
        name="via"
        any="Made any way"
        options={vias.map((via) => [via, `Through ${wayName(via)}`])}
      />
      <Choose label="State" name="state" any="In any state" options={Object.entries(STATES)} />
      <Button onClick={chooseEntry}>
        <span class="clipped">{path ? `Only ${name ?? "…"}` : "Choose an entry…"}</span>
      </Button>
      {Object.values(filters).some(Boolean) && (
        <Button class="quiet" onClick={() => setQuery({ subject: "", via: "", path: "", state: "" })}>
          Clear filters
        </Button>
      )}
    </div>
  );
}
