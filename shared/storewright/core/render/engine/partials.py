"""Pieces of a page whose templates ship with the site, in `core/render/partials`."""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

from storewright.jsontext import Json


class Partial(NamedTuple):
    """A helper's answer that is rendered in its place."""

    name: str
    context: Json


@cache
def source_of(name: str) -> Json:
    folder = files("storewright.core.render") / "partials"
    return {kind: (folder / f"{name}.{kind}").read_text("utf-8") for kind in ("html", "css")}
