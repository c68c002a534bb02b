import { ask } from "../../../ui/dialog";

export const confirmRemoval = (name: string, outcome: string, remove: () => unknown) =>
  ask({ title: `Remove “${name}”?`, verb: "Remove", isDangerous: true, body: <p>{outcome}</p>, onSubmit: remove });
