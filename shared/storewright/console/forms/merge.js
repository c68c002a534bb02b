// Carries a person's edit of a value onto what someone else has made of that value meanwhile.

const ROW_NAMES = ["key", "id", "sku"];

export const same = (a, b) => JSON.stringify(a ?? null) === JSON.stringify(b ?? null);

const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
const nameOf = (row) => ROW_NAMES.map((key) => row?.[key]).find(Boolean) ?? JSON.stringify(row);

/** `theirs`, with what changed from `base` to `mine`. Where both changed one thing, mine stands. */
export function merged(base, mine, theirs) {
  if (same(base, mine)) return theirs;
  if (same(base, theirs)) return mine;
  if (Array.isArray(mine) && Array.isArray(theirs)) return mergedRows(Array.isArray(base) ? base : [], mine, theirs);
  // A picture that I chose must not get the sizes of one that they chose.
  if (!isObject(mine) || !isObject(theirs) || mine.src !== base?.src) return mine;
  const members = Object.keys({ ...theirs, ...mine }).map((key) => [key, merged(base?.[key], mine[key], theirs[key])]);
  return Object.fromEntries(members.filter(([, value]) => value !== undefined));
}

/** For each of `rows`, its index in `base`, or -1. A row is known by its name, or else by its place. */
function originsOf(rows, base) {
  const unclaimed = base.map(nameOf);
  const claim = (index) => {
    if (index >= 0) unclaimed[index] = null;
    return index;
  };
  const byName = rows.map((row) => claim(unclaimed.indexOf(nameOf(row))));
  return byName.map((origin, index) => (origin < 0 && unclaimed[index] ? claim(index) : origin));
}

function mergedRows(base, mine, theirs) {
  const [myOrigins, theirOrigins] = [originsOf(mine, base), originsOf(theirs, base)];
  const resolved = (origin, row) => {
    if (origin < 0) return [row];
    const [myIndex, theirIndex] = [myOrigins.indexOf(origin), theirOrigins.indexOf(origin)];
    if (myIndex < 0) return [];
    if (theirIndex < 0) return same(base[origin], mine[myIndex]) ? [] : [mine[myIndex]];
    return [merged(base[origin], mine[myIndex], theirs[theirIndex])];
  };
  // The order is theirs, unless I have added, moved or removed a row.
  const hasMyOrder = !same(myOrigins, [...base.keys()]);
  const sides = [
    { rows: mine, origins: myOrigins },
    { rows: theirs, origins: theirOrigins },
  ];
  const [leading, other] = hasMyOrder ? sides : sides.toReversed();
  const isOnlyInOther = (origin) => origin < 0 || !leading.origins.includes(origin);
  return [
    ...leading.rows.flatMap((row, index) => resolved(leading.origins[index], row)),
    ...other.rows.flatMap((row, index) =>
      isOnlyInOther(other.origins[index]) ? resolved(other.origins[index], row) : [],
    ),
  ];
}
