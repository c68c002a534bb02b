"""What one request, or a crowd of them, can cost an instance. Each is tried in a new, capped process."""

import asyncio
import base64
import io
import resource
import tempfile
from contextlib import asynccontextmanager
from pathlib import Path

from PIL import ExifTags, Image

from tests.bench.rig import function, report, usage, whole, workbench
from tests.fakes.providers import Call, FakeProvider, Reply
from tests.support.bulk import compact, counted_reads, nested, one_change, rows, ways_in
from tests.support.install import OWNER, Install, bearer, http_client, running_install
from tests.support.material import start

ZEROS = 1_200_000
IMAGE_MIB = 1.2 * 1024
HUGE = (11_000, 9_000)
AT_ONCE = 12


@asynccontextmanager
async def capped(name, env):
    """A function that cannot take more than 4 GiB or five minutes of CPU from the machine."""
    with function(name, env) as process:
        await whole(process, "/health")
        (worker,) = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
        resource.prlimit(int(worker), resource.RLIMIT_DATA, (4 * 2**30,) * 2)
        resource.prlimit(int(worker), resource.RLIMIT_CPU, (300,) * 2)
        async with http_client() as http:
            http.timeout = 600
            yield process, Install(http, f"http://127.0.0.1:{process.port}")


async def post(install, path, body):
    headers = bearer(OWNER) | {"Content-Type": "application/json"}
    return await install.http.post(install.url + path, content=compact(body), headers=headers)


async def cost(env, way, values):
    """The answer, and the CPU milliseconds and MiB that it added, after a small request of the same kind."""
    name, path, body = ways_in("sample", values)[way]
    async with capped(name, env) as (process, install):
        await post(install, path, ways_in("sample", {"": 0})[way][2] | ({"no": 1} if way == "agent" else {}))
        cpu, memory = usage(process)
        answer = await post(install, path, body)
        cpu_after, memory_after = usage(process)
        return answer.text, cpu_after - cpu, memory_after - memory


async def bodies():
    refused = {
        "1.2 million zeros": {"a": [0] * ZEROS},
        "1.2 million zeros, 58 deep": nested([0] * ZEROS, 58),
        "1.2 million empty lists": {"a": [[]] * ZEROS},
    }
    async with workbench() as env:
        for label, values in refused.items():
            costs = [await cost(env, way, values) for way in ways_in("sample", {})]
            assert all("too_large" in answer for answer, _, _ in costs), costs
            report(f"Refusing {label}, the dearest way in: CPU", max(c[1] for c in costs), 300, "ms", "≤ 1")
            report("The same: added memory", max(c[2] for c in costs), 100, "MiB", "≤ 1")
    stored = {
        "450,000 zeros, 58 deep": nested([0] * 450_000, 58),
        "300,000 empty lists": {"a": [[]] * 300_000},
    }
    for label, values in stored.items():
        async with workbench() as env:
            answer, cpu, memory = await cost(env, "tool", values)
            assert '"ok":true' in answer, answer
            report(f"Saving a document of {label}: CPU", cpu, 1500, "ms", "≤ 1")
            report("The same: added memory", memory, 100, "MiB", "≤ 1")


async def merges():
    """A viewer's dry run over a list that both environments have edited."""
    times = []
    for count in (24_000, 2_400):
        async with workbench() as env, capped("admin", env) as (process, install):
            await install.write("en/notes/long", {"rows": rows(count)})
            await install.ok("publishSite")
            await install.write("en/notes/long", {"rows.1.n": 1})
            await install.write("en/notes/long", {"rows.2.n": 2}, env="prod")
            viewer = await install.token("viewer")
            before, _ = usage(process)
            for _ in range(5):
                assert (await install.api("/project/publish", token=viewer, dryRun=True))["total"] == 1
            times.append((usage(process)[0] - before) / 5)
    report("A dry run's CPU: 24,000 rows to 2,400", *times, "ms", "≤ 15")


async def cards():
    """Records read from a message until the card that asks whether to undo one change of many products."""
    reads = []
    for count in (12_000, 1200):
        with FakeProvider() as fake, tempfile.TemporaryDirectory() as data:
            async with running_install({"STOREWRIGHT_DATA": data} | fake.env("anthropic")) as shop:
                await one_change(shop, count, "import")
                fake.play(Reply(calls=[Call("undoChange", {"changeId": "import"})]))
                with counted_reads() as read:
                    assert (await shop.turn("Undo the import.", approval={"mode": "ask"})).card
                reads.append(len(read))
    report("The card for an undo: 12,000 products to 1,200", *reads, "reads", "≤ 12")


def picture(mode, size, kind, frames=1, **options):
    """Sideways by its EXIF, so that it is turned and encoded again."""
    bands = [Image.linear_gradient("L").rotate(90 * n).resize(size) for n in range(Image.getmodebands(mode))]
    image = Image.merge(mode, bands)
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    if frames > 1:
        options |= {"save_all": True, "append_images": [image.rotate(n) for n in range(1, frames)]}
    image.save(encoded := io.BytesIO(), kind, exif=exif, **options)
    return encoded.getvalue()


async def upload(install, content, **options):
    """Without finishing it."""
    started = await start(install, "huge", len(content), **options)
    assert (await install.http.put(started["uploadUrl"], content=content)).is_success
    return started["uploadId"]


async def crowd_of_uploads(content, count, field):
    """The peak MiB of an uploads function that is asked to finish them all at once."""
    async with workbench() as env:
        async with running_install(env, store=None) as local:
            await local.write("schemas/photos", {"fields": [{"key": "photo", "kind": "image", **field}]})
            ids = [await upload(local, content, schemaId="photos", field="photo") for _ in range(count)]
        async with capped("uploads", env) as (process, install):
            await asyncio.gather(*(install.api("/admin/upload/finish", uploadId=each) for each in ids))
            return usage(process)[1]


async def images():
    variants = [
        {"key": "most", "width": 8000},
        {"key": "square", "width": 400, "height": 400, "fit": "cover"},
    ]
    transparent = picture("RGBA", HUGE, "PNG", compress_level=1)
    # A decoder ignores what follows the picture, so this is as large as an image may be.
    padded = transparent.ljust(64 * 2**20, b"\0")
    crowds = {
        f"{AT_ONCE} PNGs of 99 megapixels and 64 MiB": (padded, AT_ONCE, {"maxWidth": 1000}),
        "2 such PNGs, to JPEG with variants": (padded, 2, {"format": "jpeg", "variants": variants}),
        "2 such PNGs, to WebP": (padded, 2, {"format": "webp"}),
        "2 WebPs of 40 megapixels": (picture("RGBA", (8000, 5000), "WEBP", method=0), 2, {"maxWidth": 1000}),
    }
    for label, crowd in crowds.items():
        report(f"Peak memory, {label}", await crowd_of_uploads(*crowd), IMAGE_MIB, "MiB", "≤ 1")
    attachment = {"data": base64.b64encode(transparent.ljust(17 * 2**20, b"\0")).decode()}
    async with workbench() as env, capped("agent", env) as (process, install):
        await asyncio.gather(*(install.turn("Look.", attachments=[attachment]) for _ in range(AT_ONCE)))
        label = f"Peak memory, {AT_ONCE} messages of 23 MiB with such a PNG"
        report(label, usage(process)[1], IMAGE_MIB, "MiB", "≤ 1")
