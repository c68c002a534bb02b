"""What a pasted address can be shown as: a provider's video or map, or a file to play.

A frame's address is always built here, from a fixed host and the parts that were recognised, so that content
can never choose what a page frames.
"""

import html
import re
from typing import Literal, NamedTuple
from urllib.parse import SplitResult, parse_qsl, quote, unquote_plus, urlencode, urlsplit

_MAX_ADDRESS = 4000
_FILE_KINDS: dict[str, Literal["video", "audio"]] = {
    **dict.fromkeys(("mp4", "m4v", "webm", "ogv", "mov"), "video"),
    **dict.fromkeys(("mp3", "m4a", "aac", "ogg", "oga", "opus", "wav", "flac"), "audio"),
}
_COORDINATE = r"-?[0-9]{1,3}(?:\.[0-9]{1,20})?"
_POINT = rf"({_COORDINATE}),({_COORDINATE})"
_FRAME = r"(?is)<iframe\b([^<>]*+)>[^<]*+</iframe\s*>"
_ATTRIBUTE = r"""([^\s/="']++)(?:\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|(\S*+)))?"""
_GOOGLE_HOST = r"(maps\.)?google\.(com|[a-z]{2}|com?\.[a-z]{2})"


class Embed(NamedTuple):
    kind: Literal["video", "audio", "map"]
    # Where a link to it leads, or the file itself.
    address: str
    # None for a file.
    provider: str | None = None
    # What a click loads. None for a file, and for a short link, whose place only its provider knows.
    frame: str | None = None


def embed_of(address: str) -> Embed | None:
    address = address.strip()
    if len(address) > _MAX_ADDRESS or re.search(r"[\x00-\x1f\\]", address):
        return None
    if address.startswith("//"):
        address = f"https:{address}"
    try:
        url = urlsplit(address)
    except ValueError:
        return None
    is_remote = url.scheme in ("http", "https") and bool(url.netloc)
    if not is_remote and not address.startswith("/files/"):
        return None
    host = re.sub(r"^(www|m|music)\.", "", url.netloc.lower())
    query = dict(parse_qsl(url.query))
    if host in ("youtube.com", "youtube-nocookie.com", "youtu.be"):
        return _youtube(url, query, is_short=host == "youtu.be")
    if host in ("vimeo.com", "player.vimeo.com"):
        return _vimeo(url, query)
    if host == "openstreetmap.org":
        return _open_street_map(url, query)
    if host == "maps.app.goo.gl" or (host == "goo.gl" and url.path.startswith("/maps/")):
        return Embed("map", address, "Google Maps")
    if re.fullmatch(_GOOGLE_HOST, host) and (host.startswith("maps.") or url.path.startswith("/maps")):
        return _google_map(url, query)
    kind = _FILE_KINDS.get(url.path.rpartition(".")[2].lower())
    return Embed(kind, address) if kind else None


def _youtube(url: SplitResult, query: dict[str, str], is_short: bool) -> Embed | None:
    named = re.fullmatch(r"/([^/]+)/?" if is_short else r"/(?:embed|shorts|live|v)/([^/]+)/?", url.path)
    video = named[1] if named else query.get("v", "")
    if video == "videoseries" or url.path == "/playlist":
        if not re.fullmatch(r"[\w-]{10,64}", playlist := query.get("list", ""), re.ASCII):
            return None
        frame = f"https://www.youtube-nocookie.com/embed/videoseries?list={playlist}&autoplay=1"
        return Embed("video", f"https://www.youtube.com/playlist?list={playlist}", "YouTube", frame)
    if not re.fullmatch(r"[\w-]{11}", video, re.ASCII):
        return None
    address = f"https://www.youtube.com/watch?v={video}"
    frame = f"https://www.youtube-nocookie.com/embed/{video}?autoplay=1"
    if start := _seconds(query.get("t") or query.get("start") or url.fragment.removeprefix("t=")):
        address += f"&t={start}"
        frame += f"&start={start}"
    return Embed("video", address, "YouTube", frame)


def _vimeo(url: SplitResult, query: dict[str, str]) -> Embed | None:
    within = r"(?:/channels/[^/]+|/(?:groups|showcase|album)/[^/]+/videos?|/video|/manage/videos)?"
    if not (named := re.fullmatch(rf"{within}/([0-9]{{1,12}})(?:/([0-9a-f]{{6,20}}))?/?", url.path)):
        return None
    address = f"https://vimeo.com/{named[1]}"
    frame = f"https://player.vimeo.com/video/{named[1]}?autoplay=1&dnt=1"
    # An unlisted video plays only with its key.
    if re.fullmatch(r"[0-9a-f]{6,20}", key := named[2] or query.get("h", "")):
        address += f"/{key}"
        frame += f"&h={key}"
    start = _seconds(url.fragment.removeprefix("t="))
    at = f"#t={start}s" if start else ""
    return Embed("video", address + at, "Vimeo", frame + at)


