"""Signing in by a link that comes by e-mail."""

import re
import time

import pytest

from storewright.web.common import sign_in_mail
from tests.fakes.smtp import running_mail_server
from tests.support.install import running_install
from tests.support.oauth import App

ADA = "Ada@example.com"


@pytest.fixture
async def smtp():
    async with running_mail_server() as server:
        yield server


@pytest.fixture
async def store(storage_env, smtp, monkeypatch):
    monkeypatch.setattr(sign_in_mail, "_ANSWER_SECONDS", 0)
    async with running_install(storage_env | smtp.env, store="plain") as install:
        await install.api("/admin/members/set", subject=ADA, role="editor")
        yield install


async def ask(store, email=ADA, **options):
    return await store.send("POST", "/sign-in/link", {"email": email}, None, **options)


def links(smtp):
    return [re.search(r"http\S+", mail.get_body(["plain"]).get_content())[0] for _, mail in smtp.inbox]


async def enter(store, link):
    return await store.send("POST", "/sign-in", {"credential": link}, None)


async def status_of(store, token):
    return (await store.send("POST", "/project/whoami", {}, token)).status_code


def later(monkeypatch, seconds):
    now = time.time
    monkeypatch.setattr(time, "time", lambda: now() + seconds)


async def test_a_link_signs_in_once_to_each_store_until_the_person_signs_out(store, smtp):
    await store.api("/project/stores/create", storeId="second", starter="bare")
    await store.api("/admin/members/set", storeId="second", subject=ADA, role="viewer")
    await ask(store, "ada@example.com", headers={"Host": "localhost"})
    (link,) = links(smtp)
    assert link.startswith(f"{store.url}/sign-in?")
    assert await status_of(store, link.partition("#")[2]) == 401
    session = (await enter(store, link)).json()
    assert [(each["storeId"], each["role"]) for each in session["stores"]] == [
        ("plain", "editor"),
        ("second", "viewer"),
    ]
    assert (await enter(store, link)).status_code == 401
    second = session["stores"][1]["token"]
    await store.api("/project/usage", storeId="second", token=second)
    await (await App.registered(store)).connect(session["token"], role="editor")
    (app,) = (await store.api("/admin/connections/list", token=session["token"]))["tokens"]
    assert app["subject"] == ADA
    await store.send("POST", "/sign-in/end", {"credential": session["token"]}, None)
    assert [await status_of(store, each) for each in (session["token"], second)] == [401, 401]


async def test_only_members_get_mail_and_no_more_than_three_and_the_answer_never_tells(store, smtp):
    await store.token("owner", "robot@example.com")
    answers = [await ask(store, each) for each in ("stranger@example.com", "robot@example.com", *[ADA] * 5)]
    assert {(each.status_code, each.text) for each in answers} == {(200, "{}")}
    assert len(smtp.inbox) == 3
    assert (await ask(store, "ada")).status_code == 400
    assert [(await enter(store, link)).status_code for link in links(smtp)] == [200, 401, 401]
    smtp.answers = [550]
    assert (await ask(store)).text == "{}"


async def test_a_link_and_its_session_end_with_time_and_with_the_membership(store, smtp, monkeypatch):
    await ask(store)
    later(monkeypatch, 16 * 60)
    assert (await enter(store, links(smtp)[-1])).status_code == 401
    await ask(store)
    token = (await enter(store, links(smtp)[-1])).json()["token"]
    await store.api("/admin/members/remove", subject=ADA)
    await store.api("/admin/members/set", subject=ADA, role="editor")
    assert await status_of(store, token) == 401
    await ask(store)
    token = (await enter(store, links(smtp)[-1])).json()["token"]
    assert await status_of(store, token) == 200
    later(monkeypatch, 31 * 24 * 3600)
    assert await status_of(store, token) == 401


@pytest.mark.parametrize("has_sso", [True, False])
async def test_there_is_no_link_without_mail_or_beside_single_sign_on(storage_env, smtp, has_sso):
    sso = {"STOREWRIGHT_OIDC_ISSUER": "https://127.0.0.1:1", "STOREWRIGHT_OIDC_AUDIENCE": "console"}
    async with running_install(storage_env | (smtp.env | sso if has_sso else {}), store="plain") as store:
        await store.api("/admin/members/set", subject=ADA, role="editor")
        assert ((await ask(store)).status_code, smtp.inbox) == (503, [])
