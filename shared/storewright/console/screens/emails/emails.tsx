import { core, write } from "../../client/api";
import { touches } from "../../live/changes";
import { useQuery } from "../../live/query";
import { words } from "../../ui/words";
import { CodeAssistant } from "../building/assistant";
import { askForNew, Building, type Item, idFor, listFolder, textIn } from "../building/building";
import type { ScreenProps } from "../props";
import { MAIL_FOLDER, MailEditor } from "./mail";

const FOR_ORDERS = "For orders";

/** The store's own, and those that it sends without having written them. */
async function listMails(): Promise<Item[]> {
  const [own, { templates }] = await Promise.all([
    listFolder(MAIL_FOLDER, ["name"]),
    core("/project/orders/templates", {}),
  ]);
  const others = own.filter(({ id }) => !templates.some((each) => each.id === id));
  return [
    ...others.map(({ id, values }) => ({ id, name: textIn(values.name) || words(id) })),
    ...templates.map(({ id, name }) => ({
      id,
      name: name || words(id),
      group: FOR_ORDERS,
    })),
  ];
}

async function create(name: string) {
  const id = idFor(name, await listMails(), "mail");
  const values = { name, subject: "{{@site.name}}", data: "<p>{{@site.name}}</p>" };
  await write("/admin/create", { path: `${MAIL_FOLDER}/${id}`, values, rev: 0, via: "console" });
  return id;
}

export function Emails({ parts }: ScreenProps) {
  const mails = useQuery("mails", listMails, (change) => touches(change, `${MAIL_FOLDER}/`));
  return (
    <Building
      screen="emails"
      heading="Mail templates"
      noun="template"
      items={mails}
      id={parts.join("/")}
      onAdd={() => askForNew("emails", "template", create)}
      editor={({ id, group }) => <MailEditor key={id} id={id} hasUsual={group === FOR_ORDERS} />}
      assistant={({ id }) => (
        <CodeAssistant
          key={id}
          mode="template"
          id={id}
          path={`${MAIL_FOLDER}/${id}`}
          name="Template assistant"
          example="Add our address at the foot"
        />
      )}
    />
  );
}
