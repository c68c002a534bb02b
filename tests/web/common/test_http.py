"""What every API route shares."""

from contextlib import aclosing

import pytest

from storewright.ai.tools.kit.dispatch import dispatch
from storewright.ai.tools.kit.tool import ToolContext
from storewright.ai.tools.registry import all_tools
from storewright.api.http import HttpCoreApi
from storewright.api.rights import OPERATOR
from storewright.api.seam import StoreClient
from storewright.errors import ApiError
from tests.support.emulator import free_port
from tests.support.install import OWNER, bearer


async def test_a_bad_request_gets_a_json_error_that_names_the_cause(store):
    async def chunks():
        for _ in range(5):
            yield b" " * 2**20

    for route, content, status, cause in [
        ("/admin/read", b"{oops", 400, "not JSON"),
        ("/admin/read", b"\xff\xfe\xfd", 400, "not JSON"),
        ("/admin/read", b"[]", 400, "JSON object"),
        ("/admin/read", b'{"storeId": "A b", "path": "x"}', 400, "store id"),
        ("/admin/read", b'{"storeId": "nope", "path": "en/a/b"}', 404, 'no store "nope"'),
        ("/admin/read", b'{"storeId": "plain", "env": "live", "path": "x"}', 400, "env"),
        ("/admin/read", b"[" * 100_000, 413, "64 levels"),
        ("/admin/read", chunks(), 413, "4 MiB"),
        ("/admin/nothing", b"{}", 404, "no route"),
        ("/health", b"{}", 405, "no route"),
    ]:
        response = await store.http.post(store.url + route, content=content, headers=bearer(OWNER))
        assert (response.status_code, cause in response.json()["message"]) == (status, True), response.text


async def test_tools_work_the_same_over_the_http_seam(store):
    async with aclosing(HttpCoreApi(store.url, OWNER)) as api:
        context = ToolContext(StoreClient(api, "plain"), OPERATOR)
        template = {"schemaId": "team", "html": "<p>a</p>"}
        assert (await dispatch(all_tools(), context, "writeWebTemplate", template))["version"] == 1
        for name, args in [
            ("writeWebTemplate", template),
            ("listCollections", {}),
            ("readStoreDocument", {"path": "x"}),
        ]:
            assert await dispatch(all_tools(), context, name, args) == await store.tool(name, args)


async def test_the_http_seam_says_when_nobody_answers():
    async with aclosing(HttpCoreApi(f"http://127.0.0.1:{free_port()}", OWNER)) as api:
        with pytest.raises(ApiError, match=r"No answer from http://127\.0\.0\.1"):
            await api("/project/whoami", {})
