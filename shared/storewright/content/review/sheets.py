"""A style sheet as the audit sees it: flat rules, with the classes and variables that they name."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import tinycss2

from storewright.content.design.css import MAX_DEPTH

_GROUPING = ("media", "supports", "container", "layer")
_CLASS = re.compile(r"\.(-?[A-Za-z_][\w-]*)")
_NO_CLASSES = re.compile(r"""\[[^\]]*\]|"[^"]*"|'[^']*'""")
# What is inside these need not be there for the selector to match.
_OPTIONAL = re.compile(r":(?:not|is|where)\((?:[^()]|\([^()]*\))*\)")


class Rule(NamedTuple):
    """One flat rule. `within` is the conditions and selectors around it."""

    within: str
    selector: str
    declarations: tuple[tuple[str, str], ...]

    @property
    def classes(self) -> set[str]:
        return classes_in(self.selector)

    @property
    def needs(self) -> list[set[str]]:
        """For each selector of its list, the classes without which it matches nothing."""
        return [classes_in(part) for part in _OPTIONAL.sub("", _NO_CLASSES.sub("", self.selector)).split(",")]


def classes_in(selector: str) -> set[str]:
    # An escaped name, such as .md\:flex, would be misread.
    return set() if "\\" in selector else set(_CLASS.findall(_NO_CLASSES.sub("", selector)))


def rules_of(css: str) -> list[Rule]:
    return list(_rules(tinycss2.parse_stylesheet(css, skip_comments=True, skip_whitespace=True), ()))


def _rules(nodes: list[Any], within: tuple[str, ...]) -> Iterator[Rule]:
    if len(within) >= MAX_DEPTH:
        return
    for node in nodes:
        is_group = node.type == "at-rule" and node.lower_at_keyword in _GROUPING and node.content
        if not is_group and node.type != "qualified-rule":
            continue
        head = _text(node.prelude)
        inner = tinycss2.parse_blocks_contents(node.content, skip_comments=True, skip_whitespace=True)
        if not is_group:
            declared = tuple((each.name, _text(each.value)) for each in inner if each.type == "declaration")
            yield Rule(" ".join(within), head, declared)
        yield from _rules(inner, (*within, head))


def _text(tokens: list[Any]) -> str:
    return " ".join(tinycss2.serialize(tokens).split())
