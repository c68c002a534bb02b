// Numbers, names and languages as a person would write them.

export const counted = (count: number, noun: string, plural = `${noun}s`) =>
  `${count.toLocaleString()} ${count === 1 ? noun : plural}`;

/** Turns "imageAlt" or "site_insert_html" into words. */
export function words(key: string) {
  const spaced = key
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/[_-]/g, " ")
    .toLowerCase();
  return spaced.charAt(0).toUpperCase() + spaced.slice(1);
}

export function languageName(locale: string) {
  try {
    return new Intl.DisplayNames("en", { type: "language" }).of(locale) ?? locale;
  } catch {
    return locale;
  }
}

export function fileSize(bytes: number) {
  if (bytes < 1e3) return counted(bytes, "byte");
  const [unit, size] = bytes < 1e6 ? ["kilobyte", 1e3] : bytes < 1e9 ? ["megabyte", 1e6] : ["gigabyte", 1e9];
  return (bytes / size).toLocaleString(undefined, { style: "unit", unit, maximumFractionDigits: 1 });
}
