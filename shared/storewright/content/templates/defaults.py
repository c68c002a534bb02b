"""The templates that stand in where a store has none of its own."""

LAYOUT = {
    "html": """<!doctype html>
<html lang="{{@locale}}">
<head>{{@head}}</head>
<body>
<header>
<a href="{{link "/"}}"><strong>{{@site.name}}</strong></a>
{{#each @nav}}<a href="{{url}}">{{label}}</a>{{/each}}
{{#each @languages}}{{#unless current}}<a href="{{url}}" lang="{{locale}}">{{name}}</a>{{/unless}}{{/each}}
</header>
<main>{{@content}}</main>
</body>
</html>
""",
    "css": """
body { max-width: var(--width-page); margin: auto; padding: var(--space-lg); background: var(--color-bg);
  color: var(--color-text); font: var(--text-md) / var(--leading-normal) var(--font-body); }
body > header { display: flex; flex-wrap: wrap; gap: var(--space-lg); }
h1, h2, h3 { font-family: var(--font-heading); line-height: var(--leading-tight); }
a { color: var(--color-primary); }
img { max-width: 100%; height: auto; }
""",
}
COLUMN = """
article { max-width: var(--width-prose); margin: auto; padding: var(--space-3xl) var(--space-lg); }
article > * + * { margin-top: var(--space-lg); }
"""
# What a page's nodes start from.
PAGE = {
    "html": "<article>\n<h1>{{title}}</h1>\n{{#if body}}<div>{{{body}}}</div>{{/if}}\n</article>",
    "css": COLUMN,
}
