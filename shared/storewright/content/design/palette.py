"""Expands a few seeds into a whole token sheet, in which every text is readable on its background."""

from collections.abc import Sequence
from typing import NamedTuple

from coloraide import Color

from storewright.frozen import frozen

AA = 4.5
RAMP = {
    50: 0.975,
    100: 0.94,
    200: 0.88,
    300: 0.8,
    400: 0.71,
    500: 0.62,
    600: 0.53,
    700: 0.44,
    800: 0.35,
    900: 0.26,
}


class _Grey(NamedTuple):
    """A lightness for each mode, and a share of the neutral's chroma."""

    light: float
    dark: float
    share: float

    def lightness(self, is_dark: bool) -> float:
        return self.dark if is_dark else self.light


_NEUTRALS = {
    "bg": _Grey(0.99, 0.19, 0.3),
    "surface": _Grey(0.96, 0.24, 0.6),
    "border": _Grey(0.89, 0.34, 0.8),
}
_INKS = {"text": _Grey(0.23, 0.95, 1.0), "muted": _Grey(0.48, 0.75, 1.2)}
_SIGNALS = {"success": 150, "warning": 75, "danger": 27}
_TEXT_STEPS = {"xs": -2, "sm": -1, "md": 0, "lg": 1, "xl": 2, "2xl": 3, "3xl": 4, "4xl": 5}
_SPACE_STEPS = {"2xs": 0.25, "xs": 0.5, "sm": 0.75, "md": 1, "lg": 1.5, "xl": 2.5, "2xl": 4, "3xl": 6}
DENSITIES = {"compact": 0.8, "regular": 1.0, "airy": 1.25}
# The screen widths, in pixels, between which fluid sizes grow.
NARROW = 375
WIDE = 1440


@frozen
class _Tone:
    lightness: float
    chroma: float
    hue: float

    @classmethod
    def of(cls, css: str) -> "_Tone":
        lightness, chroma, hue = Color(css).convert("oklch").coords(nans=False)
        return cls(min(1, max(0, lightness)), min(0.4, chroma), hue)

    def at(self, lightness: float, share: float = 1) -> str:
        colour = Color("oklch", [min(1, max(0, lightness)), self.chroma * share, self.hue])
        return colour.convert("srgb").fit(method="oklch-chroma").to_string(hex=True)

    def readable(self, lightness: float, grounds: Sequence[str], step: float, share: float = 1) -> str:
        """The nearest to this lightness that can be read on every ground. It is judged as it is written."""
        while min(Color(self.at(lightness, share)).contrast(ground) for ground in grounds) < AA:
            lightness += step
            if not 0 < lightness < 1:
                return "#000000" if step < 0 else "#ffffff"
        return self.at(lightness, share)


def as_hex(css: str) -> str | None:
    """The colour in hex; None for what is no colour, or is too transparent to be one of a brand's."""
    try:
        colour = Color(css.strip())
        return colour.convert("srgb").to_string(hex=True, alpha=False) if colour.alpha() > 0.5 else None
    except (ValueError, OverflowError):
        return None


def is_grey(css: str) -> bool:
    return _Tone.of(css).chroma < 0.04


def _colours_of_mode(brand: dict[str, _Tone], grey: _Tone, *, is_dark: bool) -> dict[str, str]:
    # The step in lightness that leads away from the background.
    away = 0.01 if is_dark else -0.01
    colours = {name: grey.at(each.lightness(is_dark), each.share) for name, each in _NEUTRALS.items()}
    grounds = (colours["bg"], colours["surface"])
    for name, ink in _INKS.items():
        colours[name] = grey.readable(ink.lightness(is_dark), grounds, away, ink.share)
    signals = {name: _Tone(0.5, 0.14, hue) for name, hue in _SIGNALS.items()}
    for name, tone in (brand | signals).items():
        lightness = max(tone.lightness, 0.74) if is_dark else tone.lightness
        colours[name] = tone.readable(lightness, grounds, away)
    for name, tone in brand.items():
        colours[f"on-{name}"] = tone.readable(0.2 if is_dark else 0.99, [colours[name]], -away, 0.15)
    return colours


def colour_tokens(primary: str, accent: str | None, neutral: str | None) -> dict[str, str | dict[str, str]]:
    main = _Tone.of(primary)
    second = _Tone.of(accent) if accent else _Tone(0.55, min(main.chroma, 0.11), (main.hue + 150) % 360)
    tint = _Tone.of(neutral or primary)
    grey = _Tone(0.5, min(tint.chroma, 0.04 if neutral else 0.015), tint.hue)
    brand = {"primary": main, "accent": second}
    light = _colours_of_mode(brand, grey, is_dark=False)
    dark = _colours_of_mode(brand, grey, is_dark=True)
    tokens: dict[str, str | dict[str, str]] = {
        name: {"light": light[name], "dark": dark[name]} for name in light
    }
    for name, tone in (brand | {"neutral": grey}).items():
        # The ends of a ramp are paler, or its lightest steps would glare.
        tokens |= {f"{name}-{step}": tone.at(at, 1 - (2 * abs(at - 0.58)) ** 2) for step, at in RAMP.items()}
    return tokens


def fluid(narrow: float, wide: float) -> str:
    """A CSS size that grows between these two, given in pixels at the two screen widths."""
    if abs(wide - narrow) < 0.5:
        return f"{wide / 16:.4g}rem"
    slope = (wide - narrow) / (WIDE - NARROW)
    low, high = sorted((narrow / 16, wide / 16))
    return (
        f"clamp({low:.4g}rem, {(narrow - slope * NARROW) / 16:.4g}rem + {slope * 100:.4g}vw, {high:.4g}rem)"
    )


def text_tokens(base: float, ratio: float) -> dict[str, str]:
    """The scale of text sizes. A phone gets a flatter one, and small print stays legible on any screen."""
    flatter = 1 + (ratio - 1) * 0.6
    tokens = {}
    for name, step in _TEXT_STEPS.items():
        if step >= 0:
            tokens[name] = fluid(base * flatter**step, base * 1.0625 * ratio**step)
        else:
            size = base * 1.125**step
            tokens[name] = fluid(size, size)
    return tokens


def space_tokens(density: str) -> dict[str, str]:
    unit = 16 * DENSITIES[density]
    return {name: fluid(unit * min(size, size**0.72), unit * size) for name, size in _SPACE_STEPS.items()}


def radius_tokens(radius: float) -> dict[str, str]:
    sizes = {name: f"{radius * share / 16:.4g}rem" for name, share in (("sm", 0.5), ("md", 1), ("lg", 2))}
    return sizes | {"button": "var(--radius-md)"}
