// What a person means by an address that they type.

import { Problem } from "../../client/problems";

const SCHEMES = /^(https?|ftps?|mailto|tel|sms|geo|webcal):/i;
const HOST = /^([\p{L}\p{N}-]+\.)+(\p{L}{2,})(:\d+)?([/?#]|$)/u;
const FILE = /^[^.]+\.(html?|php|pdf|jpe?g|png|gif|webp|svg|docx?|xlsx?|csv|txt|zip|mp[34])([?#]|$)/i;

/** Whether these words are an outside address, and nothing else. */
export const isAddress = (text: string) => /^(https?:\/\/|www\.)[^\s.]\S+$/i.test(text);

export function addressOf(typed: string) {
  const text = typed.trim();
  if (SCHEMES.test(text) || /^[/#?]/.test(text)) return text;
  if (/^[^\s@/:]+@[^\s@/]+\.[^\s@/]+$/.test(text)) return `mailto:${text}`;
  if (/^\+[\d ().-]{6,}$/.test(text)) return `tel:${text.replace(/[^\d+]/g, "")}`;
  if (HOST.test(text) && !FILE.test(text)) return `https://${text}`;
  if (/^[^/]*:|\s/.test(text))
    throw new Problem("A link cannot lead there. Give a page such as /about, a website or an e-mail address.");
  return `/${text}`;
}
