"""Signals that style sheets have drifted from the design tokens."""

import re
from collections.abc import Iterator, Sequence

from storewright.content.design.seeds import seed_problems, tokens_from
from storewright.content.design.tokens import DEFAULTS, MODES, resolved_tokens
from storewright.content.documents.paths import LAYOUT_PATH
from storewright.content.review.outline import Finding, named
from storewright.content.review.records import DesignFacts
from storewright.content.review.units import SHARED_PATH, Unit
from storewright.jsontext import Json

# A var() with a fallback is a hook that need not be defined.
_USED = re.compile(r"var\(\s*(--[\w-]+)\s*\)")
_SET = re.compile(r"""(--[\w-]+)\s*["']?\s*[:,]""")
_COLOR = re.compile(r"#[0-9a-fA-F]{3,8}\b|\b(?:rgb|hsl|oklch|oklab)a?\(\s*[\d.][^()]*\)")
_URL = re.compile(r"url\([^)]*\)")
_SITE_WIDE = re.compile(r"(^|,\s*)(:root|html|body)\s*(,|$)")
_GROUPS = tuple(f"--{group}-" for group in DEFAULTS)


def design_signals(design: Json, units: Sequence[Unit]) -> Iterator[Finding]:
    yield from _drift_from_seeds(design)
    tokens = resolved_tokens(design, "light").keys()
    defined = {name for unit in units for rule in unit.rules for name, _ in rule.declarations}
    defined |= {name for unit in units for name in _SET.findall(unit.markup + unit.js)}
    for unit in units:
        declarations = [declaration for rule in unit.rules for declaration in rule.declarations]
        used = {name for text in (unit.markup, *(v for _, v in declarations)) for name in _USED.findall(text)}
        site_wide = {
            name
            for rule in (unit.rules if unit.path in (LAYOUT_PATH, SHARED_PATH) else ())
            if _SITE_WIDE.search(rule.selector)
            for name, _ in rule.declarations
            if name.startswith(_GROUPS)
        }
        colors = {
            color
            for name, value in declarations
            if name not in site_wide and not name.endswith(("shadow", "mask", "mask-image"))
            for color in _COLOR.findall(_URL.sub("", value))
        }
        for check, names, label in (
            ("unknownToken", used - tokens - defined, "It uses {}, which nothing defines."),
            (
                "unregisteredToken",
                site_wide - tokens,
                "It defines {} for the whole site, outside setup/design.",
            ),
            ("overriddenToken", site_wide & tokens, "It redefines {}, so the value in setup/design is lost."),
            ("ownColors", colors, "It has the colours {}, which follow neither the tokens nor dark mode."),
        ):
            if names:
                yield Finding(f"design.{check}", unit.path, label.format(named(sorted(names))), "css")


def _drift_from_seeds(design: Json) -> Iterator[Finding]:
    seeds = design.get("seeds") or {}
    if any(seed_problems(seeds)):
        return
    seeded = tokens_from(seeds)
    names = {f"--{group}-{name}" for group in DEFAULTS for name in seeded.get(group, ())}
    drifted = set()
    for mode in MODES:
        sheet = resolved_tokens(design, mode)
        expected = resolved_tokens(seeded, mode)
        drifted |= {name for name in names if sheet.get(name) != expected.get(name)}
    if "scheme" in seeded and seeded["scheme"] != (design.get("scheme") or "auto"):
        drifted.add("scheme")
    if drifted:
        label = f"The sheet no longer has what the design's seeds give for {named(sorted(drifted))}."
        yield Finding("design.seedDrift", "setup/design", label, "seeds")


def design_facts(design: Json, units: Sequence[Unit]) -> DesignFacts:
    return {
        "scheme": design.get("scheme") or "auto",
        "ownTokens": len(resolved_tokens(design, "light")) - len(resolved_tokens({}, "light")),
        "sharedRules": sum(len(unit.rules) for unit in units if unit.path in (LAYOUT_PATH, SHARED_PATH)),
    }
