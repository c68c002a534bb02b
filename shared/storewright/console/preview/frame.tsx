// A store's HTML in a sandboxed frame with no origin, scaled to fit.

import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { HERE } from "../client/http";
import { addresses } from "../client/store";
import { checked, type Marks, type Said, type Told } from "./messages";
import "./preview.css";

export interface FrameProps {
  html: string;
  label: string;
  /** The page's own width, in pixels. The frame fills its parent, which must have a height. */
  width: number;
  /** The scroll is kept while this stays the same. */
  address?: string;
  marks?: Marks;
  /** The page in sight stays, since the person is typing in it. */
  isHeld?: boolean;
  onSaid?: (said: Said) => void;
}

interface Sheet {
  id: number;
  html: string;
  address: string | undefined;
}

const NO_MARKS: Marks = { isPicking: false };
let lastId = 0;

/** The page as the frame needs it: its files come from the signed path, and live-only scripts stay out. */
const forFrame = (html: string) =>
  html
    .replace(/<script\b[^>]*\bdata-sw-live-only\b.*?<\/script>/gs, "")
    .replace(/(?<=(?:=["']|: "|url\(["']?|\dw, ?))\/files\//g, addresses.files);

/** A new page loads out of sight, and takes the old one's place when it is ready. */
export function Frame({ html, label, width, address, marks = NO_MARKS, isHeld, onSaid }: FrameProps) {
  const box = useRef<HTMLDivElement>(null);
  const scroll = useRef(0);
  const hadFocus = useRef(false);
  const [room, setRoom] = useState(0);
  const [shown, setShown] = useState<Sheet>();
  const [coming, setComing] = useState<Sheet>();
  const windowOf = (sheet?: Sheet) =>
    box.current?.querySelector<HTMLIFrameElement>(`[data-sheet="${sheet?.id}"]`)?.contentWindow;
  const tell = (sheet: Sheet | undefined, told: Told) => windowOf(sheet)?.postMessage(told, "*");

  useLayoutEffect(() => {
    setComing(isHeld ? undefined : { id: ++lastId, html, address });
  }, [html, address, isHeld]);

  useLayoutEffect(() => {
    const hear = ({ source, data }: MessageEvent) => {
      const said = source && checked(data);
      if (!said) return;
      if (coming && source === windowOf(coming)) {
        const top = coming.address === shown?.address ? scroll.current : 0;
        if (said.type === "empty") tell(coming, { type: "show", html: forFrame(coming.html), scroll: top, marks });
        if (said.type !== "shown") return;
        scroll.current = top;
        hadFocus.current = Boolean(box.current?.contains(document.activeElement));
        setShown(coming);
        setComing(undefined);
        onSaid?.(said);
      } else if (source === windowOf(shown)) {
        if (said.type === "scrolled") scroll.current = said.top;
        else if (said.type !== "shown") onSaid?.(said);
      }
    };
    addEventListener("message", hear);
    return () => removeEventListener("message", hear);
  });

  useLayoutEffect(() => tell(shown, { type: "marks", marks }), [shown, JSON.stringify(marks)]);

  useLayoutEffect(() => {
    if (hadFocus.current) box.current?.querySelector("iframe")?.focus({ preventScroll: true });
  }, [shown]);

  useEffect(() => {
    const resizing = new ResizeObserver(([entry]) => setRoom(entry?.contentRect.width ?? 0));
    if (box.current) resizing.observe(box.current);
    return () => resizing.disconnect();
  }, []);

  const scale = Math.min(1, room / width) || 1;
  const left = `${Math.max(0, (room - width) / 2)}px`;
  return (
    <div ref={box} class="preview-frame">
      {[shown, coming]
        .map(
          (sheet) =>
            sheet && (
              <iframe
                key={sheet.id}
                data-sheet={sheet.id}
                title={label}
                sandbox="allow-scripts"
                src={`${HERE}/canvas/frame`}
                class={sheet === shown ? undefined : "waiting"}
                style={{ width: `${width}px`, height: `${100 / scale}%`, scale: String(scale), left }}
              />
            ),
        )
        .filter(Boolean)}
    </div>
  );
}
