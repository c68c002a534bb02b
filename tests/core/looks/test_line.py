"""A store's looks take turns."""

import asyncio

from storewright.core.looks import line


async def test_looks_run_two_at_a_time_and_a_dead_instances_places_lapse(store, monkeypatch):
    documents = store.backend.documents
    monkeypatch.setattr(line, "_POLL_SECONDS", 0.01)
    with monkeypatch.context() as patch:
        patch.setattr(line, "HELD_SECONDS", 0.2)
        never_left = [line.turn_to_look(documents, "plain") for _ in range(2)]
        for turn in never_left:
            await turn.__aenter__()
    running, counts = set(), []

    async def look(number):
        async with line.turn_to_look(documents, "plain"):
            running.add(number)
            counts.append(len(running))
            await asyncio.sleep(0.05)
            running.remove(number)

    await asyncio.gather(*map(look, range(6)))
    assert (len(counts), max(counts) <= 2) == (6, True)
    for turn in never_left:
        await turn.__aexit__(None, None, None)
