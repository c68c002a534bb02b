// Who else is in a document, and telling them where this person is.

import { useEffect } from "preact/hooks";
import type { Shape } from "../client/http";
import { languageName } from "../ui/words";
import { familyOf } from "./families";
import { fieldName } from "./field-names";
import { here, others } from "./poll";
import "./presence.css";

const places = new Set<Shape<"Whereabouts">>();

function update() {
  const all = [...places];
  here.value = all.findLast((each) => each.field) ?? all.at(-1);
}

/** Shows this person to others, while the component is drawn. `field` is the dotted key that has the focus. */
export function useHere(path: string | undefined, field?: string) {
  useEffect(() => {
    if (!path) return;
    const place = { path, field };
    places.add(place);
    update();
    return () => {
      places.delete(place);
      update();
    };
  }, [path, field]);
}

function nameOf({ own, subject }: Shape<"PresentPerson">) {
  if (own) return "You, in another tab";
  return subject.startsWith("oidc:") ? "A colleague" : subject;
}

/** Those in this entry, in any language or, with `field`, in that field of this document. */
export function WhoElse({ path, field }: { path: string; field?: string }) {
  const isHere = (person: Shape<"PresentPerson">) =>
    field
      ? person.path === path && `${person.field}.`.startsWith(`${field}.`)
      : familyOf(person.path) === familyOf(path);
  const people = new Map(others.value.filter(isHere).map((person) => [person.subject, person]));
  if (!people.size) return null;
  const whereIs = (person: Shape<"PresentPerson">) => {
    if (person.path !== path) return `in ${languageName(person.path.split("/")[0] ?? "")}`;
    return person.field && !field ? `in ${fieldName(path, person.field.split(".")[0] ?? "")}` : "here";
  };
  return (
    <span class="presence">
      {[...people.values()].map((person) => (
        <span key={person.subject} class="badge">
          {nameOf(person)} · {whereIs(person)}
        </span>
      ))}
    </span>
  );
}
