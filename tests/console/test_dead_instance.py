"""The chat, when the process behind it is killed and another takes its place."""

import re
import threading
from contextlib import contextmanager

from playwright.async_api import expect

from tests.fakes.providers import Reply
from tests.support.command import Command
from tests.support.console import Console
from tests.support.emulator import free_port
from tests.support.script import step, write


@contextmanager
def killed_afterwards(run, port):
    """Yields the link to the console."""
    with run.start("dev", "--port", str(port), "--site-port", "0") as process:
        try:
            yield next(found[1] for line in process.stdout if (found := re.search(r"Console +(\S+)", line)))
        finally:
            process.kill()


async def test_the_open_chat_learns_of_it_and_continues_without_writing_twice(tab, fake, tmp_path):
    run = Command(tmp_path, fake.env("anthropic") | {"STOREWRIGHT_LEASE_SECONDS": "2"})
    console, port = Console(None, tab), free_port()
    fake.play(step(write("a")), Reply("Halfway there", hold=threading.Event()), Reply("Finished."))
    with killed_afterwards(run, port) as link:
        await tab.goto(link)
        await tab.get_by_role("link", name="Chat", exact=True).click()
        await console.say("Add a note")
        await console.click("Allow")
        await expect(console.log).to_contain_text("Halfway")

    with killed_afterwards(run, port):
        await expect(console.log).to_contain_text("The turn was interrupted.", timeout=60_000)
        await console.click("Continue")
        await console.hears("Finished.")
        assert len(run.json("call", "listChanges")["changes"]) == 1
        assert run.json("call", "readStoreDocument", '{"path": "en/notes/a"}')["rev"] == 1
