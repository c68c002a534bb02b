"""What a job's batches have come to. It stays small at any size, since each batch saves it."""

from typing import TypedDict

from storewright.api.contracts.history import ChangedDocument, Conflict

REPORTED = 100


class Tally(TypedDict):
    # The first hundred of each, and how many there are.
    changes: list[ChangedDocument]
    changed: int
    conflicts: list[Conflict]
    conflicting: int
    # How many of the conflicts have a message: a rule refused them.
    refused: int
    flags: list[str]


def empty_tally() -> Tally:
    return Tally(changes=[], changed=0, conflicts=[], conflicting=0, refused=0, flags=[])


def tallied(
    tally: Tally, changes: list[ChangedDocument], conflicts: list[Conflict], flags: set[str]
) -> Tally:
    return Tally(
        changes=[*tally["changes"], *changes][:REPORTED],
        changed=tally["changed"] + len(changes),
        conflicts=[*tally["conflicts"], *map(_with_few_keys, conflicts)][:REPORTED],
        conflicting=tally["conflicting"] + len(conflicts),
        refused=tally["refused"] + sum("message" in conflict for conflict in conflicts),
        flags=sorted(flags.union(tally["flags"])),
    )


def _with_few_keys(conflict: Conflict) -> Conflict:
    """The conflict, cut short: every row of a long list can conflict."""
    more = len(conflict["keys"]) - REPORTED
    if more <= 0:
        return conflict
    return {**conflict, "keys": conflict["keys"][:REPORTED], "moreKeys": more}
