import pytest

from storewright.ai.providers.registry import Providers
from tests.fakes.providers import FakeProvider


@pytest.fixture
def fake():
    with FakeProvider() as fake:
        yield fake


@pytest.fixture
async def providers(fake):
    providers = Providers.from_env(fake.env_of_all())
    yield providers
    await providers.aclose()


@pytest.fixture
def gemini(providers):
    return providers.driver("flash")


@pytest.fixture
def claude(providers):
    return providers.driver("sonnet")


@pytest.fixture(params=["gemini", "anthropic"])
def provider(request):
    return request.param


@pytest.fixture
def driver(provider, gemini, claude):
    return gemini if provider == "gemini" else claude
