"""Embeds as a visitor gets them. Nothing is asked of another site until the visitor clicks."""

import html
import re
from collections.abc import Callable

from storewright.content.templates.embeds import Embed, embed_of
from storewright.core.render.values import escape

# Gives one of the site's own words, by its key under "embed".
Words = Callable[[str], str]

CSS = """:where(.sw-embed){margin:var(--space-lg) 0;width:100%}
:where(.sw-embed figcaption){margin-top:var(--space-xs);font-size:var(--text-sm);color:var(--color-muted)}
:where(.sw-embed audio){display:block;width:100%}
.sw-embed>:where(.sw-player,iframe,video){display:block;box-sizing:border-box;width:100%;border:0;
border-radius:var(--radius-md);background:var(--color-surface)}
.sw-embed>:where(video){height:auto;aspect-ratio:auto 16/9;max-height:80vh;background:#000}
.sw-embed>:where([data-sw-frame],iframe){aspect-ratio:16/9}
.sw-map>:where([data-sw-frame],iframe){aspect-ratio:4/3;max-height:28rem}
.sw-embed>.sw-player{position:relative;isolation:isolate;display:grid;place-content:center;
justify-items:center;gap:var(--space-2xs);padding:var(--space-md);color:var(--color-text);text-align:center;
text-decoration:none;line-height:1.3;overflow-wrap:anywhere}
.sw-embed>.sw-player:has(img){color:#fff;background:#000}
.sw-embed>.sw-player img{position:absolute;inset:0;z-index:-1;width:100%;height:100%;margin:0;
object-fit:cover;border-radius:inherit;opacity:.45}
.sw-player svg{box-sizing:content-box;width:1.5rem;height:1.5rem;padding:1rem;margin-bottom:var(--space-2xs);
border-radius:50%;background:var(--color-primary);fill:var(--color-on-primary)}
.sw-player:hover svg{scale:1.08}
.sw-player small{font-size:var(--text-sm)}"""
# Without it, a player is a link to its provider. YouTube refuses a frame that names no referrer.
SCRIPT = """document.addEventListener("click", (event) => {
const link = event.target.closest?.("a[data-sw-frame]");
if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
event.preventDefault();
const frame = Object.assign(document.createElement("iframe"), {
title: link.querySelector("strong").textContent,
allow: "autoplay; encrypted-media; fullscreen; picture-in-picture",
sandbox: "allow-scripts allow-same-origin allow-popups allow-popups-to-escape-sandbox allow-presentation",
referrerPolicy: "strict-origin-when-cross-origin",
src: link.dataset.swFrame});
link.replaceWith(frame);
frame.focus();
});"""
_ICONS = {
    "video": "M8 4v16l13-8z",
    "map": "M12 2a7 7 0 0 0-7 7c0 5 7 13 7 13s7-8 7-13a7 7 0 0 0-7-7zm0 4a3 3 0 1 1 0 6 3 3 0 0 1 0-6z",
}
# These match the sanitiser's output only, in which every value is quoted and every other "<" escaped.
_OTHERS = r'(?: (?!href=|class=)[^\s=>]+="[^"]*+")*+'
_ATTRIBUTES = r'(?: (?!href=)[^\s=>]+="[^"]*+")*+'
_LINK = rf'<a{_ATTRIBUTES} href="(?P<href>[^"]*+)"{_ATTRIBUTES}>(?P<title>[^<]*+)</a>'
_STORED = rf'<figure(?P<before>{_OTHERS}) class="sw-embed"(?P<after>{_OTHERS})>\s*+{_LINK}'
# WordPress's block editor puts the address in a <div>.
_PASTED = (
    rf"<(?P<tag>p|div)(?P<own>{_ATTRIBUTES})>\s*+(?:{_LINK}|(?P<bare>[h/][^\s<]*+))\s*+(?:<br>)?</(?P=tag)>"
)
_MEDIA = r'<(video|audio)((?: [^\s=>]+="[^"]*+")*+)>'


def player(embed: Embed, words: Words, title: str = "", poster: str = "") -> str:
    """A whole figure. A `poster` is shown only if it is one of the store's own files."""
    return f'<figure class="sw-embed sw-{embed.kind}">{_inside(embed, words, title, poster)}</figure>'


def _inside(embed: Embed, words: Words, title: str, poster: str) -> str:
    poster = escape(poster) if _is_own(poster) else ""
    address = escape(embed.address)
    if embed.provider is None:
        extras = f' aria-label="{escape(title)}"' if title else ""
        if embed.kind == "video":
            extras += f' playsinline poster="{poster}"' if poster else " playsinline"
        preload = "metadata" if _is_own(embed.address) else "none"
        link = f'<a href="{address}">{escape(title) or address}</a>'
        return f'<{embed.kind} src="{address}" controls preload="{preload}"{extras}>{link}</{embed.kind}>'
    frame = f' data-sw-frame="{escape(embed.frame)}"' if embed.frame else ""
    picture = f'<img src="{poster}" alt="" loading="lazy">' if poster else ""
    icon = f'<svg viewBox="0 0 24 24" width="24" aria-hidden="true"><path d="{_ICONS[embed.kind]}"/></svg>'
    source = words("from").replace("{provider}", embed.provider)
    label = f"<strong>{escape(title or words(embed.kind))}</strong> <small>{escape(source)}</small>"
    return f'<a class="sw-player" href="{address}"{frame}>{picture}{icon}{label}</a>'


def _is_own(address: str) -> bool:
    return address.startswith("/files/")


def with_players(sanitised: str, words: Words) -> str:
    """Shows rich text's embeds: those stored as such, and each address that is alone in its paragraph."""

    def stored(found: re.Match[str]) -> str:
        address = html.unescape(found["href"])
        if (embed := embed_of(address)) is None:
            return found[0]
        title = html.unescape(found["title"]).strip()
        inside = _inside(embed, words, "" if title == address else title, "")
        return f'<figure class="sw-embed sw-{embed.kind}"{found["before"]}{found["after"]}>{inside}'

    def pasted(found: re.Match[str]) -> str:
        # A link with words of its own is meant as a link.
        if found["href"] is not None and found["title"].strip() != found["href"]:
            return found[0]
        if (embed := embed_of(html.unescape(str(found["bare"] or found["href"])))) is None:
            return found[0]
        anchor = "".join(re.findall(r' id="[^"]*"', found["own"]))
        return f'<figure class="sw-embed sw-{embed.kind}"{anchor}>{_inside(embed, words, "", "")}</figure>'

    if "<video" in sanitised or "<audio" in sanitised:
        sanitised = re.sub(_MEDIA, _waiting_media, sanitised)
    if "sw-embed" in sanitised:
        sanitised = re.sub(_STORED, stored, sanitised)
    if "http" in sanitised or "/files/" in sanitised:
        sanitised = re.sub(_PASTED, pasted, sanitised)
    return sanitised


def _waiting_media(tag: re.Match[str]) -> str:
    """A `<video>` or `<audio>` that can be started, and that asks nothing of another site before then."""
    attributes = dict(re.findall(r' ([^\s=>]+)="([^"]*)"', tag[2]))
    if not _is_own(attributes.get("poster", "")):
        attributes.pop("poster", None)
    attributes["controls"] = ""
    attributes["preload"] = "metadata" if _is_own(attributes.get("src", "")) else "none"
    if tag[1] == "video":
        attributes["style"] = "max-width:100%"
    written = "".join(f' {name}="{value}"' for name, value in attributes.items())
    return f"<{tag[1]}{written}>"
