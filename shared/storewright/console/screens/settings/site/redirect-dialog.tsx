import { useState } from "preact/hooks";
import { core, write } from "../../../client/api";
import type { Shape } from "../../../client/http";
import { Problem, plainly } from "../../../client/problems";
import { locales } from "../../../client/store";
import { ask } from "../../../ui/dialog";
import { Choice, Field, textOf } from "../../../ui/form";
import { toast } from "../../../ui/toasts";
import { TextsFields, typedTexts } from "../parts/by-language";
import { completed } from "../parts/links";

export type Rule = Shape<"Redirect">;

const OVERRIDE = "Redirect even if a page is there";

export async function setRedirect(rule: Rule) {
  const [result] = (await write("/project/redirects/set", { redirects: [rule], via: "console" })).results;
  const message = result?.message ?? "";
  if (message.includes("overridePage")) {
    throw new Problem(
      `A page is at that address. Changing the page's own address leaves a redirect by itself. To hide it instead, tick “${OVERRIDE}”.`,
    );
  }
  if (message.includes("make a loop")) throw new Problem("This would send visitors round in a circle.");
  if (message.includes("registerCollection")) {
    throw new Problem("That address belongs to a collection. Change it under Collections, which leaves a redirect.");
  }
  if (message.includes("language's prefix")) throw new Problem("That is a language's front page. Redirect / instead.");
  if (!result?.ok) throw new Problem(plainly(message));
  if (result.warning) toast("Saved, but there is no page yet where it leads.", "notice");
}

function RuleFields({ rule }: { rule?: Rule }) {
  const [isByLanguage, setByLanguage] = useState(Boolean(rule?.redirects));
  return (
    <>
      <Field label="Old address" hint={!rule && "Such as /about-us.html, or /blog/* for everything below /blog."}>
        <input name="from" required readOnly={Boolean(rule)} defaultValue={rule?.from} autocapitalize="off" />
      </Field>
      {isByLanguage ? (
        <TextsFields label="Leads to" name="redirects" value={rule?.redirects ?? rule?.redirect} />
      ) : (
        <Field label="Leads to" hint="Such as /about, /articles/* or www.example.com.">
          <input name="redirect" required defaultValue={rule?.redirect ?? ""} autocapitalize="off" />
        </Field>
      )}
      {(locales.value.length > 1 || rule?.redirects) && (
        <Choice
          label="Each language leads somewhere else"
          detail="Otherwise visitors get the page in their own language."
          checked={isByLanguage}
          onChange={setByLanguage}
        />
      )}
      <Choice
        name="temporary"
        label="Only for a while"
        detail="Search engines keep the old address."
        defaultChecked={rule?.temporary}
      />
      <Choice name="overridePage" label={OVERRIDE} defaultChecked={rule?.overridePage} />
    </>
  );
}

async function refuseTaken(address: string) {
  const answers = Object.values((await core("/public/slug", { address })).locales);
  const isOwnRule = ({ from, address }: Shape<"AddressAnswer">) => from === address;
  if (answers.some(isOwnRule)) throw new Problem("That address has a redirect already. Edit that one.");
}

export const editRedirect = (rule?: Rule) =>
  ask({
    title: rule ? "Edit the redirect" : "Add a redirect",
    verb: rule ? "Save" : "Add",
    body: <RuleFields rule={rule} />,
    onSubmit: async (fields) => {
      const from = completed(textOf(fields, "from"));
      const redirect = completed(textOf(fields, "redirect")) || undefined;
      const typed = Object.entries(typedTexts(fields, "redirects", undefined) ?? {});
      if (!redirect && !typed.length) throw new Problem("Say where it leads.");
      if (!rule) await refuseTaken(from);
      await setRedirect({
        from,
        redirect,
        redirects: redirect ? undefined : Object.fromEntries(typed.map(([locale, to]) => [locale, completed(to)])),
        temporary: fields.has("temporary"),
        overridePage: fields.has("overridePage"),
      });
    },
  });
