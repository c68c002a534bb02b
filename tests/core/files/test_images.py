"""The image pipeline, through an upload for a field, judged by what a visitor then gets."""

import struct
import zlib

import pytest
from PIL import ExifTags, Image, ImageCms

from tests.support.colour import dull_cmyk_profile
from tests.support.heic import RED_HEIC
from tests.support.material import COVER, declare, opened, picture, published, saved, try_upload, upload

FORMATS = ["webp", "avif", "jpeg", "png"]


async def for_field(store, content, name="a.jpg", **declared):
    """The upload's answer, and the picture that is served."""
    field = await declare(store, {"key": "photo", "kind": "image", **declared})
    file = await upload(store, name, content, **field)
    return file, opened(await published(store, file["url"]))


def is_near(colour, wanted):
    return all(abs(have - want) < 25 for have, want in zip(colour, wanted, strict=False))


def animation(kind):
    first, *rest = (Image.new("RGB", (60, 30), colour) for colour in ("red", "lime", "blue"))
    return saved(first, kind, save_all=True, append_images=rest, duration=[50, 200, 120], loop=0)


def delays(image):
    found = []
    for index in range(image.n_frames):
        image.seek(index)
        image.load()
        found.append(image.info["duration"])
    return found


async def test_a_field_gets_its_format_its_size_and_every_variant(store):
    image = (await upload(store, "Shop front.png", picture(), **await declare(store, COVER)))["image"]
    served = {key: opened(await published(store, image[key])) for key in ("src", "thumb", "square")}
    assert {key: (each.format, each.size) for key, each in served.items()} == {
        "src": ("WEBP", (200, 100)),
        "thumb": ("WEBP", (50, 25)),
        "square": ("WEBP", (40, 40)),
    }
    assert image["srcset"] == "/files/Shop%20front.thumb.webp 50w, /files/Shop%20front.webp 200w"

    await store.write("en/pages/home", {"cover": image | {"alt": "The shop"}})
    html = '<img src="{{cover.thumb}}" srcset="{{cover.srcset}}" alt="">{{image cover}}'
    await store.ok("writeWebTemplate", {"schemaId": "pages", "html": html})
    page = await store.ok("renderPage", {"address": "/"})
    assert page["html"].count(f'srcset="{image["srcset"]}"') == 2
    assert len((await store.ok("listStoreFiles"))["files"]) == 1


async def test_a_small_picture_is_never_enlarged(store):
    field = await declare(store, COVER)
    image = (await upload(store, "a.png", picture((30, 20)), **field))["image"]
    assert (image["width"], image["thumb"]) == (30, image["src"])
    assert opened(await published(store, image["square"])).size == (20, 20)


@pytest.mark.parametrize("kind", [None, *FORMATS])
async def test_a_photo_is_turned_upright_and_loses_its_metadata(store, kind):
    photo, exif = Image.new("RGB", (40, 20), "white"), Image.Exif()
    photo.paste("red", (0, 0, 10, 10))
    exif[ExifTags.Base.Orientation] = 6
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSLatitudeRef] = "N"
    file, served = await for_field(store, saved(photo, "JPEG", exif=exif, comment="private"), format=kind)
    assert (file["image"]["width"], file["image"]["height"]) == served.size == (20, 40)
    assert is_near(served.convert("RGB").getpixel((16, 3)), (255, 0, 0))
    assert (dict(served.getexif()), served.info.get("comment")) == ({}, None)


@pytest.mark.parametrize("kind", FORMATS)
async def test_cmyk_goes_through_its_profile(store, kind):
    cyan, profile = Image.new("CMYK", (16, 16), (255, 0, 0, 0)), dull_cmyk_profile()
    _, served = await for_field(store, saved(cyan, "JPEG", icc_profile=profile), format=kind)
    # Without the profile, this ink would come out as pure cyan.
    assert is_near(served.convert("RGB").getpixel((8, 8)), (119, 119, 119))
    assert (served.mode, served.info.get("icc_profile") or None) == ("RGB", None)


async def test_an_srgb_profile_changes_no_colour(store):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    _, served = await for_field(store, saved(Image.new("RGB", (8, 8), "teal"), "PNG", icc_profile=profile))
    assert (served.getpixel((0, 0)), served.info.get("icc_profile")) == ((0, 128, 128), None)


@pytest.mark.parametrize("kind", FORMATS)
async def test_transparency_stays_where_the_format_has_it(store, kind):
    file, served = await for_field(store, saved(Image.new("RGBA", (9, 9)), "PNG"), format=kind, maxWidth=8)
    if kind == "jpeg":
        assert (served.getpixel((0, 0)), "on white" in file["warning"]) == ((255, 255, 255), True)
    else:
        assert served.convert("RGBA").getpixel((0, 0))[3] < 3


@pytest.mark.parametrize(
    ("source", "kind"), [("GIF", None), ("GIF", "webp"), ("WEBP", None), ("WEBP", "png")]
)
async def test_an_animation_keeps_its_frames_timing_and_looping(store, source, kind):
    _, served = await for_field(store, animation(source), format=kind, maxWidth=30)
    assert (served.size, served.info["loop"], delays(served)) == ((30, 15), 0, [50, 200, 120])
    assert is_near(served.convert("RGB").getpixel((5, 5)), (0, 0, 255))


async def test_a_flattened_animation_says_so(store):
    file, served = await for_field(store, animation("GIF"), format="jpeg")
    assert (served.format, "flattened" in file["warning"]) == ("JPEG", True)


async def test_the_bytes_decide_and_not_the_name(store):
    heic = await upload(store, "a.jpg", RED_HEIC)
    served = opened(await published(store, heic["url"]))
    assert (served.format, is_near(served.getpixel((0, 0)), (255, 0, 0))) == ("JPEG", True)

    second = [Image.new("RGB", (8, 8))]
    two = saved(Image.new("RGB", (20, 10), "red"), "MPO", save_all=True, append_images=second)
    served = opened(await published(store, (await upload(store, "b.jpg", two))["url"]))
    assert (served.format, served.size) == ("JPEG", (20, 10))

    png = await upload(store, "c.jpg", picture())
    assert (png["url"], png["contentType"]) == ("/files/c.png", "image/png")


def png_claiming(width, height):
    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    return picture()[:12] + header + struct.pack(">I", zlib.crc32(header)) + picture()[33:]


@pytest.mark.parametrize(
    ("content", "status", "cause"),
    [
        (b"%PDF-1.4", 400, "not a JPEG"),
        (picture(kind="JPEG")[:700], 400, "cut short"),
        (png_claiming(10_001, 10_000), 413, "100 megapixels"),
        (png_claiming(60_000, 60_000), 413, "100 megapixels"),
    ],
    ids=["other", "cut", "just over", "far over"],
)
async def test_what_is_no_usable_picture_is_refused_with_the_cause(store, content, status, cause):
    response = await try_upload(store, "a.png", content, **await declare(store, COVER))
    assert (response.status_code, cause in response.json()["message"]) == (status, True), response.text
    assert (await store.ok("listStoreFiles"))["files"] == []
