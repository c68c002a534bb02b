/** Completes an address as people type it: "www.example.com" is another site, and "about" is of this one. */
export function completed(typed: string) {
  if (!typed || /^([a-z][a-z0-9+-]*:|[/#])/i.test(typed)) return typed;
  if (/^[^\s@/]+@[^\s@/]+$/.test(typed)) return `mailto:${typed}`;
  const [start = ""] = typed.split(/[/?#]/);
  const isSite = /\.\p{L}{2,}$/u.test(start) && !/\.(html?|php|aspx?|pdf|xml)$/i.test(start);
  return isSite ? `https://${typed}` : `/${typed}`;
}
