"""The page that shows a design before it is committed. It has no script."""

from storewright.content.design.css import style_tag
from storewright.content.design.tokens import resolved_tokens, token_sheet
from storewright.content.templates.sanitize import clean_html
from storewright.core.render.values import escape
from storewright.jsontext import Json

CSS = """
* { box-sizing: border-box; margin: 0 }
body { background: var(--color-bg); color: var(--color-text);
  font: var(--text-md)/var(--leading-normal) var(--font-body) }
h1, h2, h3 { font-family: var(--font-heading); line-height: var(--leading-tight) }
h1 { font-size: var(--text-4xl) } h2 { font-size: var(--text-2xl) } h3 { font-size: var(--text-lg) }
a { color: var(--color-primary) }
img { max-width: 100%; border-radius: var(--radius-lg) }
.section { display: grid; gap: var(--space-lg); justify-items: start;
  padding: var(--space-2xl) max(var(--space-xl), 50% - var(--width-page) / 2) }
.band { background: var(--color-surface) }
.row { display: flex; flex-wrap: wrap; gap: var(--space-sm); align-items: center }
.grid { display: grid; gap: var(--space-md); width: 100%;
  grid-template-columns: repeat(auto-fit, minmax(14rem, 1fr)) }
.card { display: grid; gap: var(--space-sm); justify-items: start; align-content: start;
  padding: var(--space-lg); background: var(--color-bg); border: 1px solid var(--color-border);
  border-radius: var(--radius-lg); box-shadow: var(--shadow-sm) }
.lead { max-width: var(--width-prose); font-size: var(--text-lg) }
.lead, .muted { color: var(--color-muted) }
.button, .field { padding: var(--space-sm) var(--space-lg); border-radius: var(--radius-md);
  border: 1px solid var(--color-primary) }
.button { border-radius: var(--radius-button);
  background: var(--color-primary); color: var(--color-on-primary); font-weight: 600 }
.button.quiet { background: none; color: var(--color-primary) }
.field { min-width: 13rem; border-color: var(--color-border); color: var(--color-muted) }
.badge { padding: var(--space-2xs) var(--space-sm); border-radius: var(--radius-full);
  background: var(--color-accent); color: var(--color-on-accent); font-size: var(--text-xs) }
.success { color: var(--color-success) } .warning { color: var(--color-warning) }
.danger { color: var(--color-danger) }
.ramp { display: flex; width: 100%; border-radius: var(--radius-md); overflow: hidden }
.ramp i { flex: 1; height: 2.5rem }
"""
_STANDARD = """
<section class="section"><span class="badge">New</span><h1>{name}</h1>
<p class="lead">This is how a first paragraph reads, with <a>a link</a> in the middle of it.</p>
<p class="row"><span class="button">Main action</span><span class="button quiet">Another</span></p></section>
<section class="section band"><h2>A section's heading</h2><div class="grid">
<div class="card"><h3>A card</h3><p>Body text, at the size that most of a page is set in.</p>
<p class="muted">Secondary text</p></div>
<div class="card"><h3>A form</h3><span class="field">Your e-mail</span><span class="button">Send</span></div>
<div class="card"><h3>Messages</h3><p class="success">It was saved.</p><p class="warning">Two are left.</p>
<p class="danger">That did not work.</p></div></div></section>
"""


def specimen(design: Json, name: str, html: str | None = None, css: str = "") -> str:
    body = clean_html(html) if html else _STANDARD.format(name=escape(name))
    tokens = resolved_tokens(design, "light")
    ramps = ""
    for colour in ("primary", "accent", "neutral"):
        steps = (token for token in tokens if token.removeprefix(f"--color-{colour}-").isdigit())
        swatches = "".join(f'<i style="background:var({step})"></i>' for step in steps)
        ramps += f'<div class="ramp">{swatches}</div>'
    head = '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
    head += f"<title>{escape(name)}</title>{style_tag(token_sheet(design) + CSS + css)}"
    return f'<!doctype html><html lang="en">{head}{body}<section class="section">{ramps}</section></html>'
