"""Checks a template's CSS, and confines it to that template's markup with `@scope`."""

import re
from collections.abc import Iterator
from typing import Any

import tinycss2

SCOPE_ATTRIBUTE = "data-sw"
MAX_DEPTH = 32
# These define names and select nothing, so they stand outside the scope.
_DEFINITIONS = frozenset(
    {"keyframes", "-webkit-keyframes", "font-face", "font-feature-values", "property", "counter-style"}
)
_STYLE_END = re.compile(r"</(?=style)", re.IGNORECASE)
_DOCUMENT_SELECTOR = re.compile(r"(^|,)(\s*)(?::root|html|body)(?=[\s,>]|$)", re.IGNORECASE)
_END_MARK = "end-of-sheet"


def css_problems(css: str, *, scoped: bool) -> list[str]:
    """What is wrong with a style sheet. Each problem starts with its line."""
    found: list[tuple[int, str]] = []
    if closing := _STYLE_END.search(css):
        found.append(
            (css.count("\n", 0, closing.start()) + 1, 'Remove "</style": give bare CSS, with no tags.')
        )
    # The parser closes whatever is open at the end, so a mark is put there to see if it is swallowed.
    tokens = tinycss2.parse_component_value_list(f"{css}\n {_END_MARK}")
    if tokens[-1].type != "ident":
        found.append((tokens[-1].source_line, "A block, bracket or comment that opens here is never closed."))
    for token, depth in _descend(tokens):
        if depth > MAX_DEPTH:
            found.append((token.source_line, f"Rules nest more than {MAX_DEPTH} deep. Flatten them."))
            break
        if token.type == "error":
            stray = token.kind in ("}", ")", "]")
            problem = f'Remove the stray "{token.kind}".' if stray else "A string or url() is malformed."
            found.append((token.source_line, problem))
        elif token.type == "{} block" and [inner.type for inner in token.content] == ["{} block"]:
            found.append(
                (token.source_line, 'CSS is not a template. Set style="--name: {{value}}" in the html.')
            )
        elif scoped and token.type == "at-keyword" and token.lower_value == "import":
            found.append((token.source_line, "@import cannot be scoped. Put it first in the layout's css."))
    return [f"line {line}: {problem}" for line, problem in sorted(set(found))]


def _descend(tokens: list[Any]) -> Iterator[tuple[Any, int]]:
    pending = [(token, 0) for token in tokens]
    while pending:
        token, depth = pending.pop()
        yield token, depth
        inner = getattr(token, "content", None) or getattr(token, "arguments", ())
        pending += [(child, depth + 1) for child in inner]


def scope_selector(scope: str) -> str:
    """Selects the wrappers that the renderer puts around each use of one template."""
    return f"[{SCOPE_ATTRIBUTE}={tinycss2.serialize_identifier(scope)}]"


def scoped_css(css: str, scope: str) -> str:
    """CSS without problems, confined to what is inside its wrapper and outside any wrapper within."""
    definitions = []
    rules = []
    for rule in tinycss2.parse_stylesheet(css, skip_comments=True, skip_whitespace=True):
        if rule.type == "at-rule" and rule.lower_at_keyword in _DEFINITIONS:
            definitions.append(rule.serialize())
        else:
            rules.append(_rescoped(rule))
    body = "\n".join(rules)
    return "\n".join(
        [*definitions, f"@scope ({scope_selector(scope)}) to ([{SCOPE_ATTRIBUTE}]) {{\n{body}\n}}"]
    )


def _rescoped(rule: Any) -> str:
    """The rule with `:scope` for `:root`, `html` and `body`, by which its author means the root."""
    if rule.type == "qualified-rule":
        selector = _DOCUMENT_SELECTOR.sub(r"\1\2:scope", tinycss2.serialize(rule.prelude))
        return f"{selector}{{{tinycss2.serialize(rule.content)}}}"
    if rule.type == "at-rule" and rule.lower_at_keyword in ("media", "supports") and rule.content:
        inner = tinycss2.parse_rule_list(rule.content, skip_comments=True, skip_whitespace=True)
        return (
            f"@{rule.lower_at_keyword}{tinycss2.serialize(rule.prelude)}{{{''.join(map(_rescoped, inner))}}}"
        )
    return "" if rule.type == "error" else str(rule.serialize())


def style_tag(css: str) -> str:
    """One sheet in a tag of its own, so that a fault in it cannot spread to the next."""
    safe = _STYLE_END.sub(r"<\\/", css.strip())
    return f"<style>{safe}</style>"
