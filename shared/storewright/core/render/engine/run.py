"""Runs a compiled template."""

import html
from collections.abc import Sequence
from functools import partial
from typing import Any

from storewright.content.design.css import SCOPE_ATTRIBUTE
from storewright.content.fields.typed import is_rich_text
from storewright.content.templates.handlebars.nodes import (
    BlockTag,
    Expression,
    HelperCall,
    Literal,
    Node,
    Output,
    Path,
    TemplateError,
    Text,
    UrlEdge,
    excerpt,
)
from storewright.content.templates.sanitize import clean_icon, is_icon, plain_text, runs_script
from storewright.core.render.engine.blocks import CONTEXT_BLOCKS, Framed
from storewright.core.render.engine.budget import (
    MAX_DEPTH,
    MAX_ELEMENT_DEPTH,
    MAX_OUTPUT_BYTES,
    check_output_size,
    off_loop_if_large,
)
from storewright.core.render.engine.embeds import shown_rich_text
from storewright.core.render.engine.helpers import SITE_HELPERS
from storewright.core.render.engine.invocation import Invocation
from storewright.core.render.engine.logic import PURE_HELPERS
from storewright.core.render.engine.partials import Partial, source_of
from storewright.core.render.engine.scope import Scope
from storewright.core.render.engine.state import PageState, Template
from storewright.core.render.language import language_attributes
from storewright.core.render.sources import Traced
from storewright.core.render.values import Markup, UnusableValueError, escape, is_placement, is_true, text_of
from storewright.jsontext import Json, is_number

# Sanitising deeply nested HTML takes quadratic time, so its tags are charged for beforehand.
_STEPS_PER_TAG = 8
_NOTHING = Markup("")


async def render_template(page: PageState, template: Template, context: Any, variables: Json) -> str:
    run = _TemplateRun(page, template.path)
    try:
        await run.nodes(template.nodes, Scope.root(context, page.variables | variables))
    except TemplateError as error:
        if error.path:
            raise
        raise TemplateError(error.message, run.line, template.path) from None
    return "".join(run.parts)


async def render_fragment(
    page: PageState, template: Template, context: Any, lang: str | None = None
) -> Markup:
    """The template inside the wrapper to which its CSS is scoped."""
    page.used.setdefault(template.path, template)
    inner = await render_template(page, template, context, {})
    language = language_attributes(lang, page.locale) if lang else ""
    return Markup(f'<div {SCOPE_ATTRIBUTE}="{escape(template.path)}"{language}>{inner}</div>')


