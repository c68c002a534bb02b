import { core, write } from "../../client/api";
import type { Shape } from "../../client/http";
import { can } from "../../client/store";
import { useQuery } from "../../live/query";
import { Button, OutLink } from "../../ui/button";
import { ask } from "../../ui/dialog";
import { Copyable } from "../../ui/form";
import { Card } from "../../ui/layout";
import { Loaded } from "../../ui/loaded";
import { when } from "../../ui/time";

/** Only its maker is given a link's address. */
function ClientLink({ link: { linkId, label, summary, subject, endsAt, url } }: { link: Shape<"ShownLink"> }) {
  const withdraw = () =>
    ask({
      title: "Withdraw this link?",
      verb: "Withdraw",
      isDangerous: true,
      body: <p>It stops working at once.</p>,
      onSubmit: () => write("/project/links/withdraw", { linkId }),
    });
  return (
    <div class="releases-row">
      <b dir="auto">{label ? `${label}: ${summary}` : summary}</b>
      <p class="muted">
        Ends on {when(endsAt)}. Made by {subject}.
      </p>
      {url && <Copyable label="Link" value={url} />}
      <div class="row">
        {url && (
          <OutLink href={url} class="button small">
            Open
          </OutLink>
        )}
        {(url || can("publish")) && (
          <Button class="small" onClick={withdraw}>
            Withdraw
          </Button>
        )}
      </div>
    </div>
  );
}

export function ClientLinks() {
  const listed = useQuery("links", () => core("/project/links/list", {}), ["releases"]);
  return (
    <Card title="Clients' links">
      <Loaded query={listed}>
        {({ links }) =>
          links.length ? (
            links.map((link) => <ClientLink key={link.linkId} link={link} />)
          ) : (
            <p>There are none. Open Publish, and choose Share.</p>
          )
        }
      </Loaded>
    </Card>
  );
}
