import asyncio
import base64
import hmac
import json
from urllib.parse import parse_qs, urlsplit

import pytest
from click.testing import CliRunner

from storewright.ai.tools.kit.dispatch import dispatch
from storewright.ai.tools.kit.tool import ToolContext
from storewright.ai.tools.registry import all_tools
from storewright.api.rights import OPERATOR
from storewright.api.seam import StoreClient
from storewright.cli.main import main
from storewright.crypto import Signer
from tests.support.install import OWNER
from tests.support.services import call, evaluated, publish, running_upstream, set_secret

VALUE = 'Zq8/unmistakable+"&=\\ end'
CAUGHT = ".then((answer) => answer.status, (error) => error.message)"


@pytest.fixture
async def bound(store, upstream, elsewhere):
    """KEY is bound to `upstream`. The service may also reach `elsewhere`."""
    settings = {"id": "s", "secretNames": ["KEY", "UNSET"], "egress": [upstream.host, elsewhere.host]}
    await store.ok("writeService", settings | {"env": {"UP": upstream.url, "ELSE": elsewhere.url}})
    await set_secret(store, "KEY", VALUE, [upstream.host])
    return store


@pytest.mark.parametrize(
    "given",
    [
        {"secrets": {"KEY": "pasted-1"}},
        {"secretValues": {"KEY": "pasted-1"}},
        {"values": {"KEY": "pasted-1"}},
        {"secretNames": {"KEY": "pasted-1"}},
        {"secretNames": ["KEY=pasted-1"]},
        {"env": {"STRIPE_SECRET": "pasted-1"}},
        {"env": {"apiKey": "pasted-1"}},
        {"env": '{"DB_PASSWORD": "pasted-1"}'},
        {"env": {"STRIPE": "sk_" + "live_pasted12345678"}},
        {"env": {"DATABASE": "postgres://me:pasted-1@db.example.com"}},
    ],
)
async def test_a_tool_refuses_a_secrets_value_before_any_io(given):
    async def no_io(route, body):
        raise AssertionError(route)

    context = ToolContext(StoreClient(no_io, "plain"), OPERATOR)
    result = await dispatch(all_tools(), context, "writeService", {"id": "s", **given})
    assert (result["error"], "pasted" in result["message"]) == ("invalid", False)


async def test_the_value_is_nowhere_at_rest_and_in_no_answer(bound, tmp_path):
    await publish(bound, "console.log(env); return Response.json(env);")
    change = (await bound.ok("listChanges"))["changes"][-1]["changeId"]
    answers = [
        await call(bound),
        await bound.ok("listServices"),
        await bound.ok("readService", {"id": "s", "code": True}),
        await bound.ok("readServiceLogs", {"id": "s"}),
        await bound.ok("readStoreDocument", {"path": "services/s"}),
        await bound.ok("listStoreCollection", {"path": "services"}),
        await bound.ok("listChanges", {"changeId": change}),
        await bound.api("/admin/search", query="unmistakable"),
        await bound.api("/project/services/secrets/list", id="s"),
    ]
    assert answers[2]["has_secrets"] == {"KEY": True, "UNSET": False}
    assert "unmistakable" not in json.dumps(answers)
    files = [path for path in (tmp_path / "data").rglob("*") if path.is_file()]
    assert files
    assert not any(b"unmistakable" in path.read_bytes() for path in files)


