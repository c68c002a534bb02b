"""A starter's pictures, in the colours of its design."""

import io
from html import escape
from pathlib import Path
from string import Template

from storewright.jsontext import Json

_SHARE_IMAGE = "share.png"


def picture(name: str, design: Json, store_name: str) -> bytes:
    """The file of this name. The drawings name a step of a ramp as `$primary_600`."""
    colours = {token.replace("-", "_"): value for token, value in design["color"].items()}
    if name == _SHARE_IMAGE:
        return _share_image(colours)
    drawing = Template((Path(__file__).parent / "drawings" / name).read_text("utf-8"))
    initial = next((letter for letter in store_name if letter.isalnum()), "")
    return drawing.substitute(colours, initial=escape(initial.upper())).encode()


def _share_image(colours: Json) -> bytes:
    from PIL import Image, ImageDraw

    # Drawn at twice its size, since Pillow does not smooth the edges of shapes.
    image = Image.new("RGB", (2400, 1260), colours["primary_800"])
    pen = ImageDraw.Draw(image)
    for radius, colour in ((900, "primary_600"), (660, "primary_400"), (420, "accent_300")):
        pen.ellipse((1200 - radius, 1260 - radius, 1200 + radius, 1260 + radius), colours[colour])
    content = io.BytesIO()
    image.reduce(2).save(content, "PNG")
    return content.getvalue()
