"""The standard constructs give exactly what handlebars.js gives."""

import json
import random
import shutil
import subprocess
from pathlib import Path

import pytest

from storewright.core.render.page import render_page
from tests.fakes.site import content_of, small_site

NODE_FOLDER = Path(__file__).parents[2] / "node"
pytestmark = pytest.mark.skipif(
    not shutil.which("node") or not (NODE_FOLDER / "node_modules" / "handlebars").is_dir(),
    reason="needs node, and `npm install --no-package-lock` in tests/node",
)

CONTEXT = {
    "name": "A & <b> \"c\" 'd' `e` = é",
    "word": "hi",
    "yes": True,
    "no": False,
    "nil": None,
    "zero": 0,
    "blank": "",
    "whole": 3.0,
    "half": -1.5,
    "none": [],
    "bare": {},
    "key": "b",
    "a b": "spaced",
    "x}}y": "braces",
    "élan-2": "accent",
    "elsewhere": "not else",
    "list": ["x", 2, True, None, ["y", "z"]],
    "map": {"a": 1, "b": "two", "word": "inner"},
    "rows": [{"word": "one", "cells": [1, 2]}, {"word": "two", "cells": []}],
}
FALSY_OR_NOT = ["word", "yes", "no", "nil", "zero", "blank", "none", "bare", "missing", "list"]
WRITTEN = [
    "{{name}}|{{yes}}|{{no}}|{{nil}}|{{zero}}|{{whole}}|{{half}}|{{list}}|{{missing.deep.er}}",
    "{{map.a}} {{map/b}} {{this.word}} {{./word}} {{[a b]}} {{list.[1]}} {{rows.[0].word}} {{élan-2}}",
    "{{\"a b\"}} {{'word'}} {{ word }} {{\nword\n}} {{elsewhere}} {{{word}}} {{&word}}",
    "{{list.length}} {{word.length}} {{none.length}} {{map.length}} {{zero.length}} {{word.[0]}}",
    "{{#each rows}}{{word}}:{{../word}}:{{@root.word}}:{{../../word}};{{/each}}",
    "{{#each rows}}{{#each cells}}{{@../index}}.{{@index}}={{.}} {{else}}{{word}}{{/each}}{{/each}}",
    "{{#each rows}}{{#if word}}{{#unless no}}{{../word}}{{/unless}}{{/if}}{{/each}}",
    "{{#with this}}{{../word}}{{/with}}|{{#with map}}{{#with this}}{{../word}}{{/with}}{{/with}}",
    "{{#each map}}{{@key}}={{this}},{{@index}},{{@first}},{{@last}};{{/each}}",
    "{{#each list}}{{@key}}{{#if @first}}F{{/if}}{{#if @last}}L{{/if}}{{/each}}",
    "{{#each rows as |row i|}}{{#each row.cells as |word|}}{{i}}{{row.word}}{{word}}{{/each}}{{/each}}",
    "{{#each map as |value key|}}{{key}}={{value}}{{/each}}{{key}}",
    "{{#with map as |word|}}{{word.a}}{{this.word}}{{./word}}{{/with}}",
    "{{#each rows}}{{#with cells}}{{@index}}{{/with}}{{/each}}",
    "{{#if no}}1{{else if nil}}2{{else unless yes}}3{{else with map}}{{b}}{{else}}5{{/if}}",
    "{{#each none}}1{{else each rows as |row|}}{{row.word}}{{/each}}{{#if no}}1{{^}}2{{/if}}",
    '{{lookup map key}} {{lookup (lookup rows 1) "word"}} {{lookup this "x}}y"}} {{lookup nil "a"}}',
    "{{#if true}}t{{/if}}{{#if false}}f{{/if}}{{#if null}}n{{/if}}{{#if undefined}}u{{/if}}",
    '{{#if ""}}e{{/if}}{{#if 0 includeZero=true}}z{{/if}}',
    '{{#with "a \\"q\\""}}{{this}}{{/with}}{{#with -1.50}}{{this}}{{/with}}',
    "a{{! note }}b{{!-- has }} inside --}}c{{!}}d {{~!-- x --~}} e {{~! y ~}} f{{!--}}g",
    "a \n {{~word~}} \n b {{~{word}~}} c {{~#if yes~}} d {{~else~}} e {{~/if~}} f",
    "a\n  {{#if yes}}\n  b\n  {{else}}\n  c\n  {{/if}}\n  {{! note }}\nd\n",
    "a\n{{#if no}}\nb\n{{else if yes}}\nc\n{{else}}\nd\n{{/if}}\ne",
    "  {{#each rows}}\r\n  {{word}}\r\n  {{/each}}  ",
    "a {{#if yes}}\nb\n{{/if}} c\n  {{word}}\n",
    "\\{{word}} \\\\{{word}} \\{{#if}} {{word}} { } }} a\\b",
    "{{constructor}}{{__class__}}{{word.upper}}{{map.keys}}{{list.append}}{{map.__proto__}}",
    *(
        f"{{{{#{block} {name}}}}}y{{{{else}}}}n{{{{/{block}}}}}"
        for name in FALSY_OR_NOT
        for block in ("if", "unless", "each", "with")
    ),
]
MALFORMED = [
    "{{word",
    "{{}}",
    "{{{word}}",
    "{{word}}}",
    "{{#if yes}}",
    "{{/if}}",
    "{{else}}",
    "{{#if yes}}{{/each}}",
    "{{#if yes}}{{else}}{{else}}{{/if}}",
    "{{#if a == b}}{{/if}}",
    "{{#if}}{{/if}}",
    "{{map/../word}}",
    "{{lookup (lookup map}}",
    '{{lookup map "a}}',
    "{{nope word}}",
    "{{!-- open",
]


