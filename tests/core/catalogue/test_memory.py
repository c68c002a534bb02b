"""What catalogues remember is bounded, for each and for all together."""

from storewright.core.catalogue.memory import Memory

MEGABYTE = 10**6


def held(memory, count):
    return [number for number in range(count) if memory.get(str(number))]


def test_one_catalogue_keeps_what_was_last_asked_for():
    memory = Memory()
    for number in range(20):
        memory.keep(str(number), "answer", MEGABYTE)
        memory.get("0")
    memory.keep("20", "too large", 3 * MEGABYTE)
    assert held(memory, 21) == [0, *range(13, 20)]


def test_many_catalogues_share_one_bound():
    memories = [Memory() for _ in range(100)]
    for memory in memories:
        memory.keep("0", "answer", MEGABYTE)
    assert [bool(held(memory, 1)) for memory in memories] == [False] * 50 + [True] * 50
