from contextlib import aclosing

import pytest

from storewright.web.backend import Backend
from storewright.web.settings import Settings
from tests.fakes.firestore import strict_firestore
from tests.support.install import SECRETS


@pytest.fixture
async def firestore(back_end, request):
    """The strict stand-in, through which every test here reaches the emulator. None on SQLite."""
    if back_end != "firestore":
        yield None
        return
    async with strict_firestore(request.getfixturevalue("emulator")) as strict:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("FIRESTORE_EMULATOR_HOST", strict.host)
            yield strict
        assert strict.faults_left == 0


@pytest.fixture
def storage_env(storage_env, firestore):
    return storage_env | ({"FIRESTORE_EMULATOR_HOST": firestore.host} if firestore else {})


@pytest.fixture
async def documents(storage_env):
    async with aclosing(Backend(Settings(storage_env | SECRETS))) as backend:
        yield backend.documents
