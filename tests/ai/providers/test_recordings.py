"""Real providers' recorded answers, through the real SDKs."""

import json
import re
from pathlib import Path

import pytest

from storewright.ai.providers.catalog import MODELS, OPENROUTER
from storewright.ai.providers.claude.answer import ClaudeAnswer
from storewright.ai.providers.failures import Failure
from storewright.ai.providers.gemini.answer import GeminiAnswer
from storewright.ai.providers.openai.chat_answer import ChatAnswer
from storewright.ai.providers.openai.responses_answer import ResponsesAnswer
from storewright.ai.providers.sse import EventSplitter
from tests.ai.providers.chat import Screen, calls_in, run, text_of
from tests.fakes.providers import Reply

STREAMS = Path(__file__).parents[4] / "shared" / "streams"
MODEL_FOR = {
    "gemini": "flash",
    "anthropic": "sonnet",
    "openai-responses": "gpt",
    "openai-chat": OPENROUTER.default_model,
}
ANSWER_FOR = {
    "gemini": lambda: GeminiAnswer("model"),
    "anthropic": lambda: ClaudeAnswer("model"),
    "openai-responses": lambda: ResponsesAnswer("model"),
    "openai-chat": lambda: ChatAnswer(MODELS[OPENROUTER.default_model]),
}


def recordings():
    manifest = STREAMS / "manifest.json"
    if not manifest.exists():
        return [pytest.param(None, marks=pytest.mark.skip(reason=f"no recorded streams in {STREAMS}"))]
    entries = json.loads(manifest.read_bytes())["streams"]
    return [pytest.param(e, id=e["file"]) for e in entries]


def whole(body):
    return [body]


def awkwardly(body):
    """Cuts inside each CRLF, blank line, `data:` and multi-byte character."""
    return list(filter(None, re.split(rb"(?<=[\r\n\xc0-\xff])|(?<=\nda)", body)))


@pytest.mark.parametrize("split", [whole, awkwardly])
@pytest.mark.parametrize("recording", recordings())
async def test_a_recording_gives_its_expected_result(fake, providers, recording, split):
    expected = recording["expected"]
    fake.respond = lambda seen: Reply(raw=split((STREAMS / recording["file"]).read_bytes()))
    screen = Screen()

    step = await run(providers.driver(MODEL_FOR[recording["format"]]), screen=screen)

    assert (step.stop, step.raw_stop) == (expected["stop_reason"], expected["raw_stop_reason"])
    assert text_of(step.parts) == screen.shown() == expected["text"]
    assert text_of(step.parts, thought=True) == screen.shown("reasoning") == expected["reasoning_text"]
    runnable = expected["tool_calls"] if step.stop == "tool_use" else []
    assert [{"id": None} | call for call in calls_in(step.parts)] == runnable
    signed = [part for part in step.parts if "thoughtSignature" in part]
    assert all(recording["format"].startswith(part["issuer"]) for part in signed)
    opaque = [part["opaque"] for part in step.parts if "opaque" in part]
    opaque += [detail for block in opaque for detail in block.get("reasoning_details", ())]
    assert len(signed) + sum(bool(each.get("signature")) for each in opaque) == expected["signature_count"]
    hidden = [each for each in opaque if each.get("type") in ("redacted_thinking", "reasoning.encrypted")]
    assert len(hidden) == expected["redacted_count"]
    usage = {name: getattr(step.usage[-1], name) for name in expected["usage"]} if step.usage else None
    assert usage == expected["usage"]
    assert (step.error is None) == (step.stop in ("end", "tool_use"))
    if expected["error"]:
        assert expected["error"] in step.message


@pytest.mark.parametrize("recording", recordings())
def test_a_recording_reads_the_same_one_byte_at_a_time(recording):
    body = (STREAMS / recording["file"]).read_bytes()

    def events(chunks):
        splitter = EventSplitter()
        return [*(event for chunk in chunks for event in splitter.feed(chunk)), *splitter.finish()]

    assert events(body[at : at + 1] for at in range(len(body))) == events([body]) != []


@pytest.mark.parametrize("recording", recordings())
def test_a_recording_cut_before_its_ending_is_never_a_success(recording):
    body = (STREAMS / recording["file"]).read_bytes()
    ending = re.search(
        rb'finishReason|blockReason|"message_stop"|\Z|'
        rb'"finish_reason": ?"|"error": ?\{|"response\.(completed|incomplete)"',
        body,
    ).start()

    def reduce(data):
        answer = ANSWER_FOR[recording["format"]]()
        splitter = EventSplitter()
        for event in [*splitter.feed(data), *splitter.finish()]:
            answer.feed(event)
        answer.check_ending()

    for line_end in [0, ending, *(match.end() for match in re.finditer(b"\n", body[:ending]))]:
        with pytest.raises(Failure) as raised:
            reduce(body[:line_end])
        assert raised.value.retry
