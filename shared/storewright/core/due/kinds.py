"""The kinds of due work, and the module that does each.

The module has `async def handle(call: Call, due: Due) -> float | None`, and is imported on first use.
It returns a time to run again, or None when it is done. If it raises, it is tried again, later each time.
A kill may come at any point, so a second run must be harmless. `call` acts as the operator.
A module in `web` is for work that needs both sides, and is given the `Backend` in place of the `Call`.
"""

from storewright.frozen import frozen


@frozen
class Kind:
    # Below `storewright`, such as "core.jobs.resuming".
    module: str
    # Each store has one, with the name "" and no args, which nobody needs to note. A new store has it
    # within the hour. Once its handler has returned None, it does not run for that store again.
    for_every_store: bool = False
    # It runs for a store that is being restored, or is gone. Other work waits for the one, and is dropped
    # with the other.
    needs_no_store: bool = False
    # It is given up after this many failures in a row, which take about a day.
    attempts: int = 30


KINDS: dict[str, Kind] = {
    # One line for each kind, in alphabetical order.
    "backup": Kind("core.backups.spools", needs_no_store=True),
    "blobSweep": Kind("core.forgetting.sweeping", for_every_store=True),
    "compression": Kind("core.forgetting.compressing", for_every_store=True),
    "import": Kind("web.imports"),
    "job": Kind("core.jobs.resuming"),
    "mail": Kind("web.admin.mail"),
    "orderIndex": Kind("core.orders.indexing"),
    "purge": Kind("core.forgetting.purging", attempts=1000),
    "release": Kind("core.publishing.releases.running", attempts=1000),
    "rounds": Kind("core.due.rounds"),
    "snapshot": Kind("core.catalogue.refreshing"),
    "storeDeletion": Kind("core.store_deletion", needs_no_store=True, attempts=1000),
    "upgrade": Kind("core.upgrades.format_1", for_every_store=True),
}
