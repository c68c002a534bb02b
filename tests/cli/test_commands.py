"""The commands, as real processes."""

import re
import shlex
import signal
import threading

import httpx
import pytest

from tests.fakes.providers import Call, Reply
from tests.support.command import Command
from tests.support.script import step, write


@pytest.fixture
def run(tmp_path):
    return Command(tmp_path)


def suggested(printed, label):
    """The command that the output offers, without the program's name."""
    return shlex.split(re.search(rf"^{label}: +storewright (.*)$", printed, re.MULTILINE)[1])


def test_with_no_key_chat_names_the_variables(run):
    printed = run("chat", "Hi", status=1)
    assert ("GEMINI_API_KEY" in printed, "ANTHROPIC_API_KEY" in printed) == (True, True)
    assert "Traceback" not in printed


def test_call_prints_the_result_and_fails_when_that_is_not_ok(run):
    typed = '\ufeff{"path": "fr/notes/a", "values": {"title": "Été"}}\r\n'
    assert run.json("call", "updateStoreDocument", "-", typed=typed)["rev"] == 1
    assert run.json("call", "readStoreDocument", '{"path": "fr/notes/a"}')["values"] == {"title": "Été"}
    assert run.json("call", "readStoreDocument", "{path", status=1)["error"] == "invalid"
    assert "readStoreDocument" in run.json("call", "readStoreDoc", status=1)["message"]


def test_chat_blocks_writes_unless_told_and_its_suggestions_work(run, fake):
    run.env = fake.env("gemini")
    fake.play(step(write("a")), Reply("I would \x1b[2J write."))
    blocked = run("chat", "Add a note")
    assert re.search(
        r"failed updateStoreDocument.*I would \\u001b.*total +2,000 +400 +200 +\$0\.", blocked, re.DOTALL
    )
    assert "--write allows them" in blocked

    fake.play(step(write("a"), Call("publishSite")), Reply("Published."))
    asked = run("chat", "--write", "Add a note and publish it", status=1)
    assert "publishSite is waiting for you" in asked
    assert "ok     publishSite" in run(*suggested(asked, "Allow it"))
    assert run.json(*suggested(asked, "Undo"))["live"]


def test_suggestions_go_through_uv_if_the_command_did(run, fake):
    run.env = fake.env("gemini") | {"UV": "uv"}
    fake.play(step(write("a")), Reply("Written."))
    assert "Publish:  uv run storewright call publishSite" in run("chat", "--write", "Add a note")


def test_ctrl_c_stops_the_turn(run, fake):
    run.env = fake.env("gemini")
    fake.play(Reply("Held words", hold=threading.Event()))
    with run.start("chat", "Go") as process:
        assert process.stdout.read(4) == "Held"
        process.send_signal(signal.SIGINT)
        assert ("Continue: storewright chat" in process.stdout.read(), process.wait()) == (True, 1)
    assert fake.hung_up.wait(60)


def test_the_same_commands_work_against_a_server(run, fake, tmp_path_factory):
    run.env = fake.env("gemini")
    with run.dev() as (api, site):
        assert 'lang="fr"' in httpx.get(f"{site}/fr").text
        assert "--port" in run("dev", "--port", api.rpartition(":")[2], status=1)
        run("store", "create", "second", "--locale", "de")
        made = run.json("token", "create", "ada", "--store", "second")

        remote = Command(tmp_path_factory.mktemp("far"), {"STOREWRIGHT_URL": api})
        assert "STOREWRIGHT_TOKEN" in remote("store", "list", status=1)
        remote.env["STOREWRIGHT_TOKEN"] = made["token"]
        assert remote.json("call", "listCollections")["locales"] == ["de"]
        fake.play(Reply("Line\u2028separator"))
        assert "Line\u2028separator" in remote("chat", "Hallo")
        assert remote.json("wallet", "usage", "--by", "user")["usage"][0]["user"] == "ada"
        assert 4 < run.json("wallet", "topup", "5", "--store", "second")["balanceUsd"] < 5

        run("token", "revoke", made["tokenId"], "--store", "second")
        assert "revoked" in remote("call", "listCollections", status=1)
        assert list(remote.folder.iterdir()) == []
