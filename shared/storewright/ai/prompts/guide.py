"""The guide for outside agents: `docs/AGENTS.md`, and an index of the rules."""

from functools import cache

from storewright.ai.prompts.rules import rule_names, rule_summary
from storewright.resources import AGENT_GUIDE


@cache
def agent_guide() -> str:
    index = "".join(f"- `{name}`: {rule_summary(name)}\n" for name in rule_names())
    return f"{AGENT_GUIDE.read_text('utf-8')}\n{index}"
