"""What a template or an element must satisfy before it is stored."""

from storewright.content.design.css import css_problems
from storewright.content.templates.handlebars.compiler import compile_template
from storewright.content.templates.handlebars.nodes import Output, Path, tags_in

MAX_PROBLEMS = 10
_LAYOUT_SLOTS = {
    "content": "The layout has no slot. Put {{@content}} in <body>, where each page should appear.",
    "head": "The layout has no {{@head}}. Put it in <head>: it writes the title and all the CSS.",
}


def template_problems(html: str, css: str, *, layout: bool) -> list[str]:
    """Why this template cannot be stored; empty if it can."""
    compiled = compile_template(html)
    problems = [f"html {error}" for error in compiled.errors]
    if layout and not problems:
        printed = {
            tag.expression.segments
            for tag in tags_in(compiled.nodes)
            if isinstance(tag, Output)
            and tag.markup
            and isinstance(tag.expression, Path)
            and tag.expression.data
        }
        problems += [message for slot, message in _LAYOUT_SLOTS.items() if (slot,) not in printed]
    if not layout and compiled.style_offsets:
        line = html.count("\n", 0, compiled.style_offsets[0]) + 1
        problems.append(
            f"html line {line}: A <style> tag would restyle the whole page. Move its rules to css."
        )
    problems += [f"css {problem}" for problem in css_problems(css, scoped=not layout)]
    return problems[:MAX_PROBLEMS]
