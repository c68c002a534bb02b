import { isRefusal } from "../../../client/http";
import { Problem } from "../../../client/problems";
import { can } from "../../../client/store";
import { useDraft, valueAt } from "../../../drafts/draft";
import { ask } from "../../../ui/dialog";
import { Field, Form } from "../../../ui/form";
import { Card } from "../../../ui/layout";
import { toast } from "../../../ui/toasts";
import { useTyped } from "../parts/setting";
import { addressFrom, type Registered, register } from "./registry";

const IN_SITEMAP = ["sitemap", "collections"];

function reword(error: unknown): never {
  const message = isRefusal(error) ? error.message : "";
  if (message.includes("already belongs")) throw new Problem("Another collection has that address.");
  if (message.includes("cannot be a route"))
    throw new Problem("The site keeps that address for itself. Choose another.");
  throw error;
}

const confirmNoPages = () =>
  ask({
    title: "Take its pages off the site?",
    verb: "Take them off",
    isDangerous: true,
    body: <p>With no address, its entries stay but have no pages, and links to them stop working.</p>,
    onSubmit: () => true,
  });

/** It waits for Save, since every address that is saved leaves a redirect behind. */
export function NameAndAddress({ row }: { row: Registered }) {
  const label = useTyped(`${row.key}.label`);
  const address = useTyped(`${row.key}.route`);
  const web = useDraft("setup/web");
  const save = async () => {
    const route = address.text === undefined ? undefined : await addressFrom(address.text, row.route);
    if (route === "" && row.route && !(await confirmNoPages())) return;
    await register(row.key, () => ({ label: label.text?.trim(), route })).catch(reword);
    // A store that names its sitemap's collections would leave the new pages out.
    const listed = valueAt(web.values, IN_SITEMAP);
    if (route && !row.route && Array.isArray(listed) && can("templates.write"))
      web.set(IN_SITEMAP, [...new Set([...listed, row.key])]);
    label.noteSent();
    address.noteSent();
    toast("Saved. The live site has it once you publish.");
  };
  const hint = row.route
    ? `Each entry has a page below /${row.route}/. If you change this, the old addresses redirect by themselves. To list them on a page, add the section “Entries of a collection” to it.`
    : "Its entries have no pages of their own. Give it an address, such as “recipes”, and each gets one.";
  return (
    <Card title="Name and address">
      <Form verb="Save" onSubmit={save}>
        <Field label="Name">
          <input
            required
            dir="auto"
            value={label.text ?? row.label ?? row.key}
            onInput={(event) => label.type(event.currentTarget.value)}
          />
        </Field>
        {row.key !== "pages" && (
          <Field label="Address" hint={hint}>
            <input
              autocapitalize="off"
              value={address.text ?? row.route ?? ""}
              onInput={(event) => address.type(event.currentTarget.value)}
            />
          </Field>
        )}
      </Form>
    </Card>
  );
}
