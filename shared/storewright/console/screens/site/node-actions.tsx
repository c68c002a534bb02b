// What can be done to a part of a template that was clicked on the page.

import { tool } from "../../client/api";
import { requireSaved } from "../../drafts/draft";
import type { Picked } from "../../preview/preview";
import { Button } from "../../ui/button";
import { ask } from "../../ui/dialog";
import { MoreMenu } from "../../ui/more-menu";
import { place, route } from "../../ui/place";
import { routeOf, templateOf } from "./documents";
import { reachOfTemplate } from "./sources";

interface Props {
  picked: Picked;
  address: string | undefined;
  onDone: () => void;
}

export function NodeActions({ picked: { uid, copies }, address, onDone }: Props) {
  const path = templateOf(uid);
  if (!path) return null;
  const confirm = (verb: string, name: string) =>
    ask({
      title: `${verb} this part of the design?`,
      verb,
      isDangerous: verb === "Delete",
      body: (
        <p>
          {copies > 1 && <b>This page shows it {copies} times, and all of them change. </b>}
          It happens {reachOfTemplate(path).replace(/^./, (first) => first.toLowerCase())}. History can undo it.
        </p>
      ),
      onSubmit: async () => {
        await requireSaved();
        await tool(name, { nodeId: uid });
        onDone();
      },
    });
  const id = path.replace(/^(templates\/web|elements)\//, "");
  const query = { locale: place.value.query.locale, at: address, panel: "code" };
  return (
    <MoreMenu label="Change the design here">
      <a href={path.startsWith("elements/") ? route("elements", id) : routeOf({ type: "template", id }, query)}>
        Edit the code
      </a>
      <Button onClick={() => confirm("Duplicate", "site_duplicate_node")}>Duplicate in the design</Button>
      <Button onClick={() => confirm("Delete", "site_delete_node")}>Delete from the design</Button>
    </MoreMenu>
  );
}
