import os
import secrets

import pytest
from hypothesis import HealthCheck, settings

from scripts.console import building
from tests.fakes.providers import FakeProvider
from tests.support.browser import open_tab, running_chromium
from tests.support.contracts import undeclared_answers
from tests.support.emulator import find_jar, running_emulator
from tests.support.http_contracts import undeclared_http_answers
from tests.support.indexes import undeclared_uses
from tests.support.install import running_install

# No library may probe a cloud metadata address, and no test may reach a real provider.
os.environ["NO_GCE_CHECK"] = "true"
for name in list(os.environ):
    if name.startswith(
        ("ANTHROPIC_", "GEMINI_", "GOOGLE_", "OLLAMA_", "OPENAI_", "OPENROUTER_", "STOREWRIGHT_")
    ):
        del os.environ[name]

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_configure(config):
    """The tests use the console as its sources now are. The workers share what this process builds."""
    if not hasattr(config, "workerinput") and building.is_stale():
        building.build_console()


def pytest_sessionfinish(session):
    """CI installs everything, so there a skipped test is a failure."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("FAIL_ON_SKIP") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(scope="session")
def anyio_backend():
    return "asyncio"


@pytest.fixture(scope="session")
def emulator():
    if not (jar := find_jar()):
        pytest.skip("needs java and Google's Firestore emulator (set FIRESTORE_EMULATOR_JAR)")
    with running_emulator(jar) as host, pytest.MonkeyPatch.context() as patch:
        patch.setenv("FIRESTORE_EMULATOR_HOST", host)
        yield host


@pytest.fixture(autouse=True)
def index_faults(monkeypatch):
    found = undeclared_uses(monkeypatch)
    yield found
    assert found == set(), "Declare these in infra/firestore.json"


@pytest.fixture(autouse=True)
def contract_faults(monkeypatch):
    from_core = undeclared_answers(monkeypatch)
    over_http = undeclared_http_answers(monkeypatch)
    yield
    assert from_core + over_http == [], "These answers are not as api/contracts declares them"


@pytest.fixture(scope="module")
async def browser():
    async with running_chromium() as chromium:
        yield chromium


@pytest.fixture
async def tab(browser):
    async with open_tab(browser) as page:
        yield page


@pytest.fixture
def back_end():
    """SQLite, unless the test is marked with `on_both_back_ends` or `on_firestore`."""
    return "sqlite"


@pytest.fixture
def storage_env(back_end, tmp_path, request):
    env = {"STOREWRIGHT_DATA": str(tmp_path / "data")}
    if back_end == "firestore":
        env["FIRESTORE_EMULATOR_HOST"] = request.getfixturevalue("emulator")
        env["STOREWRIGHT_FIRESTORE_PROJECT"] = f"test-{secrets.token_hex(6)}"
    return env


@pytest.fixture
def provider():
    """The wire format that the `chat` fixtures speak. Parametrize it to change that."""
    return "anthropic"


@pytest.fixture
def fake():
    with FakeProvider() as server:
        yield server
        assert server.refused == []


@pytest.fixture
async def shop(storage_env):
    """The sample store."""
    async with running_install(storage_env) as install:
        yield install


@pytest.fixture
async def store(storage_env):
    """An empty store in en and fr."""
    async with running_install(storage_env, store="plain") as install:
        yield install


@pytest.fixture
async def chat(storage_env, fake, provider):
    """An empty store, with the fake provider behind its agent."""
    async with running_install(storage_env | fake.env(provider), store="plain") as install:
        yield install
