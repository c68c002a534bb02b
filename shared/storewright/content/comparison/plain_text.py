"""A difference as one text, for a terminal or a model."""

from storewright.content.comparison.records import Difference, Piece

_BRACKETS = {"same": "{}", "removed": "[-{}-]", "added": "[+{}+]"}
_SIGNS = {"same": "  ", "removed": "- ", "added": "+ "}


def in_plain_text(difference: Difference) -> str:
    """Such as "Price: €24.00 → €26.40", or "Heading: Made [-slowly-][+by hand+]"."""
    label = " › ".join(difference["labels"])
    if difference["kind"] == "code":
        lines = [
            _SIGNS[piece["change"]] + line
            for piece in difference["pieces"]
            for line in piece["text"].removesuffix("\n").split("\n")
        ]
        return "\n".join([f"{label}, line {difference['line']}:", *lines])
    return f"{label}: {_content(difference)}" if label else _content(difference)


def _content(difference: Difference) -> str:
    if "pieces" in difference:
        before = "… " if "foldedBefore" in difference else ""
        after = " …" if "foldedAfter" in difference else ""
        return before + "".join(map(_piece, difference["pieces"])).strip("\n") + after
    old = difference.get("before")
    new = difference.get("after")
    if old and new:
        return f"{old['text']} → {new['text']}"
    return f"added {new['text']}" if new else f"removed {difference['before']['text']}"


def _piece(piece: Piece) -> str:
    return _BRACKETS[piece["change"]].format(f"({piece['text']})" if "isNote" in piece else piece["text"])
