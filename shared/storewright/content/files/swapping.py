"""Puts one file in the place of another, in any values."""

import re
from typing import Any
from urllib.parse import unquote

from storewright.content.documents.spelling import composed
from storewright.content.files.records import ImageValue

_IMG = re.compile(r"<img\b[^<>]*>")
_SIZE = re.compile(r"""(?<=\s)(width|height)=["']?(\d{1,6})["']?(?=[\s/>])""")


def addresses_in(image: ImageValue) -> dict[str, str]:
    """The file's own address as "src", and each variant's by its key."""
    return {
        key: value
        for key, value in image.items()
        if key not in ("srcset", "alt") and isinstance(value, str) and value.startswith("/files/")
    }


class FileSwap:
    """`old` and `new` are image values, or for any other file just `src`."""

    def __init__(self, old: ImageValue, new: ImageValue) -> None:
        self._old = old
        self._new = new
        self._targets: dict[str, str] = {}
        for key, address in addresses_in(old).items():
            for spelling in (address, unquote(address)):
                self._targets.setdefault(spelling, str(new.get(key, new["src"])))
        known = "|".join(map(re.escape, sorted(self._targets, key=len, reverse=True)))
        # Another site's address, and a longer name, are other files.
        self._address = re.compile(rf"""(?<![\w.:/%-])(?:{known})(?=$|[\s"'<>?#),&])""")

    def applied(self, value: Any) -> Any:
        if isinstance(value, str):
            return self._address.sub(lambda found: self._targets[found[0]], _IMG.sub(self._resized, value))
        if isinstance(value, list):
            return [self.applied(item) for item in value]
        if not isinstance(value, dict):
            return value
        src = value.get("src")
        if isinstance(src, str) and composed(unquote(src)) == unquote(str(self._old["src"])):
            return self._image(value)
        return {key: self.applied(member) for key, member in value.items()}

    def _image(self, value: dict[str, Any]) -> dict[str, Any]:
        """The description stays, and so does each variant's key, which a template may ask for."""
        kept = {key: each for key, each in value.items() if key not in ("src", "width", "height", "srcset")}
        return {**self.applied(kept), **{key: each for key, each in self._new.items() if key != "alt"}}

    def _resized(self, tag: re.Match[str]) -> str:
        """A picture in a text keeps its width, and takes the new one's proportions."""
        sizes = dict(_SIZE.findall(tag[0]))
        if len(sizes) < 2 or not self._new.get("width") or not self._address.search(tag[0]):
            return tag[0]
        height = round(int(sizes["width"]) * int(self._new["height"]) / int(self._new["width"]))
        return _SIZE.sub(lambda size: f'height="{height}"' if size[1] == "height" else size[0], tag[0])
