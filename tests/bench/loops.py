"""One client's CPU per step, in a process of its own: `python loops.py CLIENT PROVIDER`.

Each client makes a `turn(history)`, which returns the characters that it streamed and the tools that it ran.
"""

import asyncio
import json
import os
import sys
import time

HISTORY = [("user" if n % 2 == 0 else "assistant", "x" * 2000) for n in range(100)]
RESULT = {"path": "setup/commerce", "rev": 1, "values": {"text": "x" * 160}}
NAMES = ["readStoreDocument", *(f"tool{n}" for n in range(59))]
ABOUT = "What this argument means, at about the length that a real one has."
MODELS = {"anthropic": "claude-sonnet-5-5", "gemini": "gemini-flash-latest"}


def agno(provider):
    from agno.agent import Agent
    from agno.models.message import Message

    ran = []

    def tool(name):
        async def run(path: str, fields: str = "", limit: int = 1, cursor: str = "") -> str:
            ran.append(name)
            return json.dumps(RESULT)

        arguments = "".join(f"    {key}: {ABOUT}\n" for key in ("path", "fields", "limit", "cursor"))
        run.__name__, run.__doc__ = name, f"Reads one thing.\n\nArgs:\n{arguments}"
        return run

    if provider == "anthropic":
        from agno.models.anthropic import Claude as Model
    else:
        from agno.models.google import Gemini as Model
    agent = Agent(model=Model(id=MODELS[provider]), tools=list(map(tool, NAMES)), telemetry=False)

    async def turn(history, emit=lambda text: None):
        ran.clear()
        messages = [Message(role=role, content=text) for role, text in [*history, ("user", "WORK!")]]
        characters = 0
        async for event in agent.arun(messages, stream=True):
            if event.event == "RunContent" and event.content:
                emit(event.content)
                characters += len(event.content)
        return characters, len(ran)

    return turn


def bare(provider):
    import httpx

    http, is_claude = httpx.AsyncClient(), provider == "anthropic"
    properties = {
        key: {"type": "string", "description": ABOUT} for key in ("path", "fields", "limit", "cursor")
    }
    tools = [{"name": name, "input_schema": {"type": "object", "properties": properties}} for name in NAMES]
    url = os.environ["ANTHROPIC_BASE_URL"] + ("/v1/messages" if is_claude else "/generate")

    async def turn(history):
        messages = [{"role": role, "content": text} for role, text in [*history, ("user", "WORK!")]]
        characters = ran = 0
        while True:
            text, is_call = "", False
            async with http.stream("POST", url, json={"tools": tools, "messages": messages}) as response:
                async for line in response.aiter_lines():
                    if line.startswith("data: "):
                        event = json.loads(line[6:])
                        part = (
                            event.get("delta", {})
                            if is_claude
                            else event["candidates"][0]["content"]["parts"][0]
                        )
                        text += part.get("text", "")
                        is_call |= "partial_json" in part or "functionCall" in part
            characters += len(text)
            if not is_call:
                return characters, ran
            ran += 1
            messages += [{"role": "assistant", "content": text}, {"role": "user", "tool_result": RESULT}]

    return turn


def storewright(provider):
    from storewright import run_tool_loop
    from storewright.ai.agents.modes import CODE_AGENT
    from storewright.api.rights import ROLES

    ran, start = [], {}

    async def core_api(route, body):
        if route == "/project/whoami":
            return {"subject": "owner", "role": "owner", "capabilities": ROLES["owner"], "storeId": None}
        ran.extend([route] if body.get("path") == RESULT["path"] else [])
        return (
            RESULT if body.get("path") == RESULT["path"] else {"values": {"name": "Shop", "locales": ["en"]}}
        )

    async def turn(history):
        ran.clear()
        contents = [
            {"role": role.replace("assistant", "model"), "parts": [{"text": text}]} for role, text in history
        ]
        earlier, texts = {"history": start | {"contents": contents}} if history else {}, []
        result = await run_tool_loop(
            core_api, system="Help.", tools=list(CODE_AGENT.tools), store_id="sample", message="WORK!",
            model=MODELS[provider], emit=lambda event: texts.append(event.get("text", "")), **earlier,
        )  # fmt: skip
        start.update(result.history)
        return len("".join(texts)), len(ran)

    return turn


async def main(client, provider):
    turn = {"agno": agno, "bare": bare, "storewright": storewright}[client](provider)
    await turn([])
    figures = {"plain": [], "history": []}
    for name, history in [("plain", []), ("history", HISTORY)] * 3:
        started = time.process_time()
        assert (done := await turn(history)) == (8800, 10), done
        figures[name].append((time.process_time() - started) * 1000 / 11)
    print(json.dumps(figures))


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
