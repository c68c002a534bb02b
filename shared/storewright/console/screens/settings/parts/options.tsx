import { useMemo } from "preact/hooks";
import type { Option } from "./names";

/** A select's options. One that is `chosen` is there even if the list lacks it. */
export function Options({ of, chosen, without = [] }: { of: () => Option[]; chosen?: string; without?: string[] }) {
  const all = useMemo(of, [of]);
  const isUnknown = chosen && !all.some(([value]) => value === chosen);
  return (
    <>
      {isUnknown && <option value={chosen}>{chosen}</option>}
      {all
        .filter(([value]) => !without.includes(value))
        .map(([value, label]) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
    </>
  );
}
