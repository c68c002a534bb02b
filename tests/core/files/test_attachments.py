"""Files attached to a chat. The strict fake refuses any request that is past its provider's limits."""

import base64
import io
import re

import pytest
from PIL import Image
from pypdf import PdfReader, PdfWriter

from tests.fakes.providers import Call, Reply
from tests.support.marks import in_both_wire_formats, on_both_back_ends
from tests.support.material import noise, on_both_blob_stores, opened, picture, published, saved
from tests.support.script import AUTO, step


def attached(content, name="a", **more):
    return {"name": name, "data": base64.b64encode(content).decode(), **more}


def pdf(pages, password=None):
    writer, out = PdfWriter(), io.BytesIO()
    for _ in range(pages):
        writer.add_blank_page(100, 100)
    if password:
        writer.encrypt(password)
    writer.write(out)
    return out.getvalue()


@on_both_back_ends
@in_both_wire_formats
async def test_a_large_photo_blocks_no_later_turn(chat, fake):
    photo = saved(Image.frombytes("RGB", (2100, 1500), noise(2100 * 1500 * 3)), "PNG", compress_level=0)
    assert len(photo) > 9_000_000
    fake.respond = lambda seen: Reply("Seen.")
    first = await chat.turn("Look", attachments=[attached(photo)])
    assert (await chat.turn("hello", sessionId=first.session_id)).ending["status"] == "done"
    (before,), (after,) = (seen.files for seen in fake.requests)
    assert (before, max(opened(after[1]).size) <= 2000) == (after, True)


async def test_a_twenty_first_image_does_not_make_the_others_too_large(chat, fake):
    fake.respond = lambda seen: Reply("Seen.")
    wide = [attached(picture((2400, 100), (shade, 0, 0))) for shade in range(21)]
    first = await chat.turn("Look", attachments=wide[:20])
    assert (await chat.turn(sessionId=first.session_id, attachments=wide[20:])).ending["status"] == "done"
    assert len(fake.requests[-1].files) == 21


@pytest.mark.parametrize(("provider", "pages"), [("gemini", 120), ("anthropic", 100)])
async def test_a_pdf_is_cut_to_what_the_provider_takes(chat, fake, pages):
    fake.play(Reply("Read."))
    await chat.turn("Read", attachments=[attached(pdf(120))])
    ((_, sent),) = fake.requests[0].files
    assert len(PdfReader(io.BytesIO(sent)).pages) == pages
    assert ("first 100 of its 120 pages" in str(fake.requests[0].user_texts)) == (pages == 100)


@pytest.mark.parametrize(
    ("encoding", "declared"),
    [("utf-8", ""), ("utf-8-sig", ""), ("utf-16", ""), ("cp1252", "text/csv; charset=windows-1252")],
)
async def test_a_text_reaches_the_model_as_it_was_typed(chat, fake, encoding, declared):
    fake.play(Reply("Read."))
    await chat.turn("Read", attachments=[attached("café;2 €".encode(encoding), mimeType=declared)])
    assert any(text.endswith("café;2 €") for text in fake.requests[0].user_texts)


@on_both_blob_stores
async def test_an_attachment_is_put_in_the_store_whole_and_goes_with_its_chat(chat, fake):
    original = picture((2400, 100))

    def keep(seen):
        (address,) = re.findall(r'"(attachment:[^"]+)"', "".join(seen.user_texts))
        return step(Call("importImageFromUrl", {"url": address, "name": "banner"}))

    fake.play(keep, Reply("Kept."))
    turn = await chat.turn("Use this", attachments=[attached(original)], approval=AUTO)
    folder = f"_chats/plain/{turn.session_id}"
    assert await chat.backend.blobs.names(folder)
    await chat.send("DELETE", f"/agent/demo/sessions/{turn.session_id}")
    assert await chat.backend.blobs.names(folder) == []
    assert await published(chat, "/files/banner.png") == original


async def test_an_unusable_attachment_is_named_and_starts_nothing(chat, fake):
    for attachment, cause in [
        (attached(noise(999)), "images, PDFs or text"),
        (attached(b""), "empty"),
        (attached(pdf(1, "secret")), "password"),
        (attached(pdf(3)[:200]), "damaged"),
        (attached(picture()[:60]), "cut short"),
        ({"name": "a", "data": "%%%"}, "base64"),
    ]:
        body = {"storeId": "plain", "message": "Hi", "attachments": [attachment]}
        message = (await chat.send("POST", "/agent/demo", body)).json()["message"]
        assert ('attachment "a"' in message, cause in message) == (True, True), message
    assert (await chat.send("GET", "/agent/demo/sessions?storeId=plain")).json()["sessions"] == []
