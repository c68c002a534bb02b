"""Every benchmark, or the named ones: `uv run python -m tests.bench [NAME…]`. Needs Linux."""

import asyncio
import sys

from tests.bench import (
    backups,
    comparison,
    history,
    importing,
    jobs,
    limits,
    looks,
    reviews,
    runtime,
    scale,
    scripting,
    serving,
    uses,
    whole_jobs,
)

BENCHMARKS = {
    each.__name__: each
    for each in (
        *(runtime.loop, runtime.hosted, runtime.cold, runtime.crowd, runtime.pages),
        *(scale.operations, scale.documents, reviews.reviews),
        *(limits.bodies, limits.merges, limits.cards, limits.images),
        *(serving.wagtail, serving.listings, serving.waking, serving.visitors, serving.reads),
        serving.publishing,
        backups.backups,
        comparison.comparison,
        history.history,
        importing.imports,
        uses.uses,
        looks.looks,
        jobs.jobs,
        scripting.scripts,
        whole_jobs.calls,
    )
}

if unknown := set(sys.argv[1:]) - BENCHMARKS.keys():
    sys.exit(f"There is no benchmark {unknown.pop()}. They are: {', '.join(BENCHMARKS)}.")
print("| Measure | Ours / the other | Ratio | Target | |\n|---|---|---|---|---|")
for name in sys.argv[1:] or BENCHMARKS:
    asyncio.run(BENCHMARKS[name]())
