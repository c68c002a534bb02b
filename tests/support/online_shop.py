"""Fixtures: the sample shop, and a web server on loopback that it may fetch from."""

import pytest

from tests.support.install import running_install
from tests.support.material import Web


@pytest.fixture
def web():
    with Web() as site:
        yield site


@pytest.fixture
async def shop(storage_env, web):
    async with running_install(storage_env | web.env) as install:
        yield install
