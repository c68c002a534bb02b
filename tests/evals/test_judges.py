import sys

import pytest

from tests.evals.task import faults_of, play, prepare
from tests.evals.tasks import TASKS
from tests.fakes.providers import Call, Reply
from tests.support.command import Command
from tests.support.processes import ROOT
from tests.support.script import step


@pytest.mark.parametrize("outcome", ["right", "wrong"])
@pytest.mark.parametrize("task", TASKS.values(), ids=TASKS)
async def test_a_judge_passes_the_right_store_and_fails_the_wrong_one(shop, task, outcome):
    await prepare(shop, task)
    faults = await faults_of(shop, task, await play(getattr(task, outcome), shop.ok))
    assert bool(faults) == (outcome == "wrong"), faults


def test_one_command_runs_tasks_and_reports_each(fake):
    fake.play(step(*(Call(*call) for call in TASKS["restyle"].right)), Reply("Done."), Reply("No."))
    words = ["-m", "tests.evals", "--task", "restyle", "--task", "translate"]
    said = Command(ROOT, fake.env("anthropic"), sys.executable)(*words)
    assert said.startswith(
        "ok    restyle\nFAIL  translate\n        not translated\nclaude-sonnet-5-5: 1 of 2"
    )
