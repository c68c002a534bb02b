from contextlib import AsyncExitStack

import pytest

from tests.fakes.flaky import FlakyStore
from tests.support.install import running_install


@pytest.fixture
async def instance(chat, storage_env, fake, provider):
    """Starts another instance on `chat`'s database. Arguments are settings, without their prefix."""
    async with AsyncExitStack() as stack:

        async def start(**settings):
            env = {f"STOREWRIGHT_{name.upper()}": str(value) for name, value in settings.items()}
            documents = FlakyStore(chat.backend.documents)
            install = running_install(storage_env | fake.env(provider) | env, documents, store=None)
            other = await stack.enter_async_context(install)
            other.store = chat.store
            return other

        yield start
