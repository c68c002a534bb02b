"""What counts as a new or changed script in a template."""

import pytest

from storewright.content.guards.scripts import scripts_in_template

SCRIPT = "<script>go()</script>"


@pytest.mark.parametrize(
    "added",
    [
        '<SCRIPT src="https://cdn.example/a.js"></SCRIPT>',
        "<svg><script href=/a.js /></svg>",
        '<img src="/a.png"/ONERROR = go()>',
        '<iframe src="https://video.example"></iframe>',
        '<object data="/a.swf"></object>',
        '<base href="https://other.example/">',
        '<a href=" java\tscript:go()">a</a>',
        "<a href='&#106;avascript&colon;go()'>a</a>",
        "<a href=javascript:go()>a</a>",
        '<svg><a><set attributeName="href" values="/a;javascript:go()"/></a></svg>',
        "<svg><style><img src=x onerror=go()></style></svg>",
        "<!--><img src=x onerror=go()>-->",
        "<scr{{! nothing }}ipt>go()</script>",
        "<scr {{~! nothing ~}} ipt>go()</script>",
        "<s{{#if a}} x{{/if}}cript>go()</script>",
        '<img src="x" on{{#if a}}load{{else}}error{{/if}}="go()">',
        '<img src="x" onerror {{#if a}}{{/if}}="go()">',
        '<img src="x" {{#if a}}onerror="go()"{{/if}}>',
    ],
)
def test_each_way_to_run_code_is_found(added):
    assert scripts_in_template(added)
    assert scripts_in_template(SCRIPT + added) - scripts_in_template(SCRIPT)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (SCRIPT, SCRIPT.replace("go", "steal")),
        (SCRIPT, SCRIPT * 2),
        (f"<!-- {SCRIPT} -->", SCRIPT),
        ("{{!-- " + SCRIPT + " --}}", SCRIPT),
        ('<iframe title="a>b" src="/a"></iframe>', '<iframe title="a>b" src="/b"></iframe>'),
        ('<iframe src="{{video}}"></iframe>', '<iframe src="{{other}}"></iframe>'),
        ('<a href="javascript:a>b">a</a>', '<a href="javascript:a>c">a</a>'),
    ],
)
def test_a_change_to_one_is_found(before, after):
    assert scripts_in_template(after) - scripts_in_template(before)


@pytest.mark.parametrize(
    "markup",
    [
        "<p>Posted on {{date}}, only {{n}} left. Learn JavaScript: the basics.</p>",
        '<li{{#if a}} class="on"{{/if}}><input {{#if b}}checked{{/if}}></li>',
        '<a href="/a?only=1&online=2" data-online="yes">a</a>',
        '<script type="application/ld+json">{"@type": "Store"}</script>',
        "<blockquote><b>{{title}}</b> <i>a</i></blockquote>",
    ],
)
def test_ordinary_markup_has_none(markup):
    assert not scripts_in_template(markup)


def test_moving_one_within_its_template_changes_nothing():
    assert scripts_in_template(f"<p>a</p>{SCRIPT}") == scripts_in_template(f"{SCRIPT}\n<h1>{{{{b}}}}</h1>")