class _TemplateRun:
    def __init__(self, page: PageState, path: str) -> None:
        self.page = page
        self.path = path
        self.parts: list[str] = []
        self.size = 0
        self.line: int | None = None
        self.url_start = 0

    def write(self, text: str) -> None:
        self.size += len(text) if text.isascii() else len(text.encode("utf-8", "replace"))
        if self.size > MAX_OUTPUT_BYTES:
            check_output_size(self.size)
        self.parts.append(text)

    async def nodes(self, nodes: Sequence[Node], scope: Scope) -> None:
        page = self.page
        budget = page.budget
        page.depth += 1
        if page.depth > MAX_DEPTH:
            raise TemplateError(f"Blocks and elements nest more than {MAX_DEPTH} deep. Flatten them.")
        if budget.spend():
            await budget.pause()
        for node in nodes:
            if budget.spend():
                await budget.pause()
            if isinstance(node, Text):
                self.write(node.text)
            elif isinstance(node, UrlEdge):
                self.url_edge(node)
            elif isinstance(node, Output):
                self.line = node.line
                await self.output(node, scope)
            else:
                self.line = node.line
                await self.block(node, scope)
        page.depth -= 1

    def url_edge(self, edge: UrlEdge) -> None:
        """Judges a URL attribute whole, since a scheme could be pieced together from several values."""
        if edge.opens:
            self.url_start = len(self.parts)
        elif runs_script(html.unescape("".join(self.parts[self.url_start :]))):
            self.parts[self.url_start :] = ["about:invalid"]
            message = "A javascript: or data: URL was blocked. Use a site path, or an https: address."
            self.page.findings.add("unsafe_url", message, self.path, self.line)

    async def block(self, block: BlockTag, scope: Scope) -> None:
        call = await self.invocation(block.call, block, scope)
        if block.call.name in ("if", "unless"):
            value = call.arguments[0]
            holds = is_true(value) or (is_number(value) and is_true(call.options.get("includeZero")))
            if block.call.name == "unless":
                holds = not holds
            branch = block.body if holds else block.otherwise
            await self.nodes(branch or (), scope)
            return
        ran = False
        start = len(self.parts)
        passes = await CONTEXT_BLOCKS[block.call.name](call)
        for context, variables, values in passes:
            ran = True
            parameters = dict(zip(block.parameters, values, strict=False))
            await self.nodes(block.body, scope.enter(context, variables, parameters))
        if not ran and block.otherwise:
            await self.nodes(block.otherwise, scope)
        if isinstance(passes, Framed):
            items = "".join(self.parts[start:])
            name, around = passes.frame
            framed = await self.partial(Partial(name, around | {"items": items.strip() and Markup(items)}))
            del self.parts[start:]
            self.size -= len(items)
            self.write(framed.html)

    async def partial(self, partial: Partial) -> Markup:
        """Its CSS is not scoped, so that the store's own can restyle it."""
        template = await Template.of(f"built-in/{partial.name}", source_of(partial.name), scoped=False)
        self.page.used.setdefault(template.path, template)
        return Markup(await render_template(self.page, template, partial.context, {}))

    async def invocation(self, call: HelperCall, tag: Output | BlockTag, scope: Scope) -> Invocation:
        if self.page.budget.spend(len(call.arguments) + len(call.options)):
            await self.page.budget.pause()
        arguments = [await self.evaluate(argument, tag, scope) for argument in call.arguments]
        options = {key: await self.evaluate(value, tag, scope) for key, value in call.options}
        return Invocation(self.page, self.path, tag, arguments, options)

    async def evaluate(self, expression: Expression, tag: Output | BlockTag, scope: Scope) -> Any:
        if isinstance(expression, Path):
            return scope.look_up(expression)
        if isinstance(expression, Literal):
            return expression.value
        call = await self.invocation(expression, tag, scope)
        if pure := PURE_HELPERS.get(expression.name):
            return pure(*call.arguments)
        if expression.name == "element":
            return await self.element(call)
        try:
            value = await SITE_HELPERS[expression.name](call)
            return await self.partial(value) if isinstance(value, Partial) else value
        except UnusableValueError as problem:
            call.report("dead_link" if expression.name == "link" else "empty_binding", str(problem))
            return ""

    async def element(self, call: Invocation) -> Markup | None:
        page = self.page
        placement = call.arguments[0]
        if placement is None:
            return None
        if not isinstance(placement, dict):
            placement = {"id": placement}
        path = f"elements/{text_of(placement.get('id'))}"
        data = placement.get("data")
        if not isinstance(data, dict):
            data = {}
        if (template := page.used.get(path)) is None:
            page.count_read(path)
            if (values := await page.site.reader.read(path)) is None:
                call.report("empty_binding", f'found no "{path[:100]}". Write that element, or mend the id')
                return _NOTHING
            template = await Template.of(path, values)
        page.element_depth += 1
        if page.element_depth > MAX_ELEMENT_DEPTH:
            raise TemplateError(f"Elements nest more than {MAX_ELEMENT_DEPTH} deep. Does one place itself?")
        markup = await render_fragment(page, template, data | call.options)
        page.element_depth -= 1
        return page.marker.section(markup, placement.get("id")) if page.marker else markup

    async def output(self, node: Output, scope: Scope) -> None:
        expression = node.expression
        value = (
            scope.look_up(expression)
            if isinstance(expression, Path)
            else await self.evaluate(expression, node, scope)
        )
        if (marker := self.page.marker) and isinstance(value, Traced) and value:
            if not node.markup:
                marker.note_attribute(self.parts, value)
            elif not node.raw:
                value = marker.text(value)
        # Most values are plain text.
        if value and isinstance(value, str) and not node.raw:
            self.write(escape(value))
            return
        if is_placement(value):
            value = await self.element(Invocation(self.page, self.path, node, [value], {}))
        if isinstance(value, Markup):
            self.write(value.html if node.markup else escape(value.html))
        elif is_rich_text(value):
            await self.rich_text(text_of(value.get("value")), node)
        elif value is None or (value == "" and isinstance(node.expression, Path)):
            self.report_empty(node, _advice(node, scope))
        elif isinstance(value, dict):
            keys = ", ".join(list(value)[:8])[:120]
            self.report_empty(node, f"It is a map: print one of its keys ({keys}), or use {{{{image …}}}}.")
        elif node.raw:
            await self.rich_text(text_of(value), node)
        else:
            self.write(escape(text_of(value)))

    async def rich_text(self, source: str, node: Output) -> None:
        self.page.budget.spend(source.count("<") * _STEPS_PER_TAG)
        if node.markup:
            show = clean_icon if is_icon(source) else partial(shown_rich_text, self.page)
            shown = await off_loop_if_large(show, source)
            marker = None if show is clean_icon else self.page.marker
            self.write(marker.rich_text(shown, source) if marker else shown)
        else:
            self.write(escape(await off_loop_if_large(plain_text, source)))

    def report_empty(self, node: Output, advice: str) -> None:
        message = f"{excerpt(node.source)} printed nothing. {advice}"
        self.page.findings.add("empty_binding", message, self.path, node.line)


def _advice(node: Output, scope: Scope) -> str:
    path = node.expression
    context = scope.contexts[0]
    name = path.source if isinstance(path, Path) else ""
    if name == "@url":
        return "Only the entries of a collection with a route have an address: see registerCollection."
    if name in ("url", "id"):
        return f"An entry's own {name} is {{{{@{name}}}}}."
    if name.startswith("@") and isinstance(path, Path) and path.segments[0] not in scope.frames[0]:
        return f"The variables here are @{', @'.join(scope.frames[0])}."
    advice = "Mend the name, write the value, or wrap it in {{#if}}."
    if isinstance(context, dict) and context:
        advice += f" The fields here are {', '.join(list(context)[:20])[:240]}."
    return advice
