"""What every hosted turn in a process shares."""

from collections.abc import Callable, Mapping

from storewright.ai.providers.registry import Providers
from storewright.ai.providers.usage import Price
from storewright.ai.turns.billing import Biller
from storewright.ai.turns.keyring import Keyring
from storewright.ai.turns.limits import TurnLimits
from storewright.frozen import frozen
from storewright.storage.blobs import BlobStore
from storewright.storage.records import DocumentStore


@frozen
class Hosting:
    documents: DocumentStore
    providers: Providers
    billing: Biller
    prices: Mapping[str, Price]
    limits: TurnLimits
    blobs: BlobStore
    # Takes a store's id and a subject.
    keyring: Callable[[str, str], Keyring]
