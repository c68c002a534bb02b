// Draws a chat. A replayed turn and a live one go through the same events.

import { changeDiff, describeChange, undoControl } from "../lib/changes.js";
import { nodesOf } from "../lib/markup.js";
import { button, dollars, fill, h, muted, row, spread, words } from "../lib/ui.js";
import { cardFor, designCard } from "./cards.js";

const ENDINGS = {
  truncated: "The turn reached a limit before it was done.",
  interrupted: "The turn was interrupted. Nothing is lost.",
  aborted: "Stopped. What was already written stays.",
};

export class Transcript {
  element = h("div", { className: "transcript", role: "log", ariaLabel: "Conversation", tabIndex: 0 });
  cost = 0;
  /** The text or reasoning that is being streamed, and what else this step has shown of either. */
  #open = null;
  #step = [];
  #chips = new Map();
  #changes = new Map();
  /** What only the latest turn may offer: its card, or Continue. */
  #offers = [];
  #isAtEnd = true;

  /** @param {(body: object) => unknown} send */
  constructor(send) {
    this.send = send;
    const log = this.element;
    log.onscroll = () => (this.#isAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 80);
    new MutationObserver(() => this.#isAtEnd && log.scrollTo(0, log.scrollHeight)).observe(log, {
      childList: true,
      subtree: true,
      characterData: true,
    });
  }

  /** A turn begins. An answer or a Continue has no message. */
  begin(message, notes = []) {
    for (const offer of this.#offers.splice(0)) offer.remove();
    this.element.querySelector(".empty")?.remove();
    this.#isAtEnd = true;
    if (message || notes.length)
      this.element.append(
        h(
          "div",
          { className: "mine" },
          message,
          notes.map((note) => h("small", {}, note)),
        ),
      );
  }

  add(event) {
    const { type } = event;
    if (["step", "toolRequest", "truncated"].includes(type)) return;
    if (type === "text" || type === "reasoning") return this.#stream(event);
    if (type === "reset") {
      this.#open = null;
      for (const element of this.#step) element.remove();
    }
    this.#format();
    this.#step = [];
    if (type === "session" && event.warning) this.element.append(muted(event.warning));
    if (type === "tool") this.#chip(event);
    if (type === "design") this.element.append(designCard(event));
    if (type === "interactive")
      this.#offer(cardFor(event, (value) => this.send({ answer: { callId: event.callId, value } })));
    if (type === "done" || type === "error") this.#end(event);
  }

  #stream({ type, text }) {
    if (this.#open?.type !== type) {
      this.#format();
      const body = h("div", { className: "said plain" });
      const element =
        type === "text" ? body : h("details", { className: "reasoning" }, h("summary", {}, "Reasoning"), body);
      this.#open = { type, body };
      this.#step.push(this.element.appendChild(element));
    }
    this.#open.body.append(text);
  }

  async #format() {
    const body = this.#open?.body;
    this.#open = null;
    const nodes = body && (await nodesOf({ markdown: body.textContent }).catch(() => null));
    if (nodes) fill(body, nodes).className = "said prose";
  }

  #chip({ callId, name, status, summary }) {
    if (!this.#chips.has(callId)) this.#chips.set(callId, this.element.appendChild(h("div")));
    const state = { start: "running", ok: "done", error: "failed" }[status];
    const chip = fill(
      this.#chips.get(callId),
      h("b", {}, words(name)),
      h("span", { title: summary }, summary),
      h("span", { className: "unseen" }, state),
    );
    chip.className = `chip ${state}`;
  }

  #offer(element) {
    this.#offers.push(this.element.appendChild(element));
  }

  #end({ type, status, message, usage, changeId }) {
    this.cost += usage?.costUsd ?? 0;
    for (const chip of this.element.querySelectorAll(".chip.running")) chip.className = "chip";
    if (changeId && status !== "paused") this.#showChange(changeId);
    const isWaiting = status === "paused" && this.#offers.length;
    if (status === "done" || isWaiting) return;
    const why = message ?? ENDINGS[status] ?? "The turn is waiting for this editor.";
    const notice = h("div", { className: type === "error" ? "notice bad" : "notice" }, why);
    this.element.append(notice);
    if (status !== "aborted") this.#offer(row(button("Continue", () => this.send({}), "primary")));
  }

  async #showChange(changeId) {
    this.#changes.get(changeId)?.remove();
    const element = this.element.appendChild(h("div", { className: "change", hidden: true }));
    this.#changes.set(changeId, element);
    // A turn that wrote nothing has no change to read.
    const [diff, change] = await Promise.all([changeDiff(changeId), describeChange(changeId)]).catch(() => []);
    if (diff)
      fill(
        element,
        spread(h("b", {}, "What changed"), undoControl(change)),
        h("div", { className: "scrolls", tabIndex: 0 }, diff),
      ).hidden = false;
  }

  get costText() {
    return this.cost ? dollars(this.cost) : "";
  }
}
