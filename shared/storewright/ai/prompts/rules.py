"""The rules in `rules/`, with their `{%marker%}`s filled. Handlebars in them passes untouched."""

import re
from collections.abc import Mapping
from functools import cache

from storewright.content.design.tokens import TOKEN_VAR_DOC
from storewright.content.documents.limits import MAX_BATCH
from storewright.content.fields.kinds import KINDS, rule_table
from storewright.errors import ApiError
from storewright.resources import RULES_FOLDER

_MARKER = re.compile(r"\{%\s*([\w.-]+)\s*%\}")
# An agent's own instructions are composed like a rule, but are not offered as one.
_AGENT_PREFIX = "agent-"


@cache
def fragments() -> dict[str, str]:
    return {file.stem: file.read_text("utf-8") for file in sorted(RULES_FOLDER.glob("*.md"))}


def rule_names() -> list[str]:
    return [name for name in fragments() if not name.startswith(_AGENT_PREFIX)]


def rule_summary(name: str) -> str:
    """A rule's first paragraph, under its title."""
    return " ".join(fragments()[name].split("\n\n")[1].split())


def compose_rule(name: str, ctx: Mapping[str, str] | None = None) -> str:
    """`ctx` adds markers, or overrides the standard ones. A marker with no value is an error."""
    if name not in fragments():
        raise ApiError("not_found", f'There is no rule "{name}". The rules are: {", ".join(rule_names())}.')
    values = {**_standard_markers(), **(ctx or {})}

    def fill(marker: re.Match[str]) -> str:
        if marker[1] not in values:
            raise ValueError(f"rules/{name}.md has the unknown marker {marker[0]}")
        return values[marker[1]]

    return _MARKER.sub(fill, fragments()[name])


def _standard_markers() -> dict[str, str]:
    return {
        "conduct": fragments()["agent-conduct"].strip(),
        "fieldKinds": ", ".join(KINDS),
        "fieldKindRows": rule_table(),
        "maxBatch": str(MAX_BATCH),
        "rulesIndex": "\n".join(f"- `{name}`: {rule_summary(name)}" for name in rule_names()),
        "tokenVocabulary": TOKEN_VAR_DOC,
    }