def _seconds(text: str) -> int:
    """Reads "90", "90s" and "1m30s"."""
    found = re.fullmatch(r"(?:([0-9]{1,2})h)?(?:([0-9]{1,4})m)?(?:([0-9]{1,6})s?)?", text)
    hours, minutes, seconds = map(int, found.groups("0")) if found else (0, 0, 0)
    return hours * 3600 + minutes * 60 + seconds


def _open_street_map(url: SplitResult, query: dict[str, str]) -> Embed:
    marker = re.fullmatch(_POINT, query.get("marker") or f"{query.get('mlat')},{query.get('mlon')}")
    view = re.match(rf"map=([0-9]{{1,2}})/({_COORDINATE})/({_COORDINATE})", url.fragment)
    address = url.geturl()
    if re.fullmatch(f"{_POINT},{_POINT}", box := query.get("bbox", "")):
        pin = f"&mlat={marker[1]}&mlon={marker[2]}" if marker else ""
        address = f"https://www.openstreetmap.org/?bbox={box}{pin}"
    elif view:
        box = _box_around(float(view[2]), float(view[3]), int(view[1]))
    elif marker:
        box = _box_around(float(marker[1]), float(marker[2]), 16)
    else:
        return Embed("map", address, "OpenStreetMap")
    frame = f"https://www.openstreetmap.org/export/embed.html?bbox={box}&layer=mapnik"
    return Embed("map", address, "OpenStreetMap", frame + (f"&marker={marker[0]}" if marker else ""))


def _box_around(latitude: float, longitude: float, zoom: int) -> str:
    """West, south, east and north of a view that is one tile wide, which a phone shows at that zoom."""
    reach = 180 / 2**zoom
    edges = (longitude - reach, latitude - reach / 2, longitude + reach, latitude + reach / 2)
    return ",".join(f"{edge:.6f}" for edge in edges)


def _google_map(url: SplitResult, query: dict[str, str]) -> Embed:
    if url.path == "/maps/embed" and "pb" in query:
        frame = f"https://www.google.com/maps/embed?pb={quote(query['pb'], safe='!:')}"
        return Embed("map", frame, "Google Maps", frame)
    if url.path.startswith("/maps/d/") and "mid" in query:
        own_map = urlencode({"mid": query["mid"]})
        address = f"https://www.google.com/maps/d/viewer?{own_map}"
        return Embed("map", address, "Google Maps", f"https://www.google.com/maps/d/embed?{own_map}")
    named = re.match(r"/maps/(?:place|search)/([^/@]+)", url.path)
    # "@" is the middle of the view, and "!3d…!4d…" the place itself.
    point = re.search(rf"!3d({_COORDINATE})!4d({_COORDINATE})", url.path)
    middle = re.search(rf"/@{_POINT}(?:,([0-9]{{1,2}})[0-9.]*z)?", url.path)
    wanted = {"q": query.get("q") or query.get("query") or ""}
    if point:
        wanted["q"] = f"{point[1]},{point[2]}"
    elif named:
        wanted["q"] = unquote_plus(named[1])
    if middle:
        wanted["q"] = wanted["q"] or f"{middle[1]},{middle[2]}"
        wanted["ll"] = f"{middle[1]},{middle[2]}"
        wanted["z"] = middle[3] or "15"
    if not wanted["q"] or url.path.startswith("/maps/dir"):
        return Embed("map", url.geturl(), "Google Maps")
    place = f"https://www.google.com/maps?{urlencode(wanted)}"
    is_frame = query.get("output") == "embed" or url.path.startswith("/maps/embed")
    return Embed("map", place if is_frame else url.geturl(), "Google Maps", f"{place}&output=embed")


def embed_markup(address: str, title: str = "") -> str:
    """An embed as rich text stores it: a link, so that it still leads somewhere in a feed or an export."""
    link = f'<a href="{html.escape(address)}">{html.escape(title or address)}</a>'
    return f'<figure class="sw-embed">{link}</figure>'


def with_frames_as_embeds(source: str) -> str:
    """Turns the `<iframe>` that a known provider offers for pasting into an embed. Others are left."""
    return re.sub(_FRAME, _frame_as_embed, source)


def _frame_as_embed(frame: re.Match[str]) -> str:
    written = re.findall(_ATTRIBUTE, frame[1])
    attributes = {name.lower(): html.unescape("".join(forms)) for name, *forms in written}
    embed = embed_of(attributes.get("src", ""))
    return embed_markup(embed.address, attributes.get("title", "")) if embed else frame[0]
