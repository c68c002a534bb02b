from dataclasses import replace

import pytest

from storewright.core.services import running
from tests.support.services import running_upstream


@pytest.fixture
def upstream():
    with running_upstream() as server:
        yield server


@pytest.fixture
def elsewhere():
    with running_upstream() as server:
        yield server


@pytest.fixture
def storage_env(storage_env, upstream, elsewhere):
    """The operator has allowed both servers."""
    allowed = f"{upstream.host},{elsewhere.host}"
    return storage_env | {"STOREWRIGHT_EGRESS_ALLOW": allowed}


@pytest.fixture
def limit(monkeypatch):
    def change(**limits):
        monkeypatch.setattr(running, "LIMITS", replace(running.LIMITS, **limits))

    # Waiting for a busy machine must not pass for a slow service.
    change(seconds=50, cpu_seconds=10)
    return change


@pytest.fixture(autouse=True)
def patient(limit):
    pass
