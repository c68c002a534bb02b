"""How a client command reaches a store: at STOREWRIGHT_URL, or else in the local data folder."""

import json
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Protocol
from urllib.parse import urlsplit

import httpx

from storewright.api.contracts import admin, stores
from storewright.api.contracts.admin import ToolCallBody, ToolCallResult
from storewright.api.http import HttpCoreApi, answer_of, unreachable
from storewright.api.seam import CoreApi, WriteTicket, call_route
from storewright.cli.environment import given_token, server_url
from storewright.content.documents.limits import check_json
from storewright.content.documents.paths import Env
from storewright.errors import ApiError
from storewright.jsontext import Json, encode

if TYPE_CHECKING:
    from storewright.api.contracts.events import TurnEvent
    from storewright.web.backend import Backend
    from storewright.web.common.tool_access import Access


class Connection(Protocol):
    @property
    def api(self) -> CoreApi: ...

    async def default_store(self) -> str: ...

    async def tool(self, name: str, body: Json) -> ToolCallResult: ...

    def turn(self, env: Env, body: Json) -> AsyncIterator["TurnEvent"]: ...

    async def stop(self, env: Env, session_id: str) -> None: ...

    async def aclose(self) -> None: ...


class Local:
    def __init__(self, backend: "Backend", token: str | None) -> None:
        self._backend = backend
        self._token = token or backend.core.operator_token
        self.api = backend.core.api(self._token)

    async def default_store(self) -> str:
        who = await call_route(self.api, stores.WHOAMI)
        return who["storeId"] or self._backend.hosts.default_store

    async def tool(self, name: str, body: Json) -> ToolCallResult:
        from storewright.web.common.tool_calls import call_tool

        return await call_tool(await self._access(), name, ToolCallBody.parse(body))

    async def turn(self, env: Env, body: Json) -> AsyncIterator["TurnEvent"]:
        from storewright.api.contracts.turns import TurnRequest

        check_json(body)
        turns = self._backend.turns
        request = TurnRequest.parse(body)
        context = (await self._access()).context(request.store_id, env, WriteTicket(via="agent"))
        async for events in turns.follow(await turns.start(context, request)):
            for event in events:
                yield event.data

    async def stop(self, env: Env, session_id: str) -> None:
        turns = self._backend.turns
        caller = await self._backend.core.authenticate(self._token)
        await turns.stop(await turns.session(caller, env, session_id))

    async def aclose(self) -> None:
        await self._backend.aclose()

    async def _access(self) -> "Access":
        from storewright.web.common.tool_access import Access

        return await Access.of(self._backend, self._token)


class Remote:
    def __init__(self, url: str, token: str | None) -> None:
        if urlsplit(url).scheme not in ("http", "https"):
            raise ApiError("invalid", f'STOREWRIGHT_URL must start with https:// or http://, and is "{url}".')
        if not token or not (token.isascii() and token.isprintable()):
            raise ApiError(
                "unauthorized", "STOREWRIGHT_URL is set, so set STOREWRIGHT_TOKEN to a token for it."
            )
        self._url = url.rstrip("/")
        self.api = HttpCoreApi(url, token)

    async def default_store(self) -> str:
        who = await call_route(self.api, stores.WHOAMI)
        if who["storeId"]:
            return who["storeId"]
        config = await self.api.perform(admin.READ_CONFIG)
        return config["defaultStore"]

    async def tool(self, name: str, body: Json) -> ToolCallResult:
        return await self.api.perform(admin.CALL_TOOL, body, name=name)

    async def turn(self, env: Env, body: Json) -> AsyncIterator["TurnEvent"]:
        from storewright.api.contracts.turns import START_TURN

        url = await self._agent_url() + START_TURN.url(env=env)
        try:
            async with self.api.http.stream(START_TURN.method, url, content=encode(body)) as response:
                if not response.is_success:
                    await response.aread()
                    answer_of(response)
                async for data in _frames(response):
                    yield data
        except httpx.TransportError as error:
            raise unreachable(error) from error

    async def stop(self, env: Env, session_id: str) -> None:
        from storewright.api.contracts.turns import STOP_TURN

        await self.api(await self._agent_url() + STOP_TURN.url(env=env, id=session_id), {})

    async def aclose(self) -> None:
        await self.api.aclose()

    async def _agent_url(self) -> str:
        config = await self.api.perform(admin.READ_CONFIG)
        return config["urls"]["agent"] or self._url


async def _frames(response: httpx.Response) -> AsyncIterator["TurnEvent"]:
    # Split as bytes: a text line reader would also break at U+2028, which JSON leaves as it is.
    rest = b""
    async for chunk in response.aiter_bytes():
        *lines, rest = (rest + chunk).split(b"\n")
        for line in lines:
            if line.startswith(b"data: "):
                yield json.loads(line.removeprefix(b"data: "))


@asynccontextmanager
async def connect(data: Path) -> AsyncIterator[Connection]:
    url = server_url()
    token = given_token()
    connection: Connection
    if url:
        connection = Remote(url, token)
    else:
        from storewright.cli.local import open_local

        connection = Local(await open_local(data), token)
    async with aclosing(connection):
        yield connection
