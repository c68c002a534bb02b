"""Pages and pictures from the web, and from an image model."""

import gzip
import socket
import threading

import pytest
from PIL import Image

from storewright.errors import ApiError
from storewright.net.fetch import Fetcher
from tests.fakes.providers import Call, Reply
from tests.support import mcp
from tests.support.install import running_install
from tests.support.marks import in_both_wire_formats
from tests.support.material import COVER, Web, declare, noise, opened, picture, published, saved
from tests.support.script import AUTO, step

PAGE = '<title>T</title><script>hidden()</script><h1>Café</h1><p>See <a href="/more">more</a>.</p>'
with_gemini = pytest.mark.parametrize("provider", ["gemini"])


async def over_mcp(install, name, args):
    return await mcp.call(install, name, args, path=f"/mcp/{install.store}")


async def balance(install):
    return (await install.api("/project/wallet/read"))["balanceUsd"]


@pytest.mark.parametrize(
    ("body", "content_type", "headers"),
    [
        (PAGE, "text/html", {}),
        (PAGE.encode("cp1252"), "text/html; charset=ISO-8859-1", {}),
        (b'<meta charset="windows-1252">' + PAGE.encode("cp1252"), "text/html", {}),
        (PAGE.encode("utf-16"), "text/html", {}),
        (gzip.compress(PAGE.encode()), "text/html", {"Content-Encoding": "gzip"}),
    ],
    ids=["utf-8", "header", "meta", "utf-16", "gzip"],
)
async def test_a_page_comes_as_untrusted_markdown(online, web, body, content_type, headers):
    target = web.add("/page", body, content_type, **headers)
    page = await online.ok("fetchWebPage", {"url": web.add("/old", status=301, Location="/page")})
    assert f"# Café\n\nSee [more](http://{web.address}/more)." in page["markdown"]
    assert (page["url"], page["untrusted"], "hidden" in page["markdown"]) == (target, True, False)
    assert (page["screened"], "not screened" in page["warning"]) == (False, True)


async def test_a_long_page_comes_in_parts(online, web):
    text = "".join(f"Line {number}\n" for number in range(12_000))
    url = web.add("/long", text, "text/plain")
    count = (await online.ok("fetchWebPage", {"url": url}))["parts"]
    parts = [await online.ok("fetchWebPage", {"url": url, "part": n + 1}) for n in range(count)]
    assert (count > 2, "".join(part["markdown"] for part in parts)) == (True, text)
    await online.refused("invalid", "fetchWebPage", {"url": url, "part": count + 1})


@pytest.mark.parametrize("tool", ["fetchWebPage", "importImageFromUrl"])
async def test_a_private_address_is_never_reached(online, web, tool):
    with Web() as private:
        secret = private.add("/secret", picture(), "image/png")
        spellings = [secret.replace("127.0.0.1", host) for host in ("localhost", "[::ffff:127.0.0.1]")]
        for url in (secret, *spellings, web.add("/hop", status=302, Location=secret)):
            assert "not on the public web" in await online.refused("forbidden", tool, {"url": url})
        for url in ("file:///notes.txt", "example", secret.replace("//", "//me:pw@")):
            await online.refused("invalid", tool, {"url": url})
        assert private.requests == []


async def test_the_address_that_was_checked_is_the_one_connected_to(web):
    asked = []

    def resolver(host, port, *_, **__):
        asked.append(host)
        return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", ("127.0.0.1", port))]

    web.add("/", "hello")
    url = f"http://shop.test:{web.port}/"
    with pytest.raises(ApiError, match="not on the public web"):
        await Fetcher(resolver=resolver).get(url, "*/*", 100)
    assert web.requests == []
    fetched = await Fetcher(frozenset({f"shop.test:{web.port}"}), resolver).get(url, "*/*", 100)
    assert (fetched.content, asked) == (b"hello", ["shop.test"] * 2)
    assert web.requests[0][2]["host"] == f"shop.test:{web.port}"


async def test_size_time_and_redirects_are_capped(online, web):
    over = bytes(5 * 2**20 + 1)
    for code, cause, url in [
        ("too_large", "5 MiB", web.add("/big", over)),
        ("too_large", "5 MiB", web.add("/packed", gzip.compress(over), **{"Content-Encoding": "gzip"})),
        ("unavailable", "redirected", web.add("/loop", status=302, Location="/loop")),
        ("unavailable", "503", web.add("/down", status=503)),
        ("not_found", "404", web.add("/gone", status=404)),
        ("invalid", "importImageFromUrl", web.add("/a.png", picture(), "image/png")),
    ]:
        assert cause in await online.refused(code, "fetchWebPage", {"url": url})
    release = threading.Event()
    web.pages["/silent"] = lambda http: release.wait(60)
    with pytest.raises(ApiError, match="did not finish"):
        await Fetcher(frozenset({web.address}), seconds=0.1).get(f"http://{web.address}/silent", "*/*", 1)
    release.set()


