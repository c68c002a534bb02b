"""The calls and bytes of a right solution to each whole job, over the default MCP listing.

Bytes are what passes through a model: each call's arguments, and the text of its result.
"""

import json
import tempfile
from contextlib import asynccontextmanager

from storewright.jsontext import size_of
from tests.bench.rig import report
from tests.evals.task import faults_of, play, prepare
from tests.evals.whole_jobs import WHOLE_JOBS, judge_unchanged, with_export
from tests.support.importing import sample
from tests.support.install import running_install
from tests.support.mcp import post, rpc, tool_names


class _Client:
    """An MCP client that uses only what it is listed, and counts."""

    def __init__(self, shop, listed):
        self.shop = shop
        self.listed = listed
        self.calls = 0
        self.bytes = 0
        self.changes = set()

    async def call(self, name, args):
        assert name in self.listed, name
        answer = await rpc(self.shop, "tools/call", {"name": name, "arguments": args})
        text = answer["content"][0]["text"]
        assert not answer["isError"], text
        self.calls += 1
        self.bytes += size_of(args) + len(text.encode())
        result = json.loads(text)
        self.changes |= {result.get("changeId")} - {None}
        return result


@asynccontextmanager
async def _solved(task):
    with tempfile.TemporaryDirectory() as data:
        async with running_install({"STOREWRIGHT_DATA": data}) as shop:
            shop.http.timeout = 600
            await prepare(shop, task)
            client = _Client(shop, await tool_names(shop))
            faults = await faults_of(shop, task, await play(task.right, client.call))
            assert faults == [], faults
            yield client


def _report_calls(title, client, most):
    report(
        f"{title}, in {client.bytes / 1000:.1f} KB: calls to the most allowed", client.calls, most, "", "≤ 1"
    )


async def calls():
    export = sample("shopify-snowdevil.csv")
    async with _solved(with_export(WHOLE_JOBS["raise a vendor's prices"], export)) as client:
        (change_id,) = client.changes
        await client.call("undoChange", {"changeId": change_id})
        assert await judge_unchanged(client.shop) == []
        title = "Raise a vendor's prices as one change, show it, take it back"
        _report_calls(title, client, 5)
        report("Its bytes, to the most allowed", client.bytes / 1000, 10, "KB", "≤ 1")
    async with _solved(with_export(WHOLE_JOBS["rename the brand"], export)) as client:
        _report_calls("Rename the brand everywhere", client, 3)
    async with _solved(with_export(WHOLE_JOBS["change two fields"], export)) as client:
        _report_calls("Rename a field and change another's kind, on 278 entries", client, 3)
    async with _solved(WHOLE_JOBS["add a language"]) as client:
        cost = f"{client.calls} calls, {client.bytes / 1000:.1f} KB"
        print(f"| Add a language to the sample shop | {cost} | | `checkSite` finds nothing left | met |")
    async with _solved(WHOLE_JOBS["name the best seller"]) as client:
        _report_calls("Say what sold best this month", client, 1)
        listing = await post(client.shop, "tools/list")
        report("The default MCP listing: tools to the most allowed", len(client.listed), 40, "", "≤ 1")
        report("Its bytes, to the most allowed", len(listing.content) / 1000, 30, "KB", "≤ 1")