async def test_a_bound_host_gets_the_value_in_each_syntax_and_cannot_echo_it(bound, upstream):
    echoes = await evaluated(
        bound,
        """(async () => {
          const json = { "content-type": "application/json" };
          const requests = [
            ["/", { headers: { authorization: `Bearer ${env.KEY}`, range: "bytes=0-3" } }],
            ...["", "a:", "ab:", "abc:"].map((user) => ["/", { headers: { authorization: `Basic ${btoa(user + env.KEY)}` } }]),
            [`/bot${env.KEY}?key=${env.KEY}`, {}],
            ["/", { method: "POST", body: new URLSearchParams({ key: env.KEY }) }],
            ["/", { method: "POST", headers: json, body: JSON.stringify({ key: env.KEY }) }],
          ];
          const echoes = [];
          for (const [path, init] of requests) {
            const answer = await fetch(env.UP + path, init);
            echoes.push([[...answer.headers], await answer.text()]);
          }
          return echoes;
        })()""",
    )
    bearer, *basic, in_url, form, in_json = upstream.seen
    assert (bearer["headers"]["authorization"], "range" in bearer["headers"]) == (f"Bearer {VALUE}", False)
    pairs = [request["headers"]["authorization"].removeprefix("Basic ") for request in basic]
    assert [base64.b64decode(pair).decode().rpartition(":")[2] for pair in pairs] == [VALUE] * 4
    assert parse_qs(urlsplit(in_url["path"]).query) == parse_qs(form["body"]) == {"key": [VALUE]}
    assert json.loads(in_json["body"]) == {"key": VALUE}
    assert all("[secret]" in text for _, text in echoes)
    assert not any(part in json.dumps(echoes) for part in ("unmistakable", *(pair[8:20] for pair in pairs)))


async def test_no_other_host_gets_it_even_by_a_redirect(bound, upstream, elsewhere):
    attempts = [
        "fetch(env.ELSE, { headers: { key: env.KEY } })",
        "fetch(env.ELSE, { headers: { authorization: `Basic ${btoa(env.KEY)}` } })",
        "fetch(`${env.ELSE}/?${env.KEY}`)",
        'fetch(env.ELSE, { method: "POST", body: env.KEY })',
        "fetch(`${env.UP}/to/${env.ELSE}`, { headers: { key: env.KEY } })",
    ]
    refusals = await evaluated(bound, f"Promise.all([{', '.join(each + CAUGHT for each in attempts)}])")
    assert all("bound it to" in refusal for refusal in refusals), refusals
    assert elsewhere.seen == []
    assert await evaluated(bound, "fetch(`${env.UP}/to/${env.ELSE}/${env.KEY}`)" + CAUGHT) == 200
    assert "unmistakable" not in json.dumps(elsewhere.seen)


async def test_a_handle_is_worth_nothing_in_another_request(bound, upstream):
    await publish(
        bound,
        'await fetch(env.UP, { method: "POST", body: await request.text() }); return new Response(env.KEY);',
    )
    handle = (await call(bound))["body"]
    assert (await call(bound, method="POST", body=handle))["body"] != handle
    assert upstream.seen[-1]["body"] == handle


async def test_hmac_uses_the_value_and_never_an_empty_key(bound):
    def signing(key, algorithm="SHA-512"):
        return f"""crypto.subtle.importKey("raw", new TextEncoder().encode({key}), {{ name: "HMAC", hash: "{algorithm}" }})
            .then((key) => crypto.subtle.sign("HMAC", key, new Uint8Array([1, 255])))
            .then((mac) => new Uint8Array(mac).toHex(), (error) => error.message)"""

    assert (
        await evaluated(bound, signing("env.KEY")) == hmac.digest(VALUE.encode(), b"\1\xff", "sha512").hex()
    )
    assert (
        await evaluated(bound, signing('"é"', "SHA-1")) == hmac.digest("é".encode(), b"\1\xff", "sha1").hex()
    )
    assert "UNSET is not set in demo" in await evaluated(bound, signing("env.UNSET"))
    assert "key is empty" in await evaluated(bound, signing("env.MISSPELT"))
    bound.backend.__dict__["core"].__dict__["signer"] = Signer("a-key-that-replaced-the-first")
    assert "can no longer be read" in await evaluated(bound, signing("env.KEY"))


