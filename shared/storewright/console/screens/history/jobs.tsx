// The long jobs that have not finished.

import { write } from "../../client/api";
import type { Shape } from "../../client/http";
import { can } from "../../client/store";
import { madeBy } from "../../review/makers";
import { JobBar, useJobs } from "../../review/progress";
import { Button } from "../../ui/button";
import { ask } from "../../ui/dialog";
import { Card } from "../../ui/layout";
import { when } from "../../ui/time";

const stop = ({ jobId, env }: Shape<"ShownJob">) =>
  ask({
    title: "Stop this?",
    verb: "Stop it",
    isDangerous: true,
    body: (
      <p>
        {env === "prod"
          ? "The live site stays as it was before this began."
          : "What it has written stays in the working copy, as a change that you can undo."}
      </p>
    ),
    onSubmit: () => write("/project/jobs/stop", { jobId }),
  });

export function Jobs() {
  const jobs = useJobs();
  if (!jobs.length) return null;
  return (
    <Card title="Not finished yet">
      {jobs.map((job) => (
        <div key={job.jobId} class="row spread">
          <JobBar job={job} />
          <small>
            Started on {when(job.startedAt)} by {madeBy(job)}.
          </small>
          {!job.failure && (job.own || can("members.manage")) && (
            <Button class="small" onClick={() => stop(job)}>
              Stop
            </Button>
          )}
        </div>
      ))}
    </Card>
  );
}
