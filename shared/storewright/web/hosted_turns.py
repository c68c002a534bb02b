"""Builds the turn host from the settings."""

from functools import partial

from storewright.turns.credentials import Keyring
from storewright.turns.hosting import Hosting
from storewright.turns.limits import TurnLimits
from storewright.turns.service import Turns
from storewright.web.backend import Backend
from storewright.web.credits import day_cap, price_overrides, wallets


def hosted_turns(backend: Backend) -> Turns:
    number = backend.settings.number
    limits = TurnLimits(
        lease_seconds=number("STOREWRIGHT_LEASE_SECONDS", TurnLimits.lease_seconds),
        deadline_seconds=number("STOREWRIGHT_TURN_SECONDS", TurnLimits.deadline_seconds),
        stream_bytes=number("STOREWRIGHT_STREAM_BYTES", TurnLimits.stream_bytes),
        spend_cap=number("STOREWRIGHT_TURN_CAP_USD", TurnLimits.spend_cap),
        day_cap=day_cap(backend),
        heartbeat_seconds=number("STOREWRIGHT_HEARTBEAT_SECONDS", TurnLimits.heartbeat_seconds),
        editor_seconds=number("STOREWRIGHT_EDITOR_SECONDS", TurnLimits.editor_seconds),
        history_bytes=int(number("STOREWRIGHT_HISTORY_BYTES", TurnLimits.history_bytes)),
    )
    return Turns(
        Hosting(
            backend.documents,
            backend.providers,
            wallets(backend),
            price_overrides(backend),
            limits,
            backend.blobs,
            partial(Keyring, backend.documents, backend.signer, backend.fetcher),
        )
    )
