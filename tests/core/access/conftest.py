import pytest

from tests.fakes.issuer import AUDIENCE, running_issuer
from tests.support.install import running_install


@pytest.fixture
def issuer():
    with running_issuer() as server:
        yield server


@pytest.fixture
async def sso(issuer, storage_env, monkeypatch):
    """An empty store that takes the issuer's ID tokens, with ada@example.com as an editor."""
    env = {"STOREWRIGHT_OIDC_ISSUER": issuer.url, "STOREWRIGHT_OIDC_AUDIENCE": AUDIENCE}
    for name, value in env.items():
        monkeypatch.setenv(name, value)
    async with running_install(storage_env | env, store="plain") as install:
        await install.api("/admin/members/set", subject="Ada@example.com", role="editor")
        yield install
