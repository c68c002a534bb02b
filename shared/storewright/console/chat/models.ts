// The models that a person can choose from: the operator's, then those of their own keys.

import { signal } from "@preact/signals";
import { agent } from "../client/api";
import type { Shape } from "../client/http";
import { useQuery } from "../live/query";

const REMEMBERED = "storewright.model";

export interface ModelOption {
  label: string;
  /** As a turn's request names it. */
  choice: { model: string; credentialId?: string };
}

const DEFAULT: ModelOption = { label: "Default model", choice: { model: "" } };
const wanted = signal(localStorage.getItem(REMEMBERED));

export const idOf = ({ choice }: ModelOption) => JSON.stringify(choice);

export function chooseModel(id: string) {
  wanted.value = id;
  localStorage.setItem(REMEMBERED, id);
}

async function optionsOf(key?: Shape<"ShownCredential">): Promise<ModelOption[]> {
  const { models } = await agent("get", "/admin/api/ai/models", { query: { credentialId: key?.id } });
  return models
    .filter(({ tools }) => tools)
    .map(({ id, label }) => ({
      label: key ? `${label} · ${key.displayLabel}` : label,
      choice: { model: id, credentialId: key?.id },
    }));
}

async function loadOptions() {
  const [shared, { credentials }] = await Promise.all([optionsOf(), agent("get", "/admin/api/ai/credentials")]);
  // A key that its provider refuses offers no models, and must not hide the others.
  const own = await Promise.all(credentials.map((key) => optionsOf(key).catch(() => [])));
  // With only their own keys, a person has no default to fall back on.
  return [...(shared.length ? [DEFAULT] : []), ...shared, ...own.flat()];
}

export interface Models {
  /** Undefined until they are known. */
  options: ModelOption[] | undefined;
  chosen: ModelOption | undefined;
  /** The choice at this moment, once the options are known. */
  choice: () => Promise<Partial<ModelOption["choice"]>>;
}

export function useModels(): Models {
  const { data: options } = useQuery("models", loadOptions, []);
  const among = (offered: ModelOption[]) => offered.find((each) => idOf(each) === wanted.value) ?? offered[0];
  return {
    options,
    chosen: options && among(options),
    choice: async () => among(options ?? (await loadOptions()))?.choice ?? {},
  };
}
