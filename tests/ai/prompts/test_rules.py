import pytest

from storewright.ai.prompts import rules


@pytest.mark.parametrize("name", rules.fragments())
def test_every_rule_composes_with_no_marker_left(name):
    assert "{%" not in rules.compose_rule(name)


def test_markers_are_filled_once_and_handlebars_is_left_alone(monkeypatch):
    monkeypatch.setitem(
        rules.fragments(), "probe", "# T\n\nS\n\n{{title}} {{{body}}} {%who%} {{#if a}}%}{{/if}}"
    )
    assert rules.compose_rule("probe", {"who": r"\1 {%who%}"}).endswith(
        r"{{title}} {{{body}}} \1 {%who%} {{#if a}}%}{{/if}}"
    )
    with pytest.raises(ValueError, match="who"):
        rules.compose_rule("probe")


async def test_the_index_lists_the_rules_that_read_rule_gives(store):
    prompt = rules.compose_rule("agent-code")
    for name in rules.rule_names():
        assert f"`{name}`: {rules.rule_summary(name)}" in prompt
        assert (await store.ok("readRule", {"name": name}))["text"] == rules.compose_rule(name)
    assert "css-scoping" in await store.refused("not_found", "readRule", {"name": "../README"})
