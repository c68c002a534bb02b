"""Large photos reach a browser in a size that fits, with nothing declared."""

import re

import pytest
from PIL import ExifTags, Image

from storewright.media.images import narrowed
from tests.support.material import declare, noise, opened, picture, published, saved, upload


def speckled(size, seed=0):
    return Image.frombytes("RGB", size, noise(size[0] * size[1] * 3, seed))


PHOTO = saved(speckled((300, 200)).resize((3000, 2000)), "JPEG", quality=95)


async def shown(store, html, **values):
    await store.write("en/pages/home", {"title": "Home", **values})
    await store.ok("writeWebTemplate", {"schemaId": "pages", "html": html})
    await published(store, "/")
    return (await store.page("/")).text


async def test_a_phone_takes_a_small_copy_however_the_photo_is_placed(store, tab):
    image = (await upload(store, "Café cover.jpg", PHOTO))["image"] | {"alt": "A cover"}
    src = image["src"]
    html = (
        "{{image cover}}<img src='{{cover.src}}' alt='' style='width:100%'>{{{body}}}"
        '<p style="background:url({{cover.src}})">Over it</p>'
    )
    body = {"type": "html", "value": f'<p><img src="{src}" alt=""></p>'}
    assert len(re.findall(r"\?w=320 320w", await shown(store, html, cover=image, body=body))) == 3

    asked = []
    tab.on("request", lambda request: asked.append(request.url))
    await tab.set_viewport_size({"width": 390, "height": 800})
    site = store.site_url.replace("127.0.0.1", f"{store.store}.localhost")
    await tab.goto(site, wait_until="networkidle")
    chosen = await tab.evaluate("[...document.images].map((image) => image.currentSrc)")
    assert chosen[1:] == [f"{site}{src}?w=640"] * 2
    assert site + src not in asked
    assert f"{site}{src}?w=1920" in asked

    small = await store.page(f"{src}?w=640")
    assert opened(small.content).size == (640, 427)
    assert len(small.content) < len(PHOTO) / 5
    assert "immutable" in small.headers["cache-control"]
    assert (await store.page(f"{src}?w=640", **{"If-None-Match": small.headers["etag"]})).status_code == 304
    for query in ("", "?w=641", "?w=x"):
        assert len((await store.page(src + query)).content) == len(PHOTO)


async def test_declared_sizes_stay_and_small_pictures_and_scripts_are_left(store):
    field = {"key": "cover", "kind": "image", "variants": [{"key": "thumb", "width": 700}]}
    image = (await upload(store, "a.jpg", PHOTO, **await declare(store, field)))["image"]
    await upload(store, "logo.png", picture())
    left = """<img src="/files/logo.png" alt=""><script>"<img src='/files/a.jpg'>"</script>"""
    page = await shown(store, "{{image cover alt=title}}" + left, cover=image)
    larger = ", ".join(f"/files/a.jpg?w={width} {width}w" for width in (960, 1280, 1920, 2560))
    assert f'srcset="/files/a.thumb.jpg 700w, {larger}"' in page
    assert left in page


async def test_a_copy_keeps_transparency_and_an_animation_is_sent_whole(store):
    clear = speckled((700, 400)).convert("RGBA")
    clear.putpixel((0, 0), (0, 0, 0, 0))
    await upload(store, "clear.png", saved(clear, "PNG"))
    assert opened(await published(store, "/files/clear.png?w=320")).mode == "RGBA"
    frames = [speckled((400, 300), seed) for seed in (1, 2)]
    await upload(store, "moving.png", saved(frames[0], "PNG", save_all=True, append_images=frames[1:]))
    assert opened(await published(store, "/files/moving.png?w=320")).n_frames == 2


@pytest.mark.parametrize(("orientation", "size"), [(1, (640, 427)), (6, (640, 960))])
async def test_a_photo_that_a_bundle_brought_is_upright_and_as_wide_as_asked(orientation, size):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    copy = await narrowed(saved(opened(PHOTO), "JPEG", exif=exif), 640)
    assert opened(copy.main.content).size == size


async def test_a_private_photo_has_no_sizes(store):
    await upload(store, "own.jpg", PHOTO, private=True)
    await shown(store, "<h1>{{title}}</h1>")
    assert (await store.page("/files/own.jpg?w=640")).status_code == 404
