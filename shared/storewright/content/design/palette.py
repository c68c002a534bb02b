"""Expands a few seeds into a whole token sheet, in which every text is readable on its background."""

from collections.abc import Sequence
from dataclasses import dataclass

from coloraide import Color

from storewright.jsontext import Json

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
# Each a lightness in light and in dark, and a share of the neutral's chroma.
_NEUTRALS = {"bg": (0.99, 0.19, 0.3), "surface": (0.96, 0.24, 0.6), "border": (0.89, 0.34, 0.8)}
_INKS = {"text": (0.23, 0.95, 1.0), "muted": (0.48, 0.75, 1.2)}
_SIGNALS = {"success": 150, "warning": 75, "danger": 27}
_TEXT_STEPS = {"xs": -2, "sm": -1, "md": 0, "lg": 1, "xl": 2, "2xl": 3, "3xl": 4, "4xl": 5}
_SPACE_STEPS = {"2xs": 0.25, "xs": 0.5, "sm": 0.75, "md": 1, "lg": 1.5, "xl": 2.5, "2xl": 4, "3xl": 6}
DENSITIES = {"compact": 0.8, "regular": 1.0, "airy": 1.25}
# The screen widths, in pixels, between which fluid sizes grow.
NARROW, WIDE = 375, 1440


@dataclass(frozen=True)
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
    """None for what is no colour, or is too transparent to be one of a brand's."""
    try:
        colour = Color(css.strip())
        return colour.convert("srgb").to_string(hex=True, alpha=False) if colour.alpha() > 0.5 else None
    except (ValueError, OverflowError):
        return None


def is_grey(css: str) -> bool:
    return _Tone.of(css).chroma < 0.04


def colour_tokens(primary: str, accent: str | None, neutral: str | None) -> Json:
    main = _Tone.of(primary)
    second = _Tone.of(accent) if accent else _Tone(0.55, min(main.chroma, 0.11), (main.hue + 150) % 360)
    tint = _Tone.of(neutral or primary)
    grey = _Tone(0.5, min(tint.chroma, 0.04 if neutral else 0.015), tint.hue)
    brand = {"primary": main, "accent": second}
    tokens: Json = {}
    for index, (mode, away) in enumerate((("light", -0.01), ("dark", 0.01))):
        own = {name: grey.at(spec[index], spec[2]) for name, spec in _NEUTRALS.items()}
        grounds = (own["bg"], own["surface"])
        own |= {name: grey.readable(spec[index], grounds, away, spec[2]) for name, spec in _INKS.items()}
        for name, tone in (brand | {name: _Tone(0.5, 0.14, hue) for name, hue in _SIGNALS.items()}).items():
            own[name] = tone.readable(max(tone.lightness, 0.74) if index else tone.lightness, grounds, away)
        for name, tone in brand.items():
            own[f"on-{name}"] = tone.readable(0.2 if index else 0.99, [own[name]], -away, 0.15)
        for name, value in own.items():
            tokens.setdefault(name, {})[mode] = value
    for name, tone in (brand | {"neutral": grey}).items():
        # The ends of a ramp are paler, or its lightest steps would glare.
        tokens |= {f"{name}-{step}": tone.at(at, 1 - (2 * abs(at - 0.58)) ** 2) for step, at in RAMP.items()}
    return tokens


def fluid(narrow: float, wide: float) -> str:
    """From sizes in pixels at the two screen widths."""
    if abs(wide - narrow) < 0.5:
        return f"{wide / 16:.4g}rem"
    slope = (wide - narrow) / (WIDE - NARROW)
    low, high = sorted((narrow / 16, wide / 16))
    return (
        f"clamp({low:.4g}rem, {(narrow - slope * NARROW) / 16:.4g}rem + {slope * 100:.4g}vw, {high:.4g}rem)"
    )


def text_tokens(base: float, ratio: float) -> Json:
    """A phone gets a flatter scale, and small print stays legible on any."""
    flatter = 1 + (ratio - 1) * 0.6
    return {
        name: fluid(base * flatter**step, base * 1.0625 * ratio**step)
        if step >= 0
        else fluid(*[base * 1.125**step] * 2)
        for name, step in _TEXT_STEPS.items()
    }


def space_tokens(density: str) -> Json:
    unit = 16 * DENSITIES[density]
    return {name: fluid(unit * min(size, size**0.72), unit * size) for name, size in _SPACE_STEPS.items()}


def radius_tokens(radius: float) -> Json:
    return {name: f"{radius * share / 16:.4g}rem" for name, share in (("sm", 0.5), ("md", 1), ("lg", 2))}
