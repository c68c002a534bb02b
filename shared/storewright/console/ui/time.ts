// Times as the store's clocks show them. A store that names no time zone uses this browser's.

import { timeZone } from "../client/store";

const DAY_MS = 86_400_000;

export const zoneName = () => timeZone.value ?? Intl.DateTimeFormat().resolvedOptions().timeZone;

export const when = (time: string | number) =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short", timeZone: timeZone.value });

/** What the clocks show at a moment, as "2027-03-01T09:00:00". Swedish dates are written that way. */
const onClocks = (moment: number) => new Date(moment).toLocaleString("sv", { timeZone: zoneName() }).replace(" ", "T");

/** A stored time, as a datetime-local input shows it. */
export function typedTime(text: unknown) {
  if (typeof text !== "string") return "";
  const hasOffset = /[T ].*(Z|[+-]\d\d(:?\d\d)?)$/i.test(text);
  const whole = (text.length === 10 ? `${text}T00:00` : text).replace(" ", "T");
  if (!hasOffset && timeZone.value) return whole.slice(0, 16);
  const moment = Date.parse(hasOffset ? whole : `${whole}Z`);
  return Number.isNaN(moment) ? "" : onClocks(moment).slice(0, 16);
}

/** The moment at which the clocks show what was typed. Of an hour that they repeat, it is the first. */
export function storedTime(typed: string) {
  const asUtc = Date.parse(`${typed}Z`);
  const offsetAt = (moment: number) => Date.parse(`${onClocks(moment)}Z`) - moment;
  const before = asUtc - offsetAt(asUtc - DAY_MS);
  const after = asUtc - offsetAt(asUtc + DAY_MS);
  // While its year is still being typed, a time may be one that cannot be worked out.
  if (Number.isNaN(before + after)) return typed;
  const shows = (moment: number) => onClocks(moment).startsWith(typed);
  return new Date(!shows(before) && shows(after) ? after : before).toISOString();
}
