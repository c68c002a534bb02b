"""Runs the tasks with the provider keys in the environment: `uv run python -m tests.evals [--model NAME]`."""

import argparse
import asyncio
import os
import sys
import tempfile

from storewright.ai.providers.registry import Providers
from storewright.errors import ApiError
from tests.evals.task import attempt
from tests.evals.tasks import TASKS
from tests.support.install import running_install


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model")
    parser.add_argument("--task", choices=TASKS, action="append")
    options = parser.parse_args()
    # So that no deployment's own database is ever used.
    env = {
        k: v for k, v in os.environ.items() if not k.startswith("STOREWRIGHT_") or k == "STOREWRIGHT_MODELS"
    }
    try:
        await (providers := Providers.from_env(env)).look_up(options.model)
        model = providers.driver(options.model).model
    except ApiError as error:
        sys.exit(error.message)
    names, passed, spent = options.task or list(TASKS), 0, 0
    for name in names:
        with tempfile.TemporaryDirectory() as folder:
            async with running_install(env | {"STOREWRIGHT_DATA": folder}) as shop:
                faults, cost = await attempt(shop, TASKS[name], model)
        passed, spent = passed + (not faults), spent + cost
        print(f"{'FAIL' if faults else 'ok  '}  {name}" + "".join(f"\n        {fault}" for fault in faults))
    print(f"{model}: {passed} of {len(names)}, for ${spent:.2f}")


asyncio.run(main())
