import tinycss2
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from storewright.content.design.css import css_problems, scoped_css


def test_rules_go_inside_the_scope_and_definitions_outside():
    css = "a{top:0}@font-face{font-family:x}@media print{body a,.body{top:1px}}@keyframes k{to{top:0}}"
    assert scoped_css(css, "elements/a").splitlines() == [
        "@font-face{font-family:x}",
        "@keyframes k{to{top:0}}",
        r"@scope ([data-sw=elements\/a]) to ([data-sw]) {",
        "a{top:0}",
        "@media print{:scope a,.body{top:1px}}",
        "}",
    ]


PIECES = ["a", "a{top:0}", "@media x{a{}}", "@media x", "/*}*/", "'}'", "url(})", *"{}();\\'\n", "/*", "<!--"]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=5).map("".join))
def test_accepted_css_never_leaves_its_scope(css):
    assume(not css_problems(css, scoped=True))
    rules = tinycss2.parse_stylesheet(scoped_css(css, "x") + "b{}", skip_whitespace=True)
    assert [rule.type for rule in rules] == ["at-rule", "qualified-rule"]
    assert rules[1].serialize() == "b{}"
