"""Edits a style sheet rule by rule. A rule that is not edited keeps its text and its place."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

import tinycss2

from storewright.content.design.css import css_problems
from storewright.errors import ApiError

_CONDITIONS = ("media", "container", "supports")
_CLASS = re.compile(r"\.(-?[_a-zA-Z][\w-]*)")


@dataclass(eq=False)
class _SheetPart:
    """A selector's rule, another at-rule, or what lies between rules. `inner` is set for a condition."""

    head: str
    text: str
    body: str | None = None
    inner: list["_SheetPart"] | None = None

    def __str__(self) -> str:
        return self.text if self.inner is None else f"{self.text}{{{''.join(map(str, self.inner))}}}"

    def rewrite(self, declarations: dict[str, str]) -> None:
        self.body = " ".join(declarations.values())
        self.text = f"{self.head} {{ {self.body} }}"

    def declarations(self) -> dict[str, str]:
        """The rule's declarations by property, and each nested rule by its own text."""
        found = {}
        for each in tinycss2.parse_blocks_contents(self.body or "", skip_comments=True, skip_whitespace=True):
            if each.type == "declaration":
                found[each.name] = f"{each.serialize().strip()};"
            elif each.type != "error":
                found[each.serialize()] = each.serialize()
        return found


def _spaced(text: str) -> str:
    return re.sub(r": ", ":", " ".join(text.split()))


def _rules(nodes: list[Any]) -> list[_SheetPart]:
    rules = []
    for node in nodes:
        if node.type == "qualified-rule":
            head = " ".join(tinycss2.serialize(node.prelude).split())
            rules.append(_SheetPart(head, node.serialize(), tinycss2.serialize(node.content)))
        elif node.type == "at-rule":
            head = f"@{node.at_keyword}{tinycss2.serialize(node.prelude)}"
            if node.lower_at_keyword in _CONDITIONS and node.content is not None:
                rules.append(
                    _SheetPart(_spaced(head), head, inner=_rules(tinycss2.parse_rule_list(node.content)))
                )
            else:
                # Many have one head, as @font-face does, and differ only in their bodies.
                is_named = "keyframes" in node.lower_at_keyword
                rules.append(_SheetPart(_spaced(head if is_named else node.serialize()), node.serialize()))
        elif node.type == "error":
            raise ApiError("invalid", f"The CSS has a rule with no braces, on line {node.source_line}.")
        else:
            rules.append(_SheetPart("", node.serialize()))
    return rules


def _each(rules: list[_SheetPart]) -> Iterator[tuple[list[_SheetPart], _SheetPart]]:
    for rule in list(rules):
        if rule.inner is None:
            yield rules, rule
        else:
            yield from _each(rule.inner)


@dataclass
class Sheet:
    rules: list[_SheetPart]
    # What has been done, under the names that site_apply_css reports.
    counts: Counter[str] = field(default_factory=Counter)

    @classmethod
    def of(cls, css: str) -> "Sheet":
        if problems := css_problems(css, scoped=False):
            raise ApiError("invalid", f"The CSS is faulty at {problems[0]}")
        return cls(_rules(tinycss2.parse_stylesheet(css)))

    def __str__(self) -> str:
        return "".join(map(str, self.rules))

    @property
    def classes(self) -> set[str]:
        return {
            name
            for _, rule in _each(self.rules)
            if rule.body is not None
            for name in _CLASS.findall(rule.head)
        }

    def relevant_to(self, classes: Collection[str]) -> str:
        """The sheet's text, without the rules that need a class which is not among these."""

        def kept(rules: list[_SheetPart]) -> Iterator[str]:
            for rule in rules:
                if rule.inner is not None:
                    if inner := " ".join(kept(rule.inner)):
                        yield f"{rule.text}{{ {inner} }}"
                elif rule.body is not None and any(
                    set(_CLASS.findall(selector)) <= set(classes) for selector in rule.head.split(",")
                ):
                    yield rule.text

        return "\n".join(kept(self.rules))

    def apply(self, css: str, existing: Literal["merge", "replace", "skip"]) -> None:
        wanted = Sheet.of(css).rules
        if existing == "replace":
            # A replaced selector has exactly what is given, in every context.
            for _, rule in _each(self.rules):
                if rule.body is not None and any(new.head == rule.head for _, new in _each(wanted)):
                    rule.body = ""
                    rule.text = ""
        self._apply(self.rules, wanted, existing)

    def _apply(self, rules: list[_SheetPart], wanted: list[_SheetPart], existing: str) -> None:
        for new in (rule for rule in wanted if rule.head):
            old = next((rule for rule in reversed(rules) if rule.head == new.head), None)
            if old is None:
                # An @import counts only at the top.
                at = 0 if new.head.startswith("@import") else len(rules)
                rules[at:at] = [_SheetPart("", "\n"), new]
                self.counts["cssRulesCreated"] += sum(1 for _, rule in _each([new]) if rule.head)
            elif old.inner is not None:
                self._apply(old.inner, new.inner or [], existing)
            elif existing == "skip":
                self.counts["cssRulesSkipped"] += 1
            else:
                if new.body is None:
                    old.text = new.text
                else:
                    old.rewrite(old.declarations() | new.declarations())
                self.counts["cssRulesUpdated"] += 1

    def delete(self, selectors: list[str]) -> None:
        for siblings, rule in self._matching(selectors):
            siblings.remove(rule)
            self.counts["cssRulesDeleted"] += 1

    def remove_properties(self, selectors: list[str], properties: list[str]) -> None:
        for _, rule in self._matching(selectors):
            before = rule.declarations()
            if removed := before.keys() & set(properties):
                rule.rewrite({name: text for name, text in before.items() if name not in removed})
                self.counts.update(cssPropertiesRemoved=len(removed), cssRulesUpdated=1)

    def _matching(self, selectors: list[str]) -> list[tuple[list[_SheetPart], _SheetPart]]:
        wanted = {" ".join(selector.split()) for selector in selectors}
        found = [
            (siblings, rule) for siblings, rule in _each(self.rules) if rule.head and rule.head in wanted
        ]
        if missing := sorted(wanted - {rule.head for _, rule in found}):
            raise ApiError("not_found", f'The site-wide sheet has no rule for exactly "{missing[0][:200]}".')
        return found
