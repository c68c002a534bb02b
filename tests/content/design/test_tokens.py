import re

import pytest

from storewright.content.design.tokens import (
    MODES,
    TOKEN_VAR_DOC,
    design_problems,
    resolved_tokens,
    token_sheet,
)
from storewright.core.sample.contents import sample_documents


def test_the_vocabulary_is_exactly_what_the_sheet_defines():
    assert set(re.findall(r"--[\w-]+", TOKEN_VAR_DOC)) == set(re.findall(r"(--[\w-]+):", token_sheet({})))


def test_values_override_defaults_mode_by_mode():
    design = {
        "color": {
            "primary": {"light": "red"},
            "bg": "oklch(0.9 0.1 80)",
            "own": {"dark": "blue"},
            "text": None,
        },
        "leading": {"tight": 1.2},
        "font": {"body": '"Söhne", serif'},
    }
    assert design_problems(design) == []
    light, dark = (resolved_tokens(design, mode) for mode in MODES)
    assert (light["--color-primary"], dark["--color-primary"]) == (
        "red",
        resolved_tokens({}, "dark")["--color-primary"],
    )
    assert light["--color-bg"] == dark["--color-bg"] == "oklch(0.9 0.1 80)"
    assert light["--color-own"] == dark["--color-own"] == "blue"
    assert light["--color-text"] == resolved_tokens({}, "light")["--color-text"]
    assert light["--leading-tight"] == "1.2"


def test_a_fixed_scheme_has_one_mode():
    sheet = token_sheet({"scheme": "dark", "color": {"bg": {"light": "white", "dark": "black"}}})
    assert "--color-bg:black" in sheet
    assert "@media" not in sheet


@pytest.mark.parametrize(
    ("design", "problem"),
    [
        ({"colors": {}}, "not a token group"),
        ({"scheme": "night"}, "auto, light, dark"),
        ({"color": ["red"]}, "must map names"),
        ({"color": {"a:b}": "red"}}, "lower case"),
        ({"color": {"bg": {"day": "red"}}}, '"light"'),
        ({"color": {"bg": "dark blue"}}, "not a colour"),
        ({"color": {"bg": "color()"}}, "not a colour"),
        ({"radius": {"md": 8}}, "with its unit"),
        ({"font": {"body": "a" * 301}}, "longer than"),
        *(
            ({"font": {"body": {"light": value}}}, "one CSS value")
            for value in (
                "a;b:c",
                "a}",
                "</style>",
                '"a',
                "calc(1",
                "a/*",
                "URL(//x)",
                "\\75rl(x)",
                "a\nb",
                "",
            )
        ),
    ],
)
def test_bad_values_are_refused_and_never_reach_the_sheet(design, problem):
    [found] = design_problems(design)
    assert problem in found
    assert token_sheet(design) == token_sheet({})


def luminance(color):
    channels = [int(color[start : start + 2], 16) / 255 for start in (1, 3, 5)]
    red, green, blue = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("design", [{}, sample_documents()["setup/design"]], ids=["defaults", "sample"])
def test_text_meets_wcag_aa(design, mode):
    tokens = resolved_tokens(design, mode)
    inks = ("text", "muted", "primary", "accent", "success", "warning", "danger")
    pairs = [(ink, ground) for ink in inks for ground in ("bg", "surface")]
    for pair in (*pairs, ("on-primary", "primary"), ("on-accent", "accent")):
        darker, lighter = sorted(luminance(tokens[f"--color-{name}"]) for name in pair)
        assert (lighter + 0.05) / (darker + 0.05) >= 4.5, pair
