import pytest

from storewright.core.jobs import batches, leases
from tests.core.jobs.editions import another_instance, prepare_redesign


@pytest.fixture
async def redesign(shop, monkeypatch):
    """The sample shop, with unpublished work of four batches."""
    await prepare_redesign(shop)
    monkeypatch.setattr(batches, "BATCH_FAMILIES", 3)
    return shop


@pytest.fixture
async def other(shop, storage_env):
    async with another_instance(shop, storage_env) as instance:
        yield instance


@pytest.fixture
def no_lease(monkeypatch):
    """Nobody waits for a dead instance's lease."""
    monkeypatch.setattr(leases, "LEASE_SECONDS", 0)
