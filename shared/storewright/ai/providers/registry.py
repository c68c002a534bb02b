"""Which providers are set up, which models they offer, and a driver for each."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Self

from storewright.ai.providers.catalog import (
    AGENT_MODELS,
    ANTHROPIC,
    GEMINI,
    MODELS,
    OPENAI,
    PROVIDERS,
    Model,
    Provider,
    added_models,
    image_model,
    model_of,
)
from storewright.ai.providers.claude.driver import ClaudeConnection, ClaudeDriver
from storewright.ai.providers.connection import Transport
from storewright.ai.providers.endpoint import Endpoint
from storewright.ai.providers.gemini.driver import GeminiConnection, GeminiDriver
from storewright.ai.providers.gemini.images import GeminiImageDriver
from storewright.ai.providers.listings import Listed, listing
from storewright.ai.providers.openai.connection import HttpConnection
from storewright.ai.providers.openai.driver import ChatDriver, ResponsesDriver
from storewright.ai.providers.retries import RetryPolicy
from storewright.ai.providers.types import ModelDriver
from storewright.errors import ApiError

if TYPE_CHECKING:
    # Only the agent function lists models, so no other loads their contracts.
    from storewright.api.contracts.models import OfferedModel

_WireFormat = tuple[Callable[[Endpoint], Transport], Callable[[Model, Transport, RetryPolicy], ModelDriver]]
_WIRE_FORMATS: dict[Provider, _WireFormat] = {
    **dict.fromkeys(PROVIDERS, (HttpConnection, ChatDriver)),
    GEMINI: (GeminiConnection, GeminiDriver),
    ANTHROPIC: (ClaudeConnection, ClaudeDriver),
    OPENAI: (HttpConnection, ResponsesDriver),
}


class Providers:
    """Holds one connection per provider, for one event loop. No SDK is imported until a step runs."""

    def __init__(
        self, endpoints: Iterable[Endpoint], retries: RetryPolicy, added: Sequence[Model] = ()
    ) -> None:
        self._connections: dict[Provider, Transport] = {}
        for endpoint in endpoints:
            connect, _ = _WIRE_FORMATS[endpoint.provider]
            self._connections[endpoint.provider] = connect(endpoint)
        self._retries = retries
        # Where the operator's own calls go, which is where a person's key for that provider goes too.
        self.gateways: dict[str, str] = {}
        self._added = added
        self._listed: dict[Provider, list[Model]] = {}
        self._drivers: dict[Model, ModelDriver] = {}

    @classmethod
    def from_env(cls, env: Mapping[str, str], *, retry_delay: float = RetryPolicy.first_delay) -> Self:
        if setting := env.get("STOREWRIGHT_RETRY_DELAY", "").strip():
            retry_delay = _seconds(setting)
        endpoints = [Endpoint.from_env(provider, env) for provider in PROVIDERS]
        added = added_models(env.get("STOREWRIGHT_MODELS", ""))
        providers = cls(
            [endpoint for endpoint in endpoints if endpoint.is_set], RetryPolicy(retry_delay), added
        )
        providers.gateways = {endpoint.provider.id: endpoint.url for endpoint in endpoints}
        return providers

    def only(self, endpoint: Endpoint, name: str | None = None) -> "Providers":
        """A registry for a person's own key, with which any model may be named. The caller closes it."""
        own = [model for model in self._added if model.provider == endpoint.provider]
        known = self._find(name or "")
        if name and (known not in AGENT_MODELS or (known and known.provider != endpoint.provider)):
            own.insert(0, replace(model_of(endpoint.provider, name), aliases=(name.strip().lower(),)))
        return Providers([endpoint], self._retries, own)

    async def look_up(self, name: str | None = None) -> None:
        """Fetches the listings needed to find this model, or the default. Call it before `model`."""
        name = (name or "").strip().lower()
        is_fixed = any(name in (each.id.lower(), *each.aliases) for each in (*self._added, *AGENT_MODELS))
        wanted = [p for p in self._connections if p.is_open and name.startswith(f"{p.id}/") and not is_fixed]
        if self._connections:
            preferred = self._preferred()
            if not preferred.default_model and not any(each.provider == preferred for each in self._added):
                wanted.append(preferred)
        for provider in dict.fromkeys(wanted):
            served = await listing(self._connections[provider].endpoint)
            self._listed[provider] = [model_of(provider, each.id) for each in served]

    def knows(self, name: str) -> bool:
        """Whether this is the id or an alias of an agent model, with or without a key for it."""
        return self._find(name) is not None

    def model(self, name: str | None = None) -> Model:
        """The model of this name or, with no name or an unknown one, the default model."""
        provider = self._preferred()
        if model := self._find(name or "") or self._default_of(provider):
            return model
        raise ApiError(provider.unavailable_code, f"{provider.label} serves no model that can call tools.")

    def driver(self, name: str | None = None) -> ModelDriver:
        return self._driver_for(self.model(name))

    def cheap_driver(self) -> ModelDriver:
        """The driver for side jobs, such as summaries."""
        return self._driver_for(MODELS.get(self._preferred().cheap_model) or self.model())

    def image_driver(self, model: str | None, aspect_ratio: str) -> ModelDriver:
        if GEMINI not in self._connections:
            raise ApiError(
                GEMINI.unavailable_code, f"Generating images needs a key. Set {GEMINI.key_variable}."
            )
        return GeminiImageDriver(
            image_model(model or ""), self._connections[GEMINI], self._retries, aspect_ratio
        )

    async def offered(self, only: Provider | None = None) -> list["OfferedModel"]:
        """The models to choose from: those added, and the curated ones that are still served."""
        offers: list[OfferedModel] = []
        for provider in self._connections:
            if only in (None, provider):
                offers += await self._offered_by(provider)
        return offers

    async def _offered_by(self, provider: Provider) -> list["OfferedModel"]:
        served: dict[str, Listed] = {}
        with suppress(ApiError):
            served = {each.id: each for each in await listing(self._connections[provider].endpoint)}
        models = [model for model in self._added if model.provider == provider]
        for model in AGENT_MODELS:
            if model.provider == provider and (model.wire_id in served or not served):
                models.append(model)
        if provider.is_open:
            models += [model_of(provider, name) for name in served]
        offers: dict[str, OfferedModel] = {}
        for model in models:
            if model.id in offers:
                continue
            facts = served.get(model.wire_id) or Listed(model.id)
            offers[model.id] = {
                "id": model.id,
                "label": model.label,
                "providerId": provider.id,
                "tools": True,
                "vision": facts.sees if provider.is_open else True,
                "contextWindow": facts.context_window,
            }
        return list(offers.values())

    async def aclose(self) -> None:
        for connection in self._connections.values():
            await connection.aclose()

    def _find(self, name: str) -> Model | None:
        wanted = name.strip().lower()
        listed = (model for models in self._listed.values() for model in models)
        models = (*self._added, *AGENT_MODELS, *listed)
        return next((m for m in models if wanted in (m.id.lower(), *m.aliases)), None)

    def _default_of(self, provider: Provider) -> Model | None:
        others = (
            model for model in (*self._added, *self._listed.get(provider, ())) if model.provider == provider
        )
        return MODELS.get(provider.default_model) or next(others, None)

    def _preferred(self) -> Provider:
        for provider in self._connections:
            return provider
        *variables, last = (provider.enabled_by for provider in PROVIDERS)
        raise ApiError(
            "model_unavailable", f"No model provider has a key. Set {', '.join(variables)} or {last}."
        )

    def _driver_for(self, model: Model) -> ModelDriver:
        provider = model.provider
        if provider not in self._connections:
            raise ApiError(
                provider.unavailable_code,
                f"{model.label} needs a key. Set {provider.enabled_by}, or choose another model.",
            )
        if model not in self._drivers:
            _, make_driver = _WIRE_FORMATS[provider]
            self._drivers[model] = make_driver(model, self._connections[provider], self._retries)
        return self._drivers[model]


def _seconds(setting: str) -> float:
    try:
        seconds = float(setting)
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds < math.inf:
        raise ApiError("invalid", f"STOREWRIGHT_RETRY_DELAY must be a number of seconds, not {setting!r}.")
    return seconds
