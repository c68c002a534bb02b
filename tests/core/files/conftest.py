import pytest

from tests.fakes.cloud_storage import FakeCloudStorage
from tests.support.install import running_install
from tests.support.material import Web


@pytest.fixture
def blob_end():
    """A folder, unless the test is marked with `on_both_blob_stores` or `on_cloud_storage`."""
    return "folder"


@pytest.fixture
def cloud(blob_end, tmp_path, monkeypatch):
    if blob_end == "folder":
        yield None
        return
    with FakeCloudStorage(tmp_path / "bucket") as fake:
        for name, value in fake.env.items():
            monkeypatch.setenv(name, value)
        yield fake


@pytest.fixture
def web():
    with Web() as site:
        yield site


@pytest.fixture
def files_env(storage_env, cloud):
    return (
        storage_env | (cloud.env if cloud else {}) | {"STOREWRIGHT_ALLOWED_ORIGINS": "https://admin.example"}
    )


@pytest.fixture
async def store(files_env):
    async with running_install(files_env, store="plain") as install:
        yield install


@pytest.fixture
async def online(files_env, web):
    """It may fetch from `web`, and has no model."""
    async with running_install(files_env | web.env, store="plain") as install:
        yield install


@pytest.fixture
async def chat(files_env, web, fake, provider):
    async with running_install(files_env | web.env | fake.env(provider), store="plain") as install:
        yield install
