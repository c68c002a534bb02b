// How far a long job is.

import { useEffect } from "preact/hooks";
import { core } from "../client/api";
import type { Shape } from "../client/http";
import { useQuery } from "../live/query";
import "./progress.css";

type Job = Shape<"ShownJob">;
const POLL_MS = 1000;
// A job that has not moved for this long has lost its instance, and waits for a tick to take it up.
const STALLED_MS = 60_000;
const LABELS: Record<string, string> = {
  publish: "Publishing",
  undo: "Undoing",
  restore: "Restoring",
  rollback: "Rolling back",
  script: "Saving",
  element: "Changing the pages that have the element",
  replace: "Replacing",
  file: "Replacing the file",
  entries: "Changing entries",
  import: "Importing",
  purge: "Purging",
};

export const jobLabel = ({ kind, failure }: Job) => (failure ? "Stopping" : (LABELS[kind] ?? "Working"));

/** The running jobs. It asks often only while one moves, or while a request of this tab `isWaiting`. */
export function useJobs(isWaiting = false) {
  const { data, reload } = useQuery("jobs", () => core("/project/jobs/list", {}), ["jobs"]);
  const jobs = data?.jobs ?? [];
  const isMoving = isWaiting || jobs.some((job) => Date.now() - Date.parse(job.updatedAt) < STALLED_MS);
  useEffect(() => {
    if (!isMoving) return;
    const timer = setInterval(() => document.hidden || reload(), POLL_MS);
    return () => clearInterval(timer);
  }, [isMoving, reload]);
  return jobs;
}

export function JobBar({ job }: { job: Job }) {
  const label = job.own ? jobLabel(job) : `${jobLabel(job)}, for ${job.subject}`;
  const count = job.total ? `: ${job.done.toLocaleString()} of ${job.total.toLocaleString()}` : "…";
  return (
    <span class="job-progress">
      {job.total ? <progress aria-label={label} max={job.total} value={job.done} /> : <progress aria-label={label} />}
      <small>{label + count}</small>
    </span>
  );
}

/** Drawn while a request waits: the job that it runs, or that it waits for. */
export function Waiting() {
  const jobs = useJobs(true);
  const job = jobs.find((each) => each.own) ?? jobs[0];
  return job ? <JobBar job={job} /> : null;
}
