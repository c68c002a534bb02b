"""The models that an endpoint serves now. A listing is kept for an hour, and a stale one beats none."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import Any

from storewright.ai.providers import failures
from storewright.ai.providers.catalog import ANTHROPIC, GEMINI, MODEL_NAME, OLLAMA, OPENROUTER, Provider
from storewright.ai.providers.endpoint import Endpoint
from storewright.ai.providers.failures import Failure
from storewright.ai.providers.sse import parse_object
from storewright.errors import ApiError
from storewright.frozen import frozen
from storewright.ids import digest
from storewright.jsontext import Json, encode

FRESH_SECONDS = 3600
_RETRY_SECONDS = 60
_WAIT_SECONDS = 10
_MAX_BYTES = 16 * 2**20
_KEPT = 500
_PATHS = {GEMINI: "/v1beta/models?pageSize=1000", ANTHROPIC: "/v1/models?limit=1000", OLLAMA: "/api/tags"}
_Ask = Callable[..., Awaitable[Json]]


@frozen
class Listed:
    id: str
    # None where the endpoint does not say.
    sees: bool | None = None
    context_window: int | None = None


_known: dict[str, tuple[float, list[Listed]]] = {}


async def listing(endpoint: Endpoint, *, fresh: bool = False) -> list[Listed]:
    """The models that can call tools, where the endpoint says which. `fresh` really asks, or raises."""
    key = digest(endpoint.provider.id, endpoint.url, endpoint.key, endpoint.workspace)
    until, models = _known.get(key, (0.0, []))
    if fresh or until <= time.time():
        try:
            models = await _fetch(endpoint, fresh)
            until = time.time() + FRESH_SECONDS
        except Failure as failure:
            if fresh or key not in _known:
                raise ApiError(endpoint.provider.unavailable_code, endpoint.explain(failure)) from None
            until = time.time() + _RETRY_SECONDS
        _known.pop(key, None)
        if len(_known) >= _KEPT:
            del _known[next(iter(_known))]
        _known[key] = until, models
    return models


async def _fetch(endpoint: Endpoint, test_key: bool) -> list[Listed]:
    provider = endpoint.provider

    async def ask(path: str, body: Json | None = None) -> Json:
        url = endpoint.url.rstrip("/") + path
        received = bytearray()
        async with http.stream(
            "POST" if body else "GET", url, content=encode(body) if body else None
        ) as response:
            async for chunk in response.aiter_bytes():
                received += chunk
                if len(received) > _MAX_BYTES:
                    raise failures.unreadable()
        answer = parse_object(received.decode(errors="replace")) or {}
        if response.status_code != 200:
            error = answer.get("error")
            detail = error.get("message") if isinstance(error, dict) else error
            raise failures.rejected(provider, response.status_code, str(detail or response.reason_phrase))
        return answer

    try:
        async with asyncio.timeout(_WAIT_SECONDS), endpoint.failing_clearly(), endpoint.http_client() as http:
            if test_key and provider == OPENROUTER:
                # Its listing is public, and so proves nothing about a key.
                await ask("/key")
            answer = await ask(_PATHS.get(provider, "/models"))
            entries = answer["models"] if provider in (GEMINI, OLLAMA) else answer["data"]
            described = [await _described(provider, entry, ask) for entry in entries]
            return [model for model in described if model and MODEL_NAME.fullmatch(model.id)]
    except TimeoutError:
        raise Failure("did not list its models in time") from None
    except (LookupError, TypeError, AttributeError):
        raise failures.unreadable() from None


async def _described(provider: Provider, entry: Any, ask: _Ask) -> Listed | None:
    if provider == GEMINI:
        return Listed(entry["name"].removeprefix("models/"), True, entry.get("inputTokenLimit"))
    if provider == OLLAMA:
        abilities = (await ask("/api/show", {"model": entry["name"]})).get("capabilities", ["tools"])
        return Listed(str(entry["name"]), "vision" in abilities) if "tools" in abilities else None
    if provider == OPENROUTER:
        sees = "image" in (entry.get("architecture") or {}).get("input_modalities", ())
        has_tools = "tools" in (entry.get("supported_parameters") or ())
        return Listed(str(entry["id"]), sees, entry.get("context_length")) if has_tools else None
    return Listed(str(entry["id"]), None, entry.get("max_input_tokens"))
