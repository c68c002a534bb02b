// The zone in which the store's times are typed and shown.

import { app, read, tool } from "../lib/api.js";
import { card, field, h, muted, row, select, toast } from "../lib/ui.js";
import { form } from "../sign-in/dom.js";

export async function timeZone() {
  const current = (await read("setup/web"))?.timeZone || "UTC";
  const names = new Set(["UTC", current, ...Intl.supportedValuesOf("timeZone")]);
  const zones = select(
    [...names].sort().map((name) => [name, name.replaceAll("_", " ")]),
    { name: "timeZone" },
  );
  zones.value = current;
  const save = async (data) => {
    await tool("updateStoreDocument", { path: "setup/web", values: { timeZone: data.get("timeZone") } });
    app.timeZone = data.get("timeZone");
    toast("Saved. The live site has it once you publish.");
  };
  return card(
    "Time zone",
    muted("Times are typed and shown in it. A release that is already scheduled keeps its moment."),
    form(save, field("The store's clocks are those of", zones), row(h("button", { className: "primary" }, "Save"))),
  );
}
