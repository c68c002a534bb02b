"""A workbook's numbers and dates as their cells' formats show them, in English."""

import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

_TOKEN = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]|general|am/pm|y+|m+|d+|h+|s+|e[-+]0+|.', re.IGNORECASE)
_PLACES = ("0", "#", "?")
# Each reader's spreadsheet shows these in the style of their own country.
_LOCAL_DATES = ("mm-dd-yy", "m/d/yy h:mm", "general")
_EXACT = Context(prec=400, rounding=ROUND_HALF_UP)


@lru_cache(maxsize=256)
def _sections(pattern: str) -> list[list[str]]:
    """The tokens for positive numbers, and perhaps for negative ones and for zero."""
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(pattern):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return sections


def _literal(token: str) -> str:
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    if token[0] in "[_*":
        return ""
    return token.strip('"') if token[0] == '"' else token.removeprefix("\\")


def shown_number(value: float, pattern: str) -> str:
    plain = f"{value:.15g}" if isinstance(value, float) else str(value)
    sections = _sections(pattern)
    chosen = 1 if value < 0 and len(sections) > 1 else 2 if value == 0 and len(sections) > 2 else 0
    tokens = sections[chosen]
    sign = "-" if value < 0 and chosen == 0 else ""
    if "@" in tokens or re.search(r"\?/|\[[<>=]|[eE][-+]0", pattern):
        # A fraction, a condition or an exponent: the number itself says at least as much.
        return plain
    if not any(token in _PLACES for token in tokens):
        parts = (plain.lstrip("-") if token.lower() == "general" else _literal(token) for token in tokens)
        return (sign + "".join(parts)).strip() or plain
    point = tokens.index(".") if "." in tokens else len(tokens)
    places = [at for at, token in enumerate(tokens) if token in _PLACES]
    # A comma after the last place counts in thousands.
    scale = 2 * tokens.count("%") - 3 * tokens[places[-1] :].count(",")
    step = Decimal(1).scaleb(-sum(at > point for at in places))
    amount = _EXACT.quantize(abs(Decimal(plain)).scaleb(scale), step)
    whole, _, decimals = f"{amount:f}".partition(".")
    is_grouped = "," in tokens[places[0] : places[-1]]
    text = _whole_part(tokens[:point], whole.lstrip("0"), is_grouped) + _decimal_part(
        tokens[point:], decimals
    )
    return ((sign if amount else "") + text).strip()


def _whole_part(tokens: list[str], digits: str, is_grouped: bool) -> str:
    """Fills the places from the right. The first takes all the digits that are left."""
    digits = digits.zfill(tokens.count("0"))
    left = list(re.sub(r"(?<=\d)(?=(\d{3})+$)", ",", digits) if is_grouped else digits)
    first = next((at for at, token in enumerate(tokens) if token in _PLACES), None)
    parts = [] if first is not None else ["".join(left)]
    for at, token in reversed(list(enumerate(tokens))):
        if at == first:
            parts.append("".join(left))
        elif token in _PLACES:
            parts.append(left.pop() if left else "")
        elif token != ",":
            parts.append(_literal(token))
    return "".join(reversed(parts))


def _decimal_part(tokens: list[str], digits: str) -> str:
    left = iter(digits.rstrip("0").ljust(tokens.count("0"), "0"))
    return "".join(
        next(left, "") if token in _PLACES else _literal(token) for token in tokens if token != ","
    )


def shown_moment(value: date | time | timedelta, pattern: str) -> str:
    start = datetime(1899, 12, 30)
    if isinstance(value, timedelta):
        moment = start + value
    elif isinstance(value, time):
        moment = datetime.combine(start, value)
    else:
        moment = value if isinstance(value, datetime) else datetime.combine(value, time())
    if pattern.lower() in _LOCAL_DATES:
        return moment.date().isoformat() if moment.time() == time() else moment.isoformat(" ", "minutes")
    tokens = _sections(pattern)[0]
    codes = [token.lower() for token in tokens]
    units = {
        at: code.lstrip("[")[0] for at, code in enumerate(codes) if re.fullmatch(r"\[?[ymdhs]+\]?", code)
    }
    hour = (moment.hour % 12 or 12) if "am/pm" in codes else moment.hour
    seconds = int((moment - start).total_seconds())
    parts = {at: _literal(token) for at, token in enumerate(tokens)}
    order = ["", *units.values(), ""]
    for (at, unit), before, after in zip(units.items(), order, order[2:], strict=False):
        width = len(codes[at].strip("[]"))
        if codes[at].startswith("["):
            parts[at] = str(seconds // {"h": 3600, "m": 60}.get(unit, 1)).zfill(width)
        elif unit == "y":
            parts[at] = f"{moment:%Y}" if width > 2 else f"{moment:%y}"
        elif width > 2 and unit in "md":
            short, long = ("%b", "%B") if unit == "m" else ("%a", "%A")
            parts[at] = moment.strftime(short if width == 3 else long)
        else:
            minute_or_month = moment.minute if before == "h" or after == "s" else moment.month
            figure = {"m": minute_or_month, "d": moment.day, "h": hour, "s": moment.second}[unit]
            parts[at] = str(figure).zfill(width)
    if "am/pm" in codes:
        parts[codes.index("am/pm")] = "AM" if moment.hour < 12 else "PM"
    return "".join(parts.values()).strip()