def generated(chance, depth=0):
    """Nested blocks amid every kind of whitespace, where the rules are at their most intricate."""

    def tag(inside):
        before, after = chance.choices(["", "~"], [5, 1], k=2)
        return f"{{{{{before}{inside}{after}}}}}"

    parts = []
    for _ in range(chance.randint(1, 4)):
        parts.append(chance.choice(["", " ", "\n", "\n  ", " \n", "\n\n", "\t\r\n", "x", "\nx\n"]))
        roll = chance.random()
        if roll < 0.4 and depth < 3:
            block = chance.choice(["if", "unless", "each", "with"])
            subject = chance.choice(["rows", "cells", "no", "@root.map", "@root.rows"])
            otherwise = tag("else") + generated(chance, depth + 1) if chance.random() < 0.5 else ""
            parts += tag(f"#{block} {subject}"), generated(chance, depth + 1), otherwise, tag(f"/{block}")
        elif roll < 0.7:
            parts.append(tag(chance.choice(["word", "../word", "@index", "@last", "! note "])))
    return "".join(parts)


def handlebars_js(templates):
    done = subprocess.run(
        ["node", NODE_FOLDER / "render-handlebars.js"],
        input=json.dumps([[template, CONTEXT] for template in templates]),
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    return dict(zip(templates, json.loads(done.stdout), strict=True))


async def ours(templates):
    pages = {template: await render_page(small_site(template, CONTEXT), "/") for template in templates}
    return {template: content_of(page) if page.status == 200 else None for template, page in pages.items()}


async def test_written_templates_agree():
    expected = handlebars_js(WRITTEN)
    assert [template for template, output in expected.items() if output is None] == []
    assert await ours(WRITTEN) == expected


async def test_both_refuse_malformed_templates():
    assert await ours(MALFORMED) == handlebars_js(MALFORMED) == dict.fromkeys(MALFORMED)


async def test_generated_templates_agree():
    chance = random.Random(1)
    templates = [generated(chance) for _ in range(300)]
    assert await ours(templates) == handlebars_js(templates)
