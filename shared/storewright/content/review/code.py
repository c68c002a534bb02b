"""Signals that CSS or JavaScript is not where it is used."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from storewright.content.documents.paths import LAYOUT_PATH
from storewright.content.review.outline import Finding, named
from storewright.content.review.sheets import Rule
from storewright.content.review.units import SHARED_PATH, Unit

# The renderer's own classes, which no template spells.
_BUILT_IN = "sw-"
_MIN_DECLARATIONS = 3
_MIN_SCRIPT = 80


def code_signals(units: Sequence[Unit], content_classes: set[str]) -> Iterator[Finding]:
    """Finds misplaced CSS and scripts. `content_classes` are the classes that rich text uses."""
    shared = [unit for unit in units if unit.path in (LAYOUT_PATH, SHARED_PATH)]
    own = [unit for unit in units if unit.path not in (LAYOUT_PATH, SHARED_PATH)]

    @cache
    def setters(name: str) -> frozenset[str]:
        anywhere = name in content_classes or name.startswith(_BUILT_IN)
        return frozenset(unit.path for unit in units if anywhere or unit.sets(name))

    for unit in shared:
        users = {
            rule.selector: _users([[setters(n) for n in need] for need in rule.needs]) for rule in unit.rules
        }
        yield from _shared_code(unit, "css", users)
        callers = {
            name: {u.path for u in units if u is not unit and _mentions(u, name)} for name in unit.globals
        }
        # A name that its own script goes on to use is at home.
        yield from _shared_code(unit, "js", {n: u for n, u in callers.items() if _mentions(unit, n) == 1})
    styled: defaultdict[str, set[str]] = defaultdict(set)
    for unit in units:
        for name in _named_by(unit):
            styled[name].add(unit.path)
    for unit in own:
        foreign = {name: setters(name) for name in _named_by(unit) | unit.queried if not unit.sets(name)}
        foreign = {f".{name}": paths for name, paths in foreign.items() if unit.path not in paths}
        label = (
            "It names {}, which only other markup has. Scoped CSS cannot reach that, and scripts should not."
        )
        yield from _between("code.reachesIn", unit, foreign, label)
        borrowed = {
            f".{name}": frozenset(styled[name])
            for name in unit.classes
            if styled[name].isdisjoint((unit.path, LAYOUT_PATH, SHARED_PATH))
            and all(path in setters(name) for path in styled[name])
        }
        borrowed |= {
            f"window.{name}": frozenset({other.path})
            for other in own
            for name in other.globals - unit.globals
            if _mentions(unit, name) and not any(name in each.globals for each in shared)
        }
        label = (
            f"It uses {{}}, which only another's own code defines. Copy that, or move it to {SHARED_PATH}."
        )
        yield from _between("code.reliesOn", unit, borrowed, label)
    yield from _duplicates([*shared, *own])


def _named_by(unit: Unit) -> set[str]:
    return {name for rule in unit.rules for name in rule.classes}


def _mentions(unit: Unit, name: str) -> int:
    return len(re.findall(rf"(?<![\w$]){re.escape(name)}(?![\w$])", unit.js))


def _users(selectors: list[list[frozenset[str]]]) -> set[str] | None:
    """The units that a rule can apply to, by each selector's rarest class; None if that is any."""
    if not all(selectors):
        return None
    return {path for setters in selectors for path in min(setters, key=len)}


def _shared_code(unit: Unit, kind: str, users: Mapping[str, set[str] | None]) -> Iterator[Finding]:
    key = "html" if (unit.path, kind) == (LAYOUT_PATH, "js") else kind
    if unused := [name for name, paths in users.items() if paths is not None and not paths]:
        yield Finding("code.unmatched", unit.path, f"Nothing uses {named(unused)}.", key)
    by_user = defaultdict(list)
    for name, paths in users.items():
        if paths and len(paths) == 1 and not paths & {unit.path, SHARED_PATH}:
            by_user[min(paths)].append(name)
    for user, names in by_user.items():
        label = f"Only {user} uses {named(names)}, which could move there."
        yield Finding("code.singleUse", unit.path, label, key, [user])


def _between(check: str, unit: Unit, others: dict[str, frozenset[str]], label: str) -> Iterator[Finding]:
    if names := sorted(name for name, paths in others.items() if paths and SHARED_PATH not in paths):
        evidence = sorted({path for name in names for path in others[name]})
        yield Finding(check, unit.path, label.format(named(names)), evidence=evidence)


def _duplicates(units: Sequence[Unit]) -> Iterator[Finding]:
    first: dict[Rule | str, str] = {}
    for unit in units:
        repeated = defaultdict(list)
        for rule in unit.rules:
            if len(rule.declarations) >= _MIN_DECLARATIONS:
                same = rule._replace(declarations=tuple(sorted(rule.declarations)))
                repeated[first.setdefault(same, unit.path), "css"].append(rule.selector)
        if len(script := "".join(unit.js.split())) >= _MIN_SCRIPT:
            repeated[first.setdefault(script, unit.path), "js"].append("the whole script")
        for (holder, key), names in repeated.items():
            if holder != unit.path:
                yield Finding(
                    "code.duplicated", unit.path, f"{holder} has {named(names)} too.", key, [holder]
                )
