"""What a replay keeps of all that the person gave."""

import base64

from tests.fakes.providers import Reply
from tests.support.material import picture
from tests.support.script import answer, step, write

SESSIONS = "/agent/demo/sessions"


async def test_a_photo_alone_names_its_chat_and_only_its_sender_can_read_it(chat, fake):
    fake.play(step(write("a")), Reply("Done."))
    photo = {"name": "shelf.png", "data": base64.b64encode(picture()).decode()}
    notes = {"name": "notes.html", "data": base64.b64encode(b"<p>Hello</p>").decode()}
    ctx = {"contexts": [{"selector": "h1", "text": "Welcome"}]}
    asked = await chat.turn(attachments=[photo, notes], ctx=ctx)
    await chat.turn(**answer(asked, "allow"))
    session = f"{SESSIONS}/{asked.session_id}"
    replay = (await chat.send("GET", session)).json()
    first, second = replay["turns"]
    assert (replay["title"], first["message"], first["parts"]) == ("shelf.png, notes.html", None, ["Welcome"])
    assert second["answer"] == {"callId": asked.card["callId"], "value": "allow"}

    image, text = (f"{session}/pictures/{file['blob'].rpartition('/')[2]}" for file in first["files"])
    assert (await chat.send("GET", image)).headers["content-type"] == first["files"][0]["mimeType"]
    assert (await chat.send("GET", text)).status_code == 404
    assert (await chat.send("GET", image, token=await chat.token("owner", "bo"))).status_code == 404
