import { can } from "./api.js";
import { reviewAndPublish } from "./publish.js";
import { button } from "./ui.js";

export const publishButton = ({ changeId, state }) =>
  state === "unpublished" &&
  can("publish") &&
  button("Publish this change", () => reviewAndPublish(undefined, [changeId]), "small");
