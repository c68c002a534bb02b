"""What small edits of a long page add to storage, once the tick has run."""

import random
import tempfile
import time

from storewright.core.owned import OWNED, records_of
from storewright.jsontext import size_of
from tests.bench.rig import report
from tests.support.due import tick
from tests.support.install import running_install

_PAGE = "en/notes/long"


async def _stored_kb(store):
    kinds = [await records_of(store.backend.documents, kind, store.store, limit=10**6) for kind in OWNED]
    return sum(size_of(record.data) for records in kinds for record in records) / 1000


async def history(edits=200):
    pick = random.Random(0)
    known = ["".join(pick.choices("etaoinshrdlu", k=pick.randint(2, 9))) for _ in range(3000)]
    text = " ".join(pick.choices(known, k=20_000))[:96_000]
    with tempfile.TemporaryDirectory() as folder:
        async with running_install({"STOREWRIGHT_DATA": folder}, store="plain") as store:
            await store.write(_PAGE, {"title": "First", "text": text})
            before = await _stored_kb(store)
            start = time.process_time()
            for n in range(edits):
                await store.write(_PAGE, {"title": f"Title {n}"})
            writing = time.process_time() - start
            whole = await _stored_kb(store) - before
            start = time.process_time()
            await tick(store)
            ticking = time.process_time() - start
            compressed = await _stored_kb(store) - before
    report(
        f"Records added by {edits} title edits of a 96 KB page, to uncompressed",
        compressed,
        whole,
        "KB",
        "≤ 0.02",
    )
    report(
        "CPU for the tick that compresses them, to the edits' own",
        ticking * 1000,
        writing * 1000,
        "ms",
        "≤ 0.5",
    )
