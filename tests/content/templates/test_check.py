import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from storewright.content.templates.check import MAX_PROBLEMS, template_problems
from storewright.content.templates.handlebars.nodes import tags_in
from storewright.content.templates.handlebars.parser import parse


@pytest.mark.parametrize(
    ("html", "problem"),
    [
        ("{{#if a}}\n", "never closed. Add {{/if}}"),
        ("{{#each a}}{{/if}}", "{{/each}} should close"),
        ("{{price | money}}", "no operators or filters"),
        ("{{> header}}", "{{element"),
        ("{{upper title}}", 'unknown helper "upper"'),
        ("{{#if (equals a b)}}{{/if}}", 'unknown helper "equals"'),
        ("{{#team}}{{/team}}", 'unknown block helper "team"'),
        ("{{#eq a b}}{{/eq}}", "not a block"),
        ('{{list "team"}}', "is a block"),
        ("{{#if a b}}{{/if}}", "wrong number"),
        ('{{#list "team" sort="name"}}{{/list}}', 'no option "sort"'),
        ("{{#if a}}" * 500, "nest more than"),
        ("{{not " + "(not " * 500 + "a" + ")" * 500 + "}}", "subexpressions"),
        ('<script>let a = "{{a}}"</script>', "inside <script>"),
        ('<SCRIPT type="application/ld+json">"</b>" {{a}}</SCRIPT>', "inside <script>"),
        ("<button onClick=\"go('{{a}}')\">", "could run as code"),
        ('<script src="{{a}}"></script>', "could run as code"),
        ('<iframe srcdoc="{{a}}"></iframe>', "could run as code"),
        ("<a href={{a}}>", "unquoted"),
        ("<a href=/x/{{a}}>", "unquoted"),
        ('<a title=">" {{a}}>', "inside a tag"),
        ("<{{a}}>", "inside a tag"),
        ("<h{{a}}>", "inside a tag"),
        ('{{#if a}}<a href="{{/if}}', "ends in a quoted attribute"),
        ("<script>", "ends inside <script>"),
        ("<!-- a", "ends inside an HTML comment"),
        ("<style>p {}</style>", "Move its rules to css"),
    ],
)
def test_html_problems_come_with_their_line(html, problem):
    [found] = template_problems(f"<p>\n  {{{{! note }}}}\n{html}", "", layout=False)
    assert found.startswith("html line 3: ")
    assert problem in found


@pytest.mark.parametrize(
    "html",
    [
        '<option{{#if a}} selected{{/if}} value="{{a}}">',
        '<input {{#if a}}checked{{else}}title="{{b}}"{{/if}}>',
        '<a class="x {{#if (eq a "b")}}on{{/if}}" href=\'{{link "/"}}\' style="--a: {{a}}">',
        '<script data-id="{{a}}">if (a < b) {{#if a}}go(){{/if}}</script>{{a}}',
        "{{#if a}}<a>{{else}}<span>{{/if}} 1 < {{a}} <!-- <script> {{a}} -->",
        "<svg><title>{{a}}</title></svg><p hidden class=a>{{link}} {{list}} {{date}}",
    ],
)
def test_sound_templates_pass(html):
    assert template_problems(html, "", layout=False) == []


@pytest.mark.parametrize(
    ("css", "problem"),
    [
        ("} body { color: red }", 'stray "}"'),
        ("a { color: red", "never closed"),
        ("/* a", "never closed"),
        ("a { content: '</STYLE>' }", "</style"),
        ("a { content: 'x\n }", "malformed"),
        ('@import "x.css";', "cannot be scoped"),
        ("a { color: {{color}} }", "not a template"),
        ("a{" * 2000 + "}" * 2000, "nest more than"),
    ],
    ids=lambda text: text[:24],
)
def test_css_problems_come_with_their_line(css, problem):
    [found] = template_problems("", f"p {{ content: '}}' }} /* }} */\n{css}", layout=False)
    assert found.startswith("css line 2: ")
    assert problem in found


def test_a_layout_needs_its_slots_and_may_style_everything():
    assert template_problems("{{@head}}<style></style>{{{@content}}}", '@import "x.css";', layout=True) == []
    [slot] = template_problems("{{@head}}<!-- {{@content}} -->{{content}}", "", layout=True)
    assert "{{@content}}" in slot
    [head] = template_problems("{{@content}}", "", layout=True)
    assert "{{@head}}" in head


def test_problems_are_capped():
    assert len(template_problems("{{a b}}" * 99, "", layout=False)) == MAX_PROBLEMS


def test_offsets_point_into_the_source():
    source = "é\n {{#if a}}\n{{~b}}{{else if c}}{{{d}}}{{/if}}!"
    spans = [source[tag.start : tag.end] for tag in tags_in(parse(source))]
    assert spans == [source[3:-1], "{{~b}}", "{{else if c}}{{{d}}}{{/if}}", "{{{d}}}"]


PIECES = [
    *"{}()[]<>\"'=~!#/@.\\|^ \na1",
    "{{",
    "}}",
    "{{#if a}}",
    "{{/if}}",
    "else",
    "<a href",
    "<script",
    "--",
]


@settings(derandomize=True, deadline=None, max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_any_text_gets_an_answer_with_lines(text):
    for problem in template_problems(text, text, layout=False) + template_problems(
        f"{{{{{text}}}}}", "", layout=False
    ):
        assert problem.startswith(("html line ", "css line "))
