// What the site is called, how others see it, its clocks, and who hears from it.

import { can, fileUrl, locales, store } from "../../../client/store";
import { type Draft, useDraft } from "../../../drafts/draft";
import { isObject } from "../../../drafts/values";
import { pickFiles } from "../../../files/picker";
import { Button } from "../../../ui/button";
import { Field } from "../../../ui/form";
import { Card } from "../../../ui/layout";
import { type Localized, labelIn, textsOf } from "../parts/by-language";
import { SelectSetting, TextSetting, WhenLoaded } from "../parts/controls";
import { timeZones } from "../parts/names";
import { useSetting } from "../parts/setting";
import { Notified } from "./notified";

function Name() {
  const root = useDraft(`store/${store.value.storeId}`);
  if (root.isLoading) return null;
  return <TextSetting draft={root} at={["name"]} label="The site's name" hint="It is in page titles and in mails." />;
}

function Descriptions({ web }: { web: Draft }) {
  const texts = textsOf(web.values.description as Localized);
  const set = (locale: string, text: string) => {
    if (!isObject(web.values.description)) web.set(["description"], texts);
    web.set(["description", locale], text || undefined);
  };
  return (
    <>
      {locales.value.map((locale, place) => (
        <Field
          key={locale}
          label={labelIn("Description", locale)}
          hint={place === 0 && "One or two sentences for search engines, where a page has none of its own."}
          problem={web.problemAt(["description", locale])}
        >
          <textarea
            rows={2}
            dir="auto"
            lang={locale}
            value={texts[locale] ?? ""}
            onInput={(event) => set(locale, event.currentTarget.value)}
          />
        </Field>
      ))}
    </>
  );
}

function Picture({ web, name, label, hint }: { web: Draft; name: string; label: string; hint: string }) {
  const value = web.values[name];
  const src = String((isObject(value) ? value.src : value) ?? "");
  const shown = fileUrl(src);
  const problem = web.problemAt([name]);
  const choose = async () => {
    const [file] = await pickFiles({ imagesOnly: true });
    if (file) web.set([name], name === "favicon" ? file.src : file.value);
  };
  return (
    <fieldset class="stack">
      <legend>{label}</legend>
      <div class="settings-picture">{shown ? <img src={shown} alt={label} /> : <small>{src || "None yet"}</small>}</div>
      <small class={problem && "problem"}>{problem ?? hint}</small>
      <div class="row">
        <Button onClick={choose}>{src ? "Replace" : "Choose a picture"}</Button>
        {src && (
          <Button class="quiet" onClick={() => web.set([name], undefined)}>
            Remove
          </Button>
        )}
      </div>
    </fieldset>
  );
}

const HeadCode = ({ web }: { web: Draft }) => (
  <details class="card">
    <summary>Code on every page</summary>
    <Field
      label="Code for the head of every page"
      hint="Such as a search engine's verification tag. Paste only code that you trust."
      problem={web.problemAt(["headTags"])}
    >
      <textarea
        class="settings-code"
        rows={5}
        spellcheck={false}
        value={[web.values.headTags ?? ""].flat().join("\n")}
        onInput={(event) => web.set(["headTags"], event.currentTarget.value || undefined)}
      />
    </Field>
  </details>
);

export function General() {
  const web = useSetting("setup/web");
  return (
    <WhenLoaded draft={web}>
      <Card title="Name and description">
        {can("settings.write") && <Name />}
        <Descriptions web={web} />
      </Card>
      <Card title="Pictures">
        <div class="columns">
          <Picture web={web} name="favicon" label="Icon in the browser's tab" hint="The favicon: a small square." />
          <Picture web={web} name="shareImage" label="Picture when shared" hint="A PNG or JPEG, best 1200 × 630." />
        </div>
      </Card>
      <Card title="Time zone">
        <SelectSetting
          draft={web}
          at={["timeZone"]}
          label="The store's clocks are those of"
          hint="Times are typed and shown in it. A release that is already scheduled keeps its moment."
          of={timeZones}
          unset="Not chosen"
        />
      </Card>
      {can("settings.write") && <Notified web={web} />}
      {can("scripts.write") && <HeadCode web={web} />}
    </WhenLoaded>
  );
}
