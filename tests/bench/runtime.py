"""The loop and the functions, against their peers. Each comparison is interleaved, and gives medians."""

import asyncio
import json
import re
import subprocess
import sys
import time
from collections import defaultdict
from statistics import median

from tests.bench.rig import HERE, TURN, answer, function, peers_python, report, usage, whole, workbench


async def loop():
    async with workbench() as env:
        for provider in ("anthropic", "gemini"):
            samples = defaultdict(list)
            for client in ("storewright", "agno", "bare") * 2:
                python = peers_python() if client == "agno" else sys.executable
                printed = subprocess.check_output([python, HERE / "loops.py", client, provider], env=env)
                for size, figures in json.loads(printed.splitlines()[-1]).items():
                    samples[client, size] += figures
            for size in ("plain", "history"):
                for peer, target in (("agno", "≤ 0.33"), ("bare", "≤ 1.5")):
                    ours, theirs = (median(samples[client, size]) for client in ("storewright", peer))
                    report(f"Loop CPU per step, {provider}, {size}, to {peer}", ours, theirs, "ms", target)


def _session(stream):
    return re.search(rb'"sessionId":"(\w+)"', stream)[1].decode()


async def hosted():
    async def cost(process, path, body):
        before = usage(process)[0]
        assert (await whole(process, path, body)).count(b"8 chars ") == 1100
        return (usage(process)[0] - before) / 11

    async with workbench() as env:
        with function("agent", env) as ours, function("agno", env) as agno:
            await whole(agno, "/", TURN)
            long = {}
            for _ in range(50):
                long["sessionId"] = _session(
                    await whole(ours, "/agent/demo", TURN | long | {"message": "FILL!" * 400})
                )
            for size, more in (("plain", {}), ("history", long)):
                pairs = [
                    (await cost(ours, "/agent/demo", TURN | more), await cost(agno, f"/?{size}", TURN))
                    for _ in range(5)
                ]
                report(
                    f"`POST /agent` CPU per step, {size}, to agno",
                    *map(median, zip(*pairs, strict=True)),
                    "ms",
                    "≤ 0.6",
                )


async def cold():
    listing = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
    starts = {
        "agent": ("/agent/demo", TURN, ["sessionId", "8 chars"]),
        "agno": ("/", TURN, ["8 chars"]),
        "mcp": ("/mcp/sample", listing, ["inputSchema"]),
        "bare_mcp": ("/", listing, ["inputSchema"]),
        "uploads": ("/admin/upload/start", {"storeId": "sample", "name": "a.txt", "size": 1}, ["uploadUrl"]),
        "site": ("/", None, ["Made slowly"]),
        "hello": ("/", None, ["Hello"]),
    }
    samples = defaultdict(list)
    async with workbench() as env:
        peers_python()
        for name, (path, body, marks) in [*starts.items()] * 5:
            with function(name, env) as process:
                waiting, seen = list(marks), b""
                async for chunk in answer(process, path, body):
                    seen += chunk
                    while waiting and waiting[0].encode() in seen:
                        samples[name, waiting.pop(0)].append((time.perf_counter() - process.started) * 1000)
                    if not waiting:
                        break
                assert not waiting, seen
    first = {name: median(samples[name, marks[-1]]) for name, (_, _, marks) in starts.items()}
    report("Cold start to first text, to agno", first["agent"], first["agno"], "ms", "≤ 0.8")
    report(
        "Cold start to `session`, to agno's first text",
        median(samples["agent", "sessionId"]),
        first["agno"],
        "ms",
        "≤ 0.25",
    )
    report("Cold start of mcp, to a bare SDK function", first["mcp"], first["bare_mcp"], "ms", "≤ 1.3")
    for name in ("uploads", "site"):
        report(f"Cold start of {name}, to a hello function", first[name], first["hello"], "ms", "≤ 2")


async def crowd():
    delays = []

    async def turn(process):
        count, chunk = 0, b""
        async for piece in answer(process, "/agent/demo", TURN | {"message": "PACE!"}):
            sent, now, chunk = re.findall(rb"\d{10}\.\d{4} ", piece), time.time(), chunk[-9999:] + piece
            delays.extend((now - float(each)) * 1000 for each in sent)
            count += len(sent)
        assert (count, b'"status":"done"' in chunk) == (250, True)

    worst, peaks = [], []
    async with workbench() as env:
        for _ in range(5):
            delays.clear()
            with function("agent", env) as process:
                await whole(process, "/agent/demo", TURN)
                await asyncio.gather(*(turn(process) for _ in range(200)))
                worst.append(sorted(delays)[49_500])
                peaks.append(usage(process)[1])
    spread = f"{min(worst):.0f} to {max(worst):.0f} ms"
    report(f"200 turns at once, none failed: added delay p99 ({spread})", median(worst), 100, "ms", "≤ 1")
    report("The same: peak memory", max(peaks), 400, "MB", "≤ 1")


async def pages():
    async def visitor(process, until):
        reader, writer = await asyncio.open_connection("127.0.0.1", process.port)
        count = 0
        while time.perf_counter() < until:
            writer.write(b"GET / HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n")
            head = await reader.readuntil(b"\r\n\r\n")
            assert head.startswith(b"HTTP/1.1 200")
            await reader.readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))
            count += 1
        writer.close()
        return count

    async def rate(process):
        await whole(process, "/")
        return sum(await asyncio.gather(*(visitor(process, time.perf_counter() + 1) for _ in range(8))))

    async with workbench() as env:
        with function("site", env) as site, function("hello", env) as hello:
            pairs = [(await rate(site), await rate(hello)) for _ in range(3)]
    report(
        "Warm front page, to a hello function", *map(median, zip(*pairs, strict=True)), "a second", "≥ 0.4"
    )
