"""A wallet in a backup. Anyone can edit a backup and any backup can be restored twice, so neither pays."""

from typing import NamedTuple

from storewright.api.contracts.backups import BackupLine
from storewright.core.billing.wallet import balance_in, closed_wallet_key, wallet_key
from storewright.core.calls import Call
from storewright.crypto import Signer
from storewright.storage.records import DocumentStore, Query, Shelf, get, scan

WALLET = "wallets"
_PURPOSE = "backup-wallet"
_FOR_EVER = 100 * 365 * 24 * 3600


class RestoredWallet(NamedTuple):
    # What the backup says that it had, and what the new store gets.
    claimed: int
    balance: int


async def wallet_line(documents: DocumentStore, signer: Signer, store_id: str) -> BackupLine:
    """The balance, less the bills that have not been settled yet."""
    balance = balance_in(await get(documents, wallet_key(store_id)))
    async for bill in scan(documents, Query(Shelf("bills", store_id))):
        balance -= sum(line["totals"]["charged"] for line in bill.data["lines"])
    proof = signer.sign(_PURPOSE, {"storeId": store_id, "balance": balance}, _FOR_EVER)
    return {"kind": WALLET, "within": "", "id": "wallet", "data": {"balance": balance, "proof": proof}}


async def restored_wallet(call: Call, line: BackupLine, store_id: str, *, is_granted: bool) -> RestoredWallet:
    """Unless the operator grants it, only this install's own word counts, and only for the same store."""
    claimed = line["data"]["balance"]
    if type(claimed) is not int:
        raise ValueError(claimed)
    if is_granted:
        return RestoredWallet(claimed, claimed)
    proved = call.signer.verify(_PURPOSE, line["data"]["proof"])
    if proved is None or (proved["storeId"], proved["balance"]) != (store_id, claimed):
        return RestoredWallet(claimed, 0)
    closed = await get(call.documents, closed_wallet_key(store_id))
    return RestoredWallet(claimed, min(claimed, balance_in(closed)) if closed else claimed)
