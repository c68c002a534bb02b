"""Builds the turn host from the settings."""

from functools import partial

from storewright.ai.providers.registry import Providers
from storewright.ai.turns.hosting import Hosting
from storewright.ai.turns.keyring import Keyring
from storewright.ai.turns.limits import TurnLimits
from storewright.ai.turns.service import Turns
from storewright.crypto import Signer
from storewright.net.fetch import Fetcher
from storewright.storage.blobs import BlobStore
from storewright.web.billing import Billing
from storewright.web.settings import Settings


def hosted_turns(
    settings: Settings,
    billing: Billing,
    providers: Providers,
    blobs: BlobStore,
    signer: Signer,
    fetcher: Fetcher,
) -> Turns:
    number = settings.number
    limits = TurnLimits(
        lease_seconds=number("STOREWRIGHT_LEASE_SECONDS", TurnLimits.lease_seconds),
        deadline_seconds=number("STOREWRIGHT_TURN_SECONDS", TurnLimits.deadline_seconds),
        stream_bytes=number("STOREWRIGHT_STREAM_BYTES", TurnLimits.stream_bytes),
        spend_cap=number("STOREWRIGHT_TURN_CAP_USD", TurnLimits.spend_cap),
        day_cap=billing.day_cap,
        heartbeat_seconds=number("STOREWRIGHT_HEARTBEAT_SECONDS", TurnLimits.heartbeat_seconds),
        editor_seconds=number("STOREWRIGHT_EDITOR_SECONDS", TurnLimits.editor_seconds),
        history_bytes=int(number("STOREWRIGHT_HISTORY_BYTES", TurnLimits.history_bytes)),
        keeps_thoughts=bool(number("STOREWRIGHT_KEEP_THOUGHTS", 0)),
    )
    return Turns(
        Hosting(
            billing.documents,
            providers,
            billing.wallets,
            billing.prices,
            limits,
            blobs,
            partial(Keyring, billing.documents, signer, fetcher),
        )
    )
