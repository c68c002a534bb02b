// A person's own keys for the models' providers.

import { useState } from "preact/hooks";
import { agent } from "../../../client/api";
import type { Shape } from "../../../client/http";
import { Problem, plainly } from "../../../client/problems";
import { announce } from "../../../live/changes";
import { useQuery } from "../../../live/query";
import { Button, IconButton } from "../../../ui/button";
import { ask } from "../../../ui/dialog";
import { Field, textOf } from "../../../ui/form";
import { Badge, Card, type Column, Table } from "../../../ui/layout";
import { Loaded } from "../../../ui/loaded";
import { toast } from "../../../ui/toasts";
import { counted } from "../../../ui/words";

type Key = Shape<"ShownCredential">;

const PROVIDERS: Record<string, string> = {
  anthropic: "Anthropic",
  gemini: "Google Gemini",
  openai: "OpenAI",
  openrouter: "OpenRouter",
  ollama: "Ollama",
  "openai-compatible": "OpenAI-compatible server",
};
const OWN_SERVERS = ["ollama", "openai-compatible"];

const changed = () => announce({ topics: ["settings"], paths: [] });

function KeyFields({ old }: { old?: Key }) {
  const [provider, setProvider] = useState(old?.providerId ?? "anthropic");
  const isOwnServer = OWN_SERVERS.includes(provider);
  return (
    <>
      <Field label="Provider">
        <select
          name="provider"
          disabled={Boolean(old)}
          value={provider}
          onChange={(event) => setProvider(event.currentTarget.value)}
        >
          {Object.entries(PROVIDERS).map(([id, name]) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </select>
      </Field>
      {isOwnServer && (
        <Field label="Server address">
          <input name="address" type="url" required defaultValue={old?.baseUrl ?? ""} />
        </Field>
      )}
      <Field label="API key" hint={isOwnServer ? "Only if the server asks for one." : undefined}>
        <input name="key" type="password" autocomplete="off" required={!isOwnServer} />
      </Field>
      <Field label="Name (optional)">
        <input name="label" maxLength={100} defaultValue={old?.displayLabel} />
      </Field>
    </>
  );
}

function edit(old?: Key) {
  const save = async (fields: FormData) => {
    const given = (name: string) => textOf(fields, name) || undefined;
    const body = { apiKey: given("key"), baseUrl: given("address"), displayLabel: given("label") };
    if (old) await agent("put", "/admin/api/ai/credentials/{id}", { params: { id: old.id }, body });
    else
      await agent("post", "/admin/api/ai/credentials", { body: { ...body, providerId: textOf(fields, "provider") } });
    changed();
  };
  return ask({
    title: old ? `Replace ${old.displayLabel}` : "Add a key",
    verb: "Save",
    body: <KeyFields old={old} />,
    onSubmit: save,
  });
}

async function test({ id }: Key) {
  const {
    ok,
    modelCount = 0,
    message = "",
  } = await agent("post", "/admin/api/ai/credentials/{id}/test", { params: { id } });
  if (!ok) throw new Problem(plainly(message));
  toast(`It works, with ${counted(modelCount, "model")}.`);
}

const remove = ({ id, displayLabel }: Key) =>
  ask({
    title: `Delete ${displayLabel}?`,
    verb: "Delete",
    isDangerous: true,
    body: <p>Chats that use it will need another model.</p>,
    onSubmit: () => agent("delete", "/admin/api/ai/credentials/{id}", { params: { id } }).then(changed),
  });

const COLUMNS: Column<Key>[] = [
  {
    heading: "Key",
    cell: ({ displayLabel, baseUrl, usable }) => (
      <>
        <bdi>{displayLabel}</bdi> {!usable && <Badge tone="bad">Must be replaced</Badge>}
        <small>{baseUrl}</small>
      </>
    ),
  },
  { heading: "Provider", cell: ({ providerId }) => PROVIDERS[providerId] ?? providerId },
  {
    heading: "",
    cell: (key) => (
      <div class="row">
        <Button class="small" onClick={() => test(key)}>
          Test
        </Button>
        <Button class="small" onClick={() => edit(key)}>
          Replace
        </Button>
        <IconButton icon="trash" label={`Delete ${key.displayLabel}`} onClick={() => remove(key)} />
      </div>
    ),
  },
];

export function ModelKeys() {
  const query = useQuery("keys", () => agent("get", "/admin/api/ai/credentials"), ["settings"]);
  const add = (
    <Button class="primary" onClick={() => edit()}>
      Add a key
    </Button>
  );
  return (
    <Card title="Your model keys" actions={add}>
      <p class="muted">
        A key is sealed on the server, serves only you, and is never shown again. Its models appear under the chat's
        message box.
      </p>
      <Loaded query={query}>
        {({ credentials }) =>
          credentials.length > 0 && <Table label="Keys" columns={COLUMNS} rows={credentials} keyOf={({ id }) => id} />
        }
      </Loaded>
    </Card>
  );
}
