import { agent } from "../client/api";
import type { Shape } from "../client/http";
import { usePages } from "../live/pages";
import { Button, IconButton } from "../ui/button";
import { ask, Dialog } from "../ui/dialog";
import { Table } from "../ui/layout";
import { Loaded, ShowMore } from "../ui/loaded";
import { when } from "../ui/time";
import type { Conversation } from "./conversation";

type Session = Shape<"SessionSummary">;

export function PastChats({ conversation, onClose }: { conversation: Conversation; onClose: () => void }) {
  const { mode } = conversation.props();
  const load = async (from: string | undefined) => {
    const rows: Session[] = [];
    let cursor = from;
    // A page may hold only other agents' chats.
    do {
      const page = await agent("get", "/agent/{env}/sessions", {
        params: { env: "demo" },
        query: { limit: 50, cursor },
      });
      rows.push(...page.sessions.filter((session) => session.mode === mode));
      cursor = page.cursor;
    } while (cursor && !rows.length);
    return { rows, cursor };
  };
  const pages = usePages(mode, load, ["chats"]);
  const open = ({ sessionId }: Session) => {
    conversation.open(sessionId);
    onClose();
  };
  const remove = ({ sessionId: id }: Session) =>
    ask({
      title: "Delete this chat?",
      body: <p>Its changes to the site stay.</p>,
      verb: "Delete",
      isDangerous: true,
      onSubmit: async () => {
        await agent("delete", "/agent/{env}/sessions/{id}", { params: { env: "demo", id } });
        if (id === conversation.sessionId.peek()) conversation.open(undefined);
        await pages.reload();
      },
    });
  const columns = [
    {
      heading: "Chat",
      cell: (row: Session) => (
        <Button class="link" dir="auto" onClick={() => open(row)}>
          {row.title || "Untitled"}
        </Button>
      ),
    },
    { heading: "Last turn", cell: (row: Session) => when(row.updatedAt) },
    {
      heading: "",
      cell: (row: Session) => <IconButton icon="trash" label={`Delete ${row.title}`} onClick={() => remove(row)} />,
    },
  ];
  return (
    <Dialog title="Past chats" onClose={onClose}>
      <Loaded query={pages}>
        {({ rows }) =>
          rows.length ? (
            <Table label="Chats" columns={columns} rows={rows} keyOf={(row) => row.sessionId} />
          ) : (
            <p class="muted">You have no chats with this assistant yet.</p>
          )
        }
      </Loaded>
      <ShowMore pages={pages} />
    </Dialog>
  );
}
