"""How a store's work grows with its size."""

import os
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import AsyncExitStack
from contextvars import ContextVar
from statistics import median

from storewright.ai.turns.running import RunningTurn
from storewright.storage.firestore import FirestoreStore
from storewright.storage.records import Write
from tests.bench.rig import TURN, report, workbench
from tests.support.emulator import find_jar, running_emulator
from tests.support.install import running_install

_in_timer = ContextVar("in_timer", default=False)


async def _shop(stack, **env):
    folder = stack.enter_context(tempfile.TemporaryDirectory())
    return await stack.enter_async_context(running_install({"STOREWRIGHT_DATA": folder} | env))


async def documents():
    path = "en/articles/a500"

    def work(shop, number):
        return {
            "Read": lambda: shop.ok("readStoreDocument", {"path": path}),
            "Write": lambda: shop.write(path, {"title": f"Title {number}"}),
            "List a page": lambda: shop.ok(
                "listStoreCollection", {"path": "en/articles", "orderBy": "date desc"}
            ),
            "Render a page": lambda: shop.ok("renderPage", {"address": "/"}),
            "Publish one change": lambda: shop.ok("publishSite", {"paths": [path]}),
        }

    samples = defaultdict(list)
    async with AsyncExitStack() as stack:
        shops = {size: await _shop(stack) for size in (100_000, 1000)}
        for size, shop in shops.items():
            for start in range(0, size, 50):
                values = {"title": "An article", "date": f"{2000 + start % 23}-01-01"}
                writes = [
                    {"path": f"en/articles/a{n}", "rev": 0, "values": values}
                    for n in range(start, start + 50)
                ]
                await shop.api("/admin/replace", writes=writes)
        for number in range(30):
            for size, shop in shops.items():
                for name, call in work(shop, number).items():
                    started = time.perf_counter()
                    await call()
                    samples[name, size].append((time.perf_counter() - started) * 1000)
    for name in work(None, 0):
        target = "≤ 2" if name.startswith("Publish") else "≤ 1.5"
        report(
            f"{name}: 100,000 documents to 1,000",
            *(median(samples[name, size]) for size in shops),
            "ms",
            target,
        )


async def operations():
    """Records read and written, as Firestore bills them. A query that finds nothing is one read."""
    counts = Counter()

    def counting(name, size):
        real = getattr(FirestoreStore, name)

        async def counted(self, asked):
            result = await real(self, asked)
            # A turn's timer costs by the second, whatever the chat.
            if not _in_timer.get():
                counts[name] += size(asked, result)
            return result

        setattr(FirestoreStore, name, counted)

    async def tick(turn, real=RunningTurn._tick):
        _in_timer.set(True)
        await real(turn)

    def counted_commit(steps, _):
        """Each guard is read again, and the commit's marker is one more write."""
        writes = sum(isinstance(step, Write) for step in steps)
        counts["get_many"] += len(steps) - writes
        return writes + 1

    RunningTurn._tick = tick
    counting("get_many", lambda keys, _: len(keys))
    counting("query", lambda _, found: len(found) or 1)
    counting("commit", counted_commit)
    async with workbench() as env, AsyncExitStack() as stack:
        # Google's client reads this from the process, not from the install's settings.
        os.environ["FIRESTORE_EMULATOR_HOST"] = stack.enter_context(running_emulator(find_jar()))
        keys = {name: env[name] for name in ("ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL")}
        shop = await _shop(stack, STOREWRIGHT_FIRESTORE_PROJECT="bench", **keys)
        reads, writes = [], []
        for length in (200, 2):
            session = None
            for _ in range(length - 1):
                session = (await shop.turn("FILL!", sessionId=session)).session_id
            counts.clear()
            assert len((await shop.turn(TURN["message"], sessionId=session)).tools) == 10
            reads.append(counts["get_many"] + counts["query"])
            writes.append(counts["commit"])
    for unit, figures in (("reads", reads), ("writes", writes)):
        report("Firestore, a ten-step turn: a chat of 200 turns to one of 2", *figures, unit, "≤ 1")
