"""Mail that is still to be sent is backed up as given up, so that the owner sees it and decides.

The store that was backed up may yet send it, and any number of copies may be made.
"""

from storewright.api.contracts.backups import BackupLine
from storewright.api.contracts.commerce import UnsentMail
from storewright.clock import iso_time
from storewright.core.due.records import due_in, due_of_kind
from storewright.storage.records import DocumentStore, scan

_PROBLEM = "It was waiting when the backup was made. The store that was backed up may have sent it since."

# By the environment and id of their order or entry.
WaitingMail = dict[tuple[str, str], list[UnsentMail]]


async def waiting_mail(documents: DocumentStore, store_id: str) -> WaitingMail:
    waiting: WaitingMail = {}
    async for record in scan(documents, due_of_kind("mail", store_id)):
        letter = {key: value for key, value in due_in(record)["args"].items() if key != "refused"}
        unsent = UnsentMail(to=letter["to"], at=iso_time(), problem=_PROBLEM, letter=letter)
        waiting.setdefault((letter["env"], letter["id"]), []).append(unsent)
    return waiting


def with_waiting_mail(line: BackupLine, waiting: WaitingMail) -> BackupLine:
    """`line` is an order's or an entry's."""
    unsent = waiting.get((line["within"].partition("/")[0], line["id"]))
    if not unsent:
        return line
    return {**line, "data": line["data"] | {"unsentMail": [*line["data"].get("unsentMail", []), *unsent]}}
