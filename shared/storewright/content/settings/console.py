"""What the console's pinned menu and its overview may hold."""

import re
from collections.abc import Callable, Iterator, Mapping

from storewright.errors import ApiError
from storewright.frozen import frozen
from storewright.jsontext import Json

PAGES = ("overview", "chat", "site", "content", "files", "forms", "orders", "history", "design", "settings")
DAY_WINDOWS = (1, 7, 30, 90)
MAX_ROWS = 30
_SHOWN = 8


def _text(pattern: str) -> Callable[[object], bool]:
    return lambda value: isinstance(value, str) and bool(re.fullmatch(pattern, value))


_KEYS: dict[str, tuple[Callable[[object], bool], str]] = {
    "label": (_text(r"\S[^\x00-\x1f]{0,59}"), "one line of up to 60 characters"),
    "page": (lambda value: value in PAGES, f"one of {', '.join(PAGES)}"),
    "collection": (_text(r"[A-Za-z][\w-]{0,63}"), "a collection's key"),
    "path": (_text(r"[\w./-]{1,400}"), 'a document\'s path, such as "en/pages/home"'),
    "url": (_text(r"https://[^\s/]\S{0,1000}"), "an https address"),
    "days": (lambda value: type(value) is int and value in DAY_WINDOWS, f"one of {list(DAY_WINDOWS)}"),
}


@frozen
class Setting:
    """A list of rows under `key`. `kinds` gives the keys that each kind needs; any row may have a label."""

    name: str
    key: str
    kinds: Mapping[str, tuple[str, ...]]
    default: tuple[Json, ...] = ()

    def checked(self, rows: list[Json]) -> list[Json]:
        """The rows without their nulls. Raises if any is faulty."""
        if len(rows) > MAX_ROWS:
            raise ApiError("too_large", f"The {self.name} holds at most {MAX_ROWS} {self.key}.")
        rows = [{key: value for key, value in row.items() if value is not None} for row in rows]
        if problems := [problem for index in range(len(rows)) for problem in self._problems(rows, index)]:
            raise ApiError("invalid", f"The {self.name} was not saved: {'; '.join(problems[:_SHOWN])}.")
        return rows

    def _problems(self, rows: list[Json], index: int) -> Iterator[str]:
        row = rows[index]
        where = f"{self.key}.{index}"
        if not isinstance(row.get("kind"), str) or row["kind"] not in self.kinds:
            yield f'"{where}.kind" must be one of {", ".join(self.kinds)}'
            return
        needed = self.kinds[row["kind"]]
        for key in {**dict.fromkeys(needed), **row}:
            if key not in ("kind", "label", *needed):
                yield f'"{where}" has no "{key[:60]}": it takes {", ".join(("kind", *needed))} and label'
            elif key != "kind":
                fits, expected = _KEYS[key]
                if not fits(row.get(key)):
                    yield f'"{where}.{key}" must be {expected}'
        if any(all(other.get(key) == row.get(key) for key in ("kind", *needed)) for other in rows[:index]):
            yield f'"{where}" repeats an earlier one'


MENU = Setting(
    "menu",
    "items",
    {"page": ("page",), "collection": ("collection",), "document": ("path",), "link": ("url", "label")},
)
OVERVIEW = Setting(
    "overview",
    "widgets",
    {
        "findings": (),
        "changes": (),
        "count": ("collection",),
        "latest": ("collection",),
        "forms": ("days",),
        "orders": ("days",),
        "usage": ("days",),
    },
    ({"kind": "findings"}, {"kind": "changes"}, {"kind": "usage", "days": 30}),
)
VOCABULARY: Json = {
    "pages": list(PAGES),
    "itemKinds": {kind: list(keys) for kind, keys in MENU.kinds.items()},
    "widgetKinds": {kind: list(keys) for kind, keys in OVERVIEW.kinds.items()},
    "days": list(DAY_WINDOWS),
}