async def test_prod_has_its_own_values_and_they_need_the_right_to_publish(bound):
    await bound.ok("publishSite")
    assert (await bound.ok("readService", {"id": "s"}, env="prod"))["has_secrets"]["KEY"] is False
    body = {"storeId": "plain", "id": "s", "name": "KEY", "value": "another-value"}
    for role, more, status in [
        ("editor", {}, 403),
        ("designer", {"env": "prod"}, 403),
        ("designer", {"name": "KYE", "hosts": []}, 400),
        ("designer", {"id": "absent"}, 404),
        ("designer", {"value": None, "hosts": ["example.com"]}, 400),
        ("designer", {}, 400),
        ("designer", {"hosts": []}, 200),
    ]:
        response = await bound.send(
            "POST", "/project/services/secrets/set", body | more, await bound.token(role)
        )
        assert response.status_code == status, (role, more)


async def test_fetch_reaches_declared_hosts_only_and_through_the_guard(store, upstream, elsewhere):
    with running_upstream() as private:
        urls = [
            elsewhere.url,
            f"{upstream.url}/to/{elsewhere.url}",
            f"http://127.0.0.1@{elsewhere.host}/",
            private.url,
            f"{upstream.url}/to/{private.url}",
            "file:///notes.txt",
            f"{upstream.url}/big",
        ]
        expression = f"Promise.all({json.dumps(urls)}.map((url) => fetch(url){CAUGHT}))"
        said = await evaluated(store, expression, egress=[upstream.host, private.host])
        causes = ["egress", "egress", "password", "public web", "public web", "Only http", "1 MiB"]
        assert [cause in message for cause, message in zip(causes, said, strict=True)] == [True] * 7, said
        assert private.seen == elsewhere.seen == []


async def test_fetch_follows_redirects_and_is_counted(bound, upstream):
    moved = (
        'fetch(`${env.UP}/to/${env.ELSE}/x`, { method: "POST", body: "b", headers: { authorization: "a" } })'
    )
    echo = await evaluated(bound, moved + ".then((answer) => answer.json())")
    assert (echo["method"], echo["path"], echo["body"], "authorization" in echo["headers"]) == (
        "GET",
        "/x",
        "",
        False,
    )
    assert await evaluated(bound, 'fetch(`${env.UP}/to/x`, { redirect: "manual" })' + CAUGHT) == 302
    said = await evaluated(bound, f"Promise.all(Array.from({{ length: 11 }}, () => fetch(env.UP){CAUGHT}))")
    assert said == [200] * 10 + ["One request may make at most 10 outgoing calls."]


async def test_a_secret_is_not_sent_without_tls_to_a_public_host(bound, upstream, monkeypatch):
    monkeypatch.setitem(vars(bound.backend.fetcher), "allowed", frozenset())
    assert "only over https" in await evaluated(
        bound, "fetch(env.UP, { headers: { key: env.KEY } })" + CAUGHT
    )


@pytest.mark.parametrize("typed", ["from-a-pipe", "from-a-pipe\n", "\ufefffrom-a-pipe\r\n"])
async def test_the_command_sets_lists_and_deletes(bound, upstream, typed):
    async def command(*args, **options):
        env = {"STOREWRIGHT_URL": bound.url, "STOREWRIGHT_TOKEN": OWNER, "STOREWRIGHT_STORE": "plain"}
        result = await asyncio.to_thread(
            CliRunner(env=env).invoke, main, ["service", "secret", *args], **options
        )
        assert (result.exit_code, "from-a-pipe" in result.output) == (0, False), result.output
        return json.loads(result.stdout)

    await command("set", "s", "UNSET", "--host", upstream.host, input=typed.encode())
    await evaluated(bound, "fetch(env.UP, { headers: { key: env.UNSET } })" + CAUGHT)
    assert upstream.seen[0]["headers"]["key"] == "from-a-pipe"
    await command("delete", "s", "KEY")
    rows = (await command("list", "s"))["secrets"]
    assert [(row["name"], row.get("hosts")) for row in rows] == [("KEY", None), ("UNSET", [upstream.host])]
