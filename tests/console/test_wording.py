"""No message that the console shows has a path, a right's name, "demo", "rev" or a validator's words."""

import ast
import json
import os
import re
import subprocess

import pytest
from deno import find_deno_bin

from storewright.ai.tools.tool_table import MODULE_OF
from tests.support.processes import ROOT

PACKAGE = ROOT / "shared/storewright"
FOR_PROGRAMS = re.compile(
    r"(?<![\w/])(en|fr|setup|schemas|elements|templates|files|store)/\w|\b(content|styles|settings|store)\.(read|write)\b"
    r"""|(?<!["_])\b(demo|prod|rev)\b(?!")|Input should|String should|pattern '|"""
    + "|".join(rf"\b{name}\b" for name in MODULE_OF if not name.islower())
)


def reworded(messages):
    script = (
        f"import {{ inOwnersWords }} from {json.dumps((PACKAGE / 'console/client/plainly.ts').as_uri())};"
        "const messages = await new Response(Deno.stdin.readable).json();"
        "console.log(JSON.stringify(messages.map((each) => inOwnersWords(each, 'en'))));"
    )
    done = subprocess.run(
        [find_deno_bin(), "eval", "--sloppy-imports", script],
        input=json.dumps(messages).encode(),
        env=os.environ | {"DENO_NO_UPDATE_CHECK": "1"},
        stdout=subprocess.PIPE,
        check=True,
    )
    return json.loads(done.stdout)


def filled(node):
    if isinstance(node, ast.Constant):
        return str(node.value)
    if isinstance(node, ast.JoinedStr):
        return "".join(map(filled, node.values))
    source = ast.unparse(node)
    stand_ins = {"path|schema\\b": "fr/products/tea-cup", "env\\b": "demo", "capability": "styles.write"}
    return next((text for pattern, text in stand_ins.items() if re.search(pattern, source)), "3")


def test_every_refusal_in_the_source():
    messages = [
        filled(node.args[1])
        for folder in (
            "core",
            "content",
            "api",
            "web/admin",
            "web/agent",
            "web/common",
            "ai/tools",
            "ai/turns",
        )
        for file in (PACKAGE / folder).rglob("*.py")
        for node in ast.walk(ast.parse(file.read_text("utf-8")))
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "ApiError" and len(node.args) > 1
    ]
    assert len(messages) > 400
    assert [each for each in reworded(messages) if FOR_PROGRAMS.search(each)] == []


async def test_what_the_server_really_says(shop):
    async def refusal(route, token=None, **body):
        options = {"token": token} if token else {}
        return (await shop.send("POST", route, {"storeId": shop.store, **body}, **options)).json()["message"]

    viewer = await shop.token("viewer")
    said = [
        await refusal("/admin/update", viewer, path="en/pages/home", values={"title": "A"}),
        await refusal("/admin/update", path="en/pages/home", values={"title": "A"}, rev=99),
        await refusal("/admin/read", path="fr/articles/first-firing"),
        await refusal("/project/jobs/read", jobId="a b"),
        await refusal("/project/files/list", limit=0),
        await refusal("/project/files/list", limit=1.5),
    ]
    assert reworded(said) == [
        "Your role does not allow this. Ask an owner.",
        "Someone else has just changed this, so nothing was saved. Look at it again.",
        "There is no “First firing” (French).",
        "“Job id” has characters that it cannot have.",
        "“Limit” must be 1 or more.",
        "“Limit” must be a whole number.",
    ]


@pytest.mark.parametrize(
    "message",
    [
        'The site answers "/fr/products/cup" itself.',
        '"demo.example.com" is not a domain. See https://example.com/en/pages/help or ask eva@shop.example.',
        "“iPhone case” is sold out, and/or hidden.",
    ],
)
def test_addresses_and_names_stay_as_they_are(message):
    assert reworded([message]) == [message]
