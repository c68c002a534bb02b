"""The real request builders and reducers against the fake, without HTTP: fast enough for property tests."""

from storewright.ai.providers.catalog import ANTHROPIC, GEMINI, MODELS, OPENAI, OPENROUTER
from storewright.ai.providers.claude import request as claude
from storewright.ai.providers.claude.answer import ClaudeAnswer
from storewright.ai.providers.connection import encode_body
from storewright.ai.providers.gemini import request as gemini
from storewright.ai.providers.gemini.answer import GeminiAnswer
from storewright.ai.providers.openai import chat, responses
from storewright.ai.providers.types import ModelRequest
from tests.fakes.providers import claude_rules, claude_stream, gemini_rules, gemini_stream, openai_rules
from tests.fakes.providers.intake import accept
from tests.fakes.providers.script import Refused

PATHS = {
    "gemini": f"/v1beta/models/{GEMINI.default_model}:streamGenerateContent?alt=sse",
    "anthropic": "/v1/messages",
    "openai": "/openai/v1/responses",
    "openrouter": "/openrouter/v1/chat/completions",
}
_BEARER = {"content-type": "application/json", "authorization": f"Bearer {openai_rules.KEY}"}
HEADERS = {
    "openai": _BEARER,
    "openrouter": _BEARER,
    "gemini": {"content-type": "application/json", "x-goog-api-key": gemini_rules.KEY},
    "anthropic": {
        "content-type": "application/json",
        "authorization": f"Bearer {claude_rules.KEY}",
        "anthropic-version": "2026-10-21",
        "anthropic-beta": ",".join(claude.BETAS),
    },
}


def body_for(provider, contents, tools=()):
    """What the provider's driver would send."""
    request = ModelRequest("You run a shop.", contents, tools)
    if provider == "openai":
        return responses.build_body(MODELS[OPENAI.default_model], request)
    if provider == "openrouter":
        return chat.build_body(MODELS[OPENROUTER.default_model], request)
    if provider == "gemini":
        return gemini.build_request(MODELS[GEMINI.default_model], request).body
    return claude.build_request(MODELS[ANTHROPIC.default_model], request).body


def problems_with(contents, tools=()):
    """Why any API would refuse this history, once its driver has adapted it. Empty if none would."""
    problems = []
    for provider, path in PATHS.items():
        try:
            accept(path, HEADERS[provider], encode_body(body_for(provider, contents, tools)))
        except Refused as refusal:
            problems.append(f"{provider}: {refusal}")
    return problems


def parts_from(provider, reply, number=0):
    """The parts that the provider's driver makes of a reply, with signatures that the fake accepts."""
    if provider == "gemini":
        stream, answer = gemini_stream, GeminiAnswer(GEMINI.default_model)
    else:
        stream, answer = claude_stream, ClaudeAnswer(ANTHROPIC.default_model)
    for event in stream.events(reply, answer.model, {"messages": []}, number):
        answer.feed(event)
    return answer.parts()
