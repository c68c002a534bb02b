// The controls whose value is a text.

import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { core } from "../client/api";
import { Problem } from "../client/problems";
import { valueAt } from "../drafts/values";
import { pickEntry } from "../entries/picker";
import { pickFiles } from "../files/picker";
import { Button } from "../ui/button";
import { chooseFiles } from "../uploads/upload";
import { asText, type ControlProps, useControl } from "./context";
import { Labelled } from "./labelled";
import { RichText } from "./rich-text/rich-text";

interface TextProps extends ControlProps {
  hint?: string;
  placeholder?: string;
  /** Mends what was typed, once the person leaves the box. */
  tidy?: (text: string) => string;
  /** Buttons beside the box. */
  children?: ComponentChildren;
}

function useText(props: ControlProps) {
  const { set, clear, readOnly, locale } = useControl(props);
  const setText = (text: string) => (text ? set(text) : clear(""));
  const box = {
    value: asText(props.value),
    readOnly,
    lang: locale,
    dir: "auto" as const,
    onInput: (event: { currentTarget: { value: string } }) => setText(event.currentTarget.value),
  };
  return { box, setText, readOnly };
}

export function Text({ placeholder, tidy, children, ...props }: TextProps) {
  const { box, setText, readOnly } = useText(props);
  const leave = () => tidy && !readOnly && tidy(box.value) !== box.value && setText(tidy(box.value));
  // A one-line box drops line breaks, so the first keystroke would remove them.
  const hasHadLines = useRef(false);
  hasHadLines.current ||= box.value.includes("\n");
  if (!children && hasHadLines.current) return <Textarea {...props} />;
  return (
    <Labelled {...props}>
      {(attributes) => (
        <div class="fields-line">
          <input
            {...attributes}
            {...box}
            inputMode={props.field.kind === "email" ? "email" : undefined}
            placeholder={placeholder}
            onBlur={leave}
          />
          {!readOnly && children}
        </div>
      )}
    </Labelled>
  );
}

export function Textarea({ placeholder, ...props }: TextProps) {
  const { box } = useText(props);
  return (
    <Labelled {...props}>
      {(attributes) => (
        <textarea
          {...attributes}
          {...box}
          class={props.field.isUndeclared ? "fields-grows" : "fields-grows tall"}
          rows={props.field.isUndeclared ? 1 : 3}
          placeholder={placeholder}
        />
      )}
    </Labelled>
  );
}

export function Rich(props: ControlProps) {
  const { set, clear, readOnly, locale, draft, place } = useControl(props);
  const change = (html: string) => (html ? set({ type: "html", value: html }) : clear({ type: "html", value: "" }));
  const html = asText(valueAt(props.value, ["value"]));
  return (
    <Labelled {...props} namesItself>
      {() => (
        <RichText
          label={props.label}
          value={html}
          onChange={change}
          readOnly={readOnly}
          lang={locale}
          hold={draft && (() => draft.hold(place))}
          isLabelHidden
        />
      )}
    </Labelled>
  );
}

const withScheme = (text: string) => text.trim().replace(/^www\./i, "https://$&");

export function Address(props: ControlProps) {
  const { setText } = useText(props);
  const choosePage = async () => {
    const [, collection, id] = (await pickEntry())?.path.split("/") ?? [];
    if (!collection || !id) return;
    const { languages } = await core("/admin/entries/read", { collection, id });
    // The default language comes first. The site puts a link into the visitor's own.
    const address = languages.find((each) => each.address)?.address;
    if (!address) throw new Problem("That entry has no page of its own.");
    setText(address);
  };
  return (
    <Text {...props} placeholder="/about or https://…" tidy={withScheme}>
      <Button aria-label={`Choose a page for ${props.label}`} onClick={choosePage}>
        Choose a page
      </Button>
    </Text>
  );
}

const framedAddress = (text: string) =>
  /<iframe\b[^>]*\ssrc=["']([^"']+)/i.exec(text)?.[1]?.replaceAll("&amp;", "&") ?? text;

export function Embed(props: ControlProps) {
  const { setText } = useText(props);
  const choose = async () => {
    const [file] = await pickFiles({});
    if (file) setText(file.src);
  };
  return (
    <Text
      {...props}
      placeholder="Paste a YouTube, Vimeo or map address"
      tidy={(text) => withScheme(framedAddress(text))}
    >
      <Button onClick={choose}>Choose a file</Button>
    </Text>
  );
}

export function Colour(props: ControlProps) {
  const { box, setText } = useText(props);
  const long = box.value.replace(/^#(\w)(\w)(\w)$/, "#$1$1$2$2$3$3");
  return (
    <Text {...props} placeholder="#1a2b3c">
      <input
        type="color"
        aria-label={`Pick ${props.label}`}
        value={/^#[0-9a-f]{6}$/i.test(long) ? long : "#ffffff"}
        onInput={(event) => setText(event.currentTarget.value)}
      />
    </Text>
  );
}

/** Shown as a picture, in which no script runs. */
function IconPicture({ markup }: { markup: string }) {
  const [src, setSrc] = useState<string>();
  useEffect(() => {
    const whole = markup.includes("xmlns=")
      ? markup
      : markup.replace("<svg", '<svg xmlns="http://www.w3.org/2000/svg"');
    const url = URL.createObjectURL(new Blob([whole], { type: "image/svg+xml" }));
    setSrc(url);
    return () => URL.revokeObjectURL(url);
  }, [markup]);
  return <img class="fields-icon" src={src} alt="" />;
}

export function IconControl(props: ControlProps) {
  const { box, setText } = useText(props);
  const choose = async () => {
    const [file] = await chooseFiles({ accept: ".svg" });
    if (!file) return;
    const markup = /<svg[\s>].*<\/svg>/s.exec(await file.text())?.[0];
    if (!markup) throw new Problem("That file is not an SVG drawing.");
    setText(markup);
  };
  return (
    <Text {...props} placeholder="An emoji, or a drawing">
      {box.value.includes("<svg") && <IconPicture markup={box.value} />}
      <Button onClick={choose}>Choose an SVG file</Button>
    </Text>
  );
}
