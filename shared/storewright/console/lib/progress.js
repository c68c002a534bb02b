// How far a long job is, while a request waits for it.

import { core } from "./api.js";
import { h } from "./ui.js";

const POLL_MS = 500;
const LABELS = {
  publish: "Publishing",
  undo: "Undoing",
  restore: "Restoring",
  rollback: "Rolling back",
  script: "Saving",
  replace: "Replacing",
};

/** Awaits `request`. Meanwhile a bar follows `anchor`, if one of these jobs is running. */
export async function withProgress(anchor, request) {
  const bar = h("progress"),
    text = h("small"),
    element = h("label", { className: "job-progress" }, bar, text);
  let isWaiting = true;

  async function poll() {
    // The request itself reports a failure.
    const { jobs } = await core("/project/jobs/list").catch(() => ({ jobs: [] }));
    if (!isWaiting) return;
    const running = jobs.filter((job) => job.kind in LABELS);
    const job = running.find((each) => each.own) ?? running[0];
    if (job) {
      const label = job.own ? LABELS[job.kind] : `Waiting for ${job.subject}'s ${job.kind}`;
      const count = job.total ? `: ${job.done.toLocaleString()} of ${job.total.toLocaleString()}` : "…";
      text.textContent = job.failure ? "Stopping…" : label + count;
      if (job.total) Object.assign(bar, { max: job.total, value: job.done });
      if (!element.isConnected) anchor.after(element);
    }
    timer = setTimeout(poll, POLL_MS);
  }

  let timer = setTimeout(poll, POLL_MS);
  try {
    return await request;
  } finally {
    isWaiting = false;
    clearTimeout(timer);
    element.remove();
  }
}
