import { Problem } from "../../../client/problems";
import { Field, Form, textOf } from "../../../ui/form";
import { Card } from "../../../ui/layout";
import { Rows } from "../parts/rows";
import { listOf, type Setting, useTyped } from "../parts/setting";

const MOST = 5;

export function Notified({ web }: { web: Setting }) {
  const addresses = listOf<string>(web.values.notify);
  const typed = useTyped("notify");
  const problem = web.problemAt(["notify"]);
  const add = (fields: FormData) => {
    const address = textOf(fields, "address");
    if (!/@.+\..+/.test(address)) throw new Problem("Type the whole address, such as name@example.com.");
    if (addresses.some((each) => each.toLowerCase() === address.toLowerCase())) {
      throw new Problem("That address is notified already.");
    }
    web.set(["notify"], [...addresses, address]);
    typed.noteSent();
  };
  return (
    <Card title="Who is notified">
      <p class="muted">
        Up to {MOST} addresses get a mail for each order, form entry and failed release, if this install can send mail.
      </p>
      <Rows
        label="Notified addresses"
        none="Nobody is notified yet."
        rows={addresses.map((title, place) => ({
          key: title,
          title,
          remove: () => web.set(["notify", place], undefined),
        }))}
      />
      {problem && <p class="problem">One of these is not an e-mail address, or there are too many. Remove it.</p>}
      {addresses.length < MOST && (
        <Form verb="Add the address" onSubmit={add}>
          <Field label="E-mail address">
            <input
              name="address"
              type="email"
              required
              value={typed.text ?? ""}
              onInput={(event) => typed.type(event.currentTarget.value)}
            />
          </Field>
        </Form>
      )}
    </Card>
  );
}
