// A picture that was clicked on the page.

import { locales } from "../../client/store";
import { type Draft, valueAt } from "../../drafts/draft";
import { isObject } from "../../drafts/values";
import { pickFiles } from "../../files/picker";
import { Thumbnail } from "../../files/thumbnail";
import { Button } from "../../ui/button";
import { Field } from "../../ui/form";
import { languageName } from "../../ui/words";
import type { Source } from "./sources";

export function PicturePart({ draft, source }: { draft: Draft; source: Source }) {
  const image = valueAt(draft.values, source.at);
  const altAt = source.altAt ?? (isObject(image) ? [...source.at, "alt"] : undefined);
  const language = locales.value.length > 1 ? ` (${languageName(source.path.split("/")[0] ?? "")})` : "";
  const replace = async () => {
    const [file] = await pickFiles({ imagesOnly: true });
    if (!file) return;
    // The old picture's sizes and description are not the new one's.

    draft.set(source.at, isObject(image) ? file.value : file.src);
    if (source.altAt) draft.set(source.altAt, "");
  };
  return (
    <div class="row site-picture">
      <Thumbnail src={String(valueAt(image, ["src"]) ?? image)} />
      <Button class="primary" onClick={replace}>
        Replace the picture
      </Button>
      {altAt && (
        <Field label={`Description, for people who cannot see it${language}`}>
          <input
            dir="auto"
            value={String(valueAt(draft.values, altAt) ?? "")}
            onInput={(event) => draft.set(altAt, event.currentTarget.value)}
          />
        </Field>
      )}
    </div>
  );
}
