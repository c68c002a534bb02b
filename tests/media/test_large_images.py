"""Pictures are worked on in bands and in turns, and come out as if they had been done whole."""

import asyncio
import struct
import zlib

import pytest
from PIL import ExifTags, Image, ImageChops, ImageOps

from storewright.media import bands, decoding, images
from storewright.media.sniffing import MAX_IMAGE_BYTES
from storewright.memory import MemoryBudget
from tests.support.install import running_install
from tests.support.material import Web, declare, noise, opened, picture, published, saved, try_upload, upload


@pytest.fixture
def narrow_bands(monkeypatch):
    monkeypatch.setattr(bands, "_BAND_PIXELS", 2000)


async def through_field(store, content, **declared):
    field = await declare(store, {"key": "photo", "kind": "image", **declared})
    file = await upload(store, "a.png", content, **field)
    return file, opened(await published(store, file["url"]))


def largest_difference(left, right):
    assert left.size == right.size
    return max(high for _, high in ImageChops.difference(left, right).getextrema())


@pytest.mark.usefixtures("narrow_bands")
async def test_every_orientation_is_turned_upright(store):
    image = Image.frombytes("RGBA", (90, 70), noise(90 * 70 * 4))
    for orientation in range(1, 9):
        exif = Image.Exif()
        exif[ExifTags.Base.Orientation] = orientation
        content = saved(image, "PNG", exif=exif)
        _, served = await through_field(store, content)
        assert largest_difference(served, ImageOps.exif_transpose(opened(content))) == 0, orientation


@pytest.mark.usefixtures("narrow_bands")
@pytest.mark.parametrize("width", [299, 130, 31])
async def test_a_resized_picture_has_no_seams(store, width):
    # In middle greys, so that nothing is clipped between the two passes, whichever comes first.
    image = Image.frombytes("RGB", (300, 401), noise(300 * 401 * 3)).point(lambda level: 80 + level // 3)
    _, served = await through_field(store, saved(image, "PNG"), maxWidth=width)
    assert (
        largest_difference(served, image.resize(served.size, Image.Resampling.LANCZOS, reducing_gap=3)) <= 2
    )


async def test_a_picture_too_large_to_encode_is_scaled_down_and_says_so(store, monkeypatch):
    monkeypatch.setattr(images, "_WORKING_BYTES", 400 * 200 * 12)
    file, served = await through_field(store, picture((400, 200)), format="webp")
    assert served.size == (file["image"]["width"], file["image"]["height"]) == (200, 100)
    assert "now 200 by 100 pixels" in file["warning"]


async def test_a_picture_that_would_encode_too_large_is_refused(store, monkeypatch):
    monkeypatch.setattr(images, "_MAX_ENCODED_BYTES", 10_000)
    field = await declare(store, {"key": "photo", "kind": "image", "format": "png"})
    content = saved(Image.frombytes("RGB", (100, 100), noise(30_000)), "JPEG")
    assert (await try_upload(store, "a.jpg", content, **field)).status_code == 413


async def test_pictures_that_would_not_fit_are_refused_by_their_header(store):
    png = bytearray(picture((1, 1)))
    png[16:24] = struct.pack(">II", 1, decoding.MAX_PIXELS - 1)
    png[29:33] = struct.pack(">I", zlib.crc32(png[12:29]))
    jpeg = bytearray(saved(Image.new("CMYK", (8, 8)), "JPEG"))
    size_at = jpeg.index(b"\xff\xc0") + 5
    jpeg[size_at : size_at + 4] = struct.pack(">HH", 9000, 9000)
    webp = bytearray(picture((8, 8), kind="WEBP"))
    webp[26:30] = struct.pack("<HH", 9000, 9000)
    for content, limit in ((png, "100,000 pixels"), (jpeg, "64 megapixels"), (webp, "40 megapixels")):
        response = await try_upload(store, "a", bytes(content))
        assert (response.status_code, limit in response.json()["message"]) == (413, True)


async def test_an_upload_is_not_read_until_there_is_room_for_it(store, monkeypatch):
    content = picture().ljust(100_000, b"\0")
    monkeypatch.setattr("storewright.core.files.upload_finish.stored_bytes", MemoryBudget(250_000))
    prepare, held, counts = images.prepare, [], []

    async def watched(content, declaration):
        held.append(content)
        counts.append(len(held))
        await asyncio.sleep(0.05)
        held.pop()
        return await prepare(content, declaration)

    monkeypatch.setattr(images, "prepare", watched)
    await asyncio.gather(*(upload(store, f"{number}.png", content) for number in range(6)))
    assert len(counts) == 6
    assert max(counts) <= 2


async def test_a_waiter_that_gives_up_holds_nobody_up():
    budget = MemoryBudget(10)

    async def use(size):
        async with budget.reserve(size):
            return size

    async with budget.reserve(6):
        large, small = asyncio.create_task(use(99)), asyncio.create_task(use(4))
        await asyncio.sleep(0)
        assert not small.done()
        large.cancel()
        assert await small == 4
    assert await use(99) == 99


async def test_a_fetched_picture_may_be_larger_than_most(storage_env):
    with Web() as web:
        url = web.add("/big.png", picture().ljust(MAX_IMAGE_BYTES // 7, b"\0"), "image/png")
        async with running_install(storage_env | web.env, store="plain") as store:
            file = await store.ok("importImageFromUrl", {"url": url})
    assert file["image"]["width"] == 400
