// A page before and after, side by side, with the regions that differ marked.

import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { core } from "../client/api";
import type { Shape } from "../client/http";
import { useQuery } from "../live/query";
import { Button, IconButton } from "../ui/button";
import { Dialog, showDialog } from "../ui/dialog";
import { Empty } from "../ui/layout";
import { Loaded } from "../ui/loaded";
import { counted } from "../ui/words";
import type { ReviewOf } from "./of";

type Picture = Shape<"MarkedPicture">;
const ABOVE_REGION = 60;
const LEFT_OUT = {
  outside: "Fonts, photos and videos that come from other sites are not in these pictures. Visitors do see them.",
  end: "This page is very long, and its end is not in these pictures.",
};

function Marked({ label, picture, turn }: { label: string; picture: Picture; turn: number }) {
  const { data, mimeType, width, height, regions } = picture;
  const frame = useRef<HTMLElement>(null);
  const source = useMemo(() => {
    const bytes = Uint8Array.from(atob(data), (letter) => letter.charCodeAt(0));
    return URL.createObjectURL(new Blob([bytes], { type: mimeType }));
  }, [data, mimeType]);
  useEffect(() => () => URL.revokeObjectURL(source), [source]);
  useEffect(() => {
    const region = frame.current?.querySelectorAll<HTMLElement>(".review-region")[Math.min(turn, regions.length - 1)];
    if (region) frame.current?.scrollTo({ top: region.offsetTop - ABOVE_REGION });
  }, [turn, regions]);
  const share = (part: number, whole: number) => `${(100 * part) / whole}%`;
  return (
    <section ref={frame} class="review-picture" aria-label={label} tabIndex={0}>
      <div style={{ maxWidth: `${width}px` }}>
        <img src={source} alt={`The page ${label.toLowerCase()}`} width={width} height={height} />
        {regions.map((region) => (
          <span
            key={`${region.left} ${region.top}`}
            class="review-region"
            style={{
              left: share(region.left, width),
              top: share(region.top, height),
              width: share(region.width, width),
              height: share(region.height, height),
            }}
          />
        ))}
      </div>
    </section>
  );
}

function Pair({ of, page, width }: { of: ReviewOf; page: string; width: 390 | 1280 }) {
  const pair = useQuery([of, page, width], () => core("/project/review/pictures", { ...of, page, width }), []);
  const [turn, setTurn] = useState(0);
  if (!pair.data && !pair.error) {
    return (
      <p class="empty muted" role="status">
        Taking the pictures. That can take a few seconds.
      </p>
    );
  }
  const side = (label: string, picture?: Picture) => (
    <div class={`review-side review-${label.toLowerCase()}`}>
      <b>{label}</b>
      {picture ? <Marked label={label} picture={picture} turn={turn} /> : <Empty title="Visitors get no such page" />}
    </div>
  );
  return (
    <Loaded query={pair}>
      {({ before, after, leftOut = [] }) => {
        const count = Math.max(before?.regions.length ?? 0, after?.regions.length ?? 0);
        const same = leftOut.length ? "No difference shows here." : "It looks the same.";
        return (
          <>
            {before && after && (
              <div class="row">
                <span class="muted">{count ? `${counted(count, "place")} marked` : same}</span>
                {count > 1 && (
                  <Button class="small" onClick={() => setTurn((turn + 1) % count)}>
                    Next difference
                  </Button>
                )}
              </div>
            )}
            {leftOut.length > 0 && <span class="muted">{leftOut.map((each) => LEFT_OUT[each]).join(" ")}</span>}
            <div class="review-pair">
              {side("Before", before)}
              {side("After", after)}
            </div>
          </>
        );
      }}
    </Loaded>
  );
}

function Pictures({ of, path }: { of: ReviewOf; path: string }) {
  const load = () => Promise.all([core("/project/browser", {}), core("/project/review/pictured", { ...of, path })]);
  const offered = useQuery([of, path], load, []);
  const [chosen, choose] = useState<string>();
  const [width, setWidth] = useState<390 | 1280>(innerWidth < 640 ? 390 : 1280);
  return (
    <Loaded query={offered}>
      {([browser, { pages }]) => {
        const page = chosen ?? pages[0]?.page;
        if (!page) return <Empty title="No page shows this">There is nothing to take a picture of.</Empty>;
        if (!browser.isAvailable) return <Empty title="Pictures need a browser">{browser.advice}</Empty>;
        return (
          <>
            <div class="row">
              <select aria-label="Page" dir="auto" value={page} onChange={(event) => choose(event.currentTarget.value)}>
                {pages.map((each) => (
                  <option key={each.page} value={each.page}>
                    {each.title}
                  </option>
                ))}
              </select>
              <IconButton
                icon="desktop"
                label="On a computer"
                aria-pressed={width === 1280}
                onClick={() => setWidth(1280)}
              />
              <IconButton icon="mobile" label="On a phone" aria-pressed={width === 390} onClick={() => setWidth(390)} />
            </div>
            <Pair key={`${page} ${width}`} of={of} page={page} width={width} />
          </>
        );
      }}
    </Loaded>
  );
}

export const showPictures = (of: ReviewOf, path: string, title: string) =>
  showDialog((close) => (
    <Dialog title={`Before and after: ${title}`} size="full" onClose={close}>
      <Pictures of={of} path={path} />
    </Dialog>
  ));
