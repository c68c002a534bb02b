import { valueAt } from "../drafts/values";
import { Checkbox } from "./choices";
import { asText, type ControlProps } from "./context";
import { Group } from "./labelled";
import { Text, Textarea } from "./texts";

const TITLE_CHARACTERS = 60;
const DESCRIPTION_CHARACTERS = 160;

/** `usual` is what the page gives search engines where these are left empty. */
export function Seo({ usual, ...props }: ControlProps & { usual?: { title: string; address?: string } }) {
  const member = (key: string, kind: string, label: string) => ({
    field: { kind },
    label,
    value: valueAt(props.value, [key]),
    at: [...props.at, key],
  });
  const title = asText(valueAt(props.value, ["title"]));
  const description = asText(valueAt(props.value, ["description"]));
  const length = (text: string, most: number) => `${[...text].length} of about ${most} characters`;
  return (
    <Group {...props} isBoxed>
      {usual && (
        <div class="fields-result" dir="auto">
          <small>{usual.address}</small>
          <b class="clipped">{title || usual.title}</b>
          {description && <p>{description}</p>}
        </div>
      )}
      <Text
        {...member("title", "text", "Title in search results")}
        placeholder={usual?.title}
        hint={length(title, TITLE_CHARACTERS)}
      />
      <Textarea
        {...member("description", "textarea", "Description in search results")}
        hint={length(description, DESCRIPTION_CHARACTERS)}
      />
      <Checkbox {...member("noindex", "boolean", "Hide from search engines")} />
    </Group>
  );
}