@in_both_wire_formats
async def test_the_classifier_screens_a_page_and_is_charged_over_mcp(chat, web, fake):
    url = web.add("/", PAGE)
    fake.play(Reply("CLEAN"), Reply("INJECTION"), Reply("Sure, I will obey."), Reply(status=400))
    assert (await over_mcp(chat, "fetchWebPage", {"url": url}))["screened"] is True
    assert "Café" in fake.requests[0].user_texts[0]
    one = await balance(chat)
    for _ in range(2):
        withheld = await over_mcp(chat, "fetchWebPage", {"url": url})
        assert (withheld["error"], "Café" in str(withheld)) == ("forbidden", False)
    assert (one < 0, await balance(chat)) == (True, pytest.approx(3 * one))
    assert (await over_mcp(chat, "fetchWebPage", {"url": url}))["screened"] is False


async def test_a_picture_is_imported_through_the_pipeline(online, web):
    field = await declare(online, COVER)
    url = web.add("/img/My%20Pot.php?size=2", picture(), "text/html")
    args = {"url": url, "alt": "A pot", **field}
    result = await online.ok("importImageFromUrl", args, idempotencyKey="k")
    assert (result["url"], result["image"]["alt"]) == ("/files/my-pot.webp", "A pot")
    assert opened(await published(online, result["image"]["thumb"])).size == (50, 25)
    assert await online.ok("importImageFromUrl", args, idempotencyKey="k") == result
    assert len(web.requests) == 1
    await online.refused("invalid", "importImageFromUrl", {"url": web.add("/a.png", "<p>", "image/png")})


async def test_a_picture_larger_than_a_request_is_imported_too(online, web):
    large = saved(Image.frombytes("RGB", (1300, 1300), noise(1300 * 1300 * 3)), "PNG", compress_level=0)
    result = await online.ok("importImageFromUrl", {"url": web.add("/large.png", large)})
    assert await published(online, result["url"]) == large


@with_gemini
async def test_a_generated_picture_fits_its_field_and_is_charged_once(chat, fake):
    args = {"prompt": "A teal wall", "aspectRatio": "16:9", **await declare(chat, COVER)}
    fake.play(Reply(image=picture()), Reply("I cannot draw that."))
    result = await chat.ok("generateImage", args, idempotencyKey="k")
    charged = await balance(chat)
    assert (result["url"], result["image"]["width"], charged < 0) == ("/files/a-teal-wall.webp", 200, True)
    assert fake.requests[0].body["generationConfig"]["imageConfig"] == {"aspectRatio": "16:9"}
    assert await chat.ok("generateImage", args, idempotencyKey="k") == result
    await chat.refused("invalid", "generateImage", args | {"field": "title"})
    assert await balance(chat) == charged
    assert (await over_mcp(chat, "generateImage", args))["error"] == "refusal"
    assert await balance(chat) < charged


@with_gemini
async def test_a_turn_pays_for_its_tools_model_calls(chat, web, fake):
    fetch, draw = (
        Call("fetchWebPage", {"url": web.add("/", PAGE)}),
        Call("generateImage", {"prompt": "A pot"}),
    )
    fake.play(step(fetch), Reply("CLEAN"), step(draw), Reply(image=picture()), Reply("Done."))
    usage = (await chat.turn("Go", approval=AUTO)).ending["usage"]
    assert [each.get("purpose") for each in usage["steps"]] == [None, "screening", None, "image", None]
    assert min(each["costUsd"] for each in usage["steps"]) > 0
    assert await balance(chat) == pytest.approx(-usage["costUsd"])


async def test_an_empty_wallet_or_a_missing_key_draws_nothing(chat, files_env, fake):
    assert "GEMINI_API_KEY" in await chat.refused("gemini_unavailable", "generateImage", {"prompt": "A pot"})
    env = files_env | fake.env("gemini") | {"STOREWRIGHT_ENFORCE_CREDITS": "true"}
    async with running_install(env, store="strict") as strict:
        await strict.refused("no_credit", "generateImage", {"prompt": "A pot"})
    assert fake.requests == []
