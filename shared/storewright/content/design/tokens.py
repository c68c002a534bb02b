"""Design tokens: their vocabulary, their defaults, and the sheet made from `setup/design`."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import tinycss2
from tinycss2.color4 import parse_color

from storewright.content.design.css import css_problems
from storewright.content.design.seeds import seed_problems
from storewright.jsontext import Json, is_number

MODES = ("light", "dark")
SCHEMES = ("auto", *MODES)
MAX_VALUE_LENGTH = 300

# Name: light, dark, use.
_COLORS = {
    "bg": ("#ffffff", "#131417", "the page"),
    "surface": ("#f4f5f7", "#1e2025", "cards and bands"),
    "text": ("#1b1d22", "#eceef2", "text on bg or surface"),
    "muted": ("#575d6a", "#a6acb9", "secondary text"),
    "border": ("#dcdfe5", "#363a43", "lines"),
    "primary": ("#2450c8", "#93b1ff", "links and buttons"),
    "on-primary": ("#ffffff", "#0e1730", "text on primary"),
    "accent": ("#0b6b62", "#6fd3c6", "badges and highlights"),
    "on-accent": ("#ffffff", "#06211e", "text on accent"),
    "success": ("#1c6f3a", "#7bd497", "good news"),
    "warning": ("#855400", "#f0be62", "cautions"),
    "danger": ("#b3261e", "#ff9d94", "errors"),
}
_SANS = 'system-ui, -apple-system, "Segoe UI", Roboto, sans-serif'
DEFAULTS: dict[str, Json] = {
    "color": {name: {"light": light, "dark": dark} for name, (light, dark, _) in _COLORS.items()},
    "font": {
        "body": _SANS,
        "heading": "var(--font-body)",
        "mono": "ui-monospace, Menlo, Consolas, monospace",
    },
    "text": {
        "xs": "0.78rem",
        "sm": "0.9rem",
        "md": "clamp(1rem, 0.98rem + 0.1vw, 1.0625rem)",
        "lg": "clamp(1.125rem, 1.07rem + 0.25vw, 1.3rem)",
        "xl": "clamp(1.3rem, 1.22rem + 0.35vw, 1.55rem)",
        "2xl": "clamp(1.65rem, 1.42rem + 1vw, 2.3rem)",
        "3xl": "clamp(2.1rem, 1.7rem + 1.75vw, 3.25rem)",
        "4xl": "clamp(2.5rem, 1.85rem + 2.8vw, 4.4rem)",
    },
    "leading": {"tight": "1.12", "normal": "1.6"},
    "space": {
        "2xs": "0.25rem",
        "xs": "0.5rem",
        "sm": "0.75rem",
        "md": "1rem",
        "lg": "clamp(1.25rem, 1.15rem + 0.4vw, 1.5rem)",
        "xl": "clamp(1.75rem, 1.5rem + 1.1vw, 2.5rem)",
        "2xl": "clamp(2.5rem, 2rem + 2.2vw, 4rem)",
        "3xl": "clamp(3.5rem, 2.6rem + 3.8vw, 6rem)",
    },
    "radius": {"sm": "0.25rem", "md": "0.5rem", "lg": "1rem", "full": "999px", "button": "var(--radius-md)"},
    "shadow": {
        "sm": {"light": "0 1px 2px rgb(0 0 0 / 0.08)", "dark": "0 1px 2px rgb(0 0 0 / 0.5)"},
        "md": {"light": "0 4px 14px rgb(0 0 0 / 0.1)", "dark": "0 4px 14px rgb(0 0 0 / 0.5)"},
        "lg": {"light": "0 16px 40px rgb(0 0 0 / 0.14)", "dark": "0 16px 40px rgb(0 0 0 / 0.6)"},
    },
    "width": {"prose": "42rem", "page": "76rem"},
}

TOKEN_VAR_DOC = "\n".join(
    [
        "- " + ", ".join(f"`--color-{name}` ({use})" for name, (_, _, use) in _COLORS.items()),
        *(
            "- " + ", ".join(f"`--{group}-{name}`" for name in tokens)
            for group, tokens in DEFAULTS.items()
            if group != "color"
        ),
    ]
)

# The corners that a person has approved also reach the buttons that a style sheet draws as pills.
_BUTTON_CORNERS = "\n:where(.button,.btn,form button){--radius-full:var(--radius-button)}"

_NAME = re.compile(r"[a-z0-9]+(-[a-z0-9]+)*")
_FORBIDDEN = re.compile(r"[;{}<>!\\@\x00-\x1f]|/\*|(url|src|image-set)\(", re.IGNORECASE)
_COMPUTED_COLORS = frozenset({"var", "color-mix", "light-dark"})


def design_problems(values: Json) -> list[str]:
    """Why these values cannot be stored as `setup/design`. A null stands for the default."""
    return list(_problems(values))


def _problems(values: Json) -> Iterator[str]:
    for group, tokens in values.items():
        if tokens is None:
            continue
        if group == "scheme":
            if tokens not in SCHEMES:
                yield f'"scheme" must be one of {", ".join(SCHEMES)}.'
        elif group == "seeds":
            yield from seed_problems(tokens)
        elif group not in DEFAULTS:
            yield f'"{group}" is not a token group. Use {", ".join(DEFAULTS)} or scheme.'
        elif not isinstance(tokens, dict):
            yield f'"{group}" must map names to values, as in {{"{next(iter(DEFAULTS[group]))}": "…"}}.'
        else:
            for name, value in tokens.items():
                if problem := _token_problem(group, name, value):
                    yield f'"{group}.{name}" {problem}.'


def _token_problem(group: str, name: str, value: object) -> str | None:
    if not _NAME.fullmatch(name):
        return 'must be named in lower case, with hyphens between words, as in "on-primary"'
    if isinstance(value, dict) and not value.keys() <= set(MODES):
        return 'must be one CSS value, or {"light": …, "dark": …}'
    for one in value.values() if isinstance(value, dict) else [value]:
        if one is None:
            continue
        if not isinstance(one, str) and not (is_number(one) and (group == "leading" or one == 0)):
            return 'must be a CSS value as text, with its unit, as in "1.5rem"'
        if len(str(one)) > MAX_VALUE_LENGTH:
            return f"is longer than {MAX_VALUE_LENGTH} characters"
        if problem := _value_problem(str(one), group == "color"):
            return problem
    return None


@lru_cache(maxsize=2048)
def _value_problem(value: str, is_color: bool) -> str | None:
    if not value.strip() or _FORBIDDEN.search(value) or css_problems(value, scoped=True):
        return "must be one CSS value, with quotes and brackets closed, and no url() or ; { } < > ! @ \\"
    if is_color and not _is_color(tinycss2.parse_one_component_value(value)):
        return 'is not a colour. Write it like "#1a6b54" or "oklch(0.55 0.12 160)"'
    return None


def _is_color(token: Any) -> bool:
    if token.type == "function" and (
        token.lower_name in _COMPUTED_COLORS or "var(" in tinycss2.serialize(token.arguments)
    ):
        return True
    try:
        return parse_color(token) is not None
    except (ValueError, IndexError, AttributeError):  # tinycss2 trips over an empty color().
        return False


def resolved_tokens(design: Json, mode: str) -> dict[str, str]:
    """Every CSS variable's value in one mode. What is absent or invalid takes its default."""
    variables = {}
    for group, defaults in DEFAULTS.items():
        given = design.get(group)
        given = given if isinstance(given, dict) else {}
        own = {name: value for name, value in given.items() if not _token_problem(group, name, value)}
        for name in {**defaults, **own}:
            # A token of the store's own that has one mode only uses it for both.
            for source, wanted in ((own, mode), (defaults, mode), (own, "light"), (own, "dark")):
                if (value := _in_mode(source.get(name), wanted)) is not None:
                    variables[f"--{group}-{name}"] = str(value)
                    break
    return variables


def _in_mode(value: object, mode: str) -> object:
    return value.get(mode) if isinstance(value, dict) else value


def token_sheet(design: Json) -> str:
    seeds = design.get("seeds")
    has_chosen_corners = isinstance(seeds, dict) and "radius" in seeds
    return _variables(design) + (_BUTTON_CORNERS if has_chosen_corners else "")


def _variables(design: Json) -> str:
    """The `:root` variables. Unless `scheme` fixes one mode, they follow the visitor's setting."""
    if (scheme := design.get("scheme")) in MODES:
        return _root({"color-scheme": str(scheme), **resolved_tokens(design, str(scheme))})
    light = resolved_tokens(design, "light")
    dark = resolved_tokens(design, "dark")
    changed = {name: value for name, value in dark.items() if value != light[name]}
    return (
        _root({"color-scheme": "light dark", **light})
        + f"\n@media (prefers-color-scheme:dark){{{_root(changed)}}}"
    )


def _root(declarations: dict[str, str]) -> str:
    return ":root{" + ";".join(f"{name}:{value}" for name, value in declarations.items()) + "}"
