"""What the templates of one page share while it renders."""

from dataclasses import dataclass, field
from functools import lru_cache

from storewright.content.design.css import css_problems, scoped_css
from storewright.content.templates.handlebars.compiler import compile_template
from storewright.content.templates.handlebars.nodes import Node, TemplateError
from storewright.core.render.engine.budget import MAX_LISTINGS, MAX_READS, Budget, off_loop_if_large
from storewright.core.render.engine.form_state import Forms
from storewright.core.render.engine.paging import Paging
from storewright.core.render.finding.choices import Choices
from storewright.core.render.findings import Findings
from storewright.core.render.site import Site
from storewright.core.render.sources import Marker
from storewright.core.render.values import text_of
from storewright.frozen import frozen
from storewright.jsontext import Json


@frozen
class Template:
    """A stored template or element, compiled. Its `css` is already scoped, unless it is the layout's."""

    path: str
    nodes: tuple[Node, ...]
    css: str
    js: str

    @classmethod
    async def of(cls, path: str, values: Json, *, scoped: bool = True) -> "Template":
        nodes = await off_loop_if_large(_compiled, text_of(values.get("html")), path)
        css = await off_loop_if_large(_sheet, text_of(values.get("css")), path, scoped)
        return cls(path, nodes, css, text_of(values.get("js")))


@lru_cache(maxsize=128)
def _compiled(html: str, path: str) -> tuple[Node, ...]:
    compiled = compile_template(html)
    if compiled.errors:
        raise TemplateError(compiled.errors[0].message, compiled.errors[0].line, path)
    return compiled.nodes


@lru_cache(maxsize=128)
def _sheet(css: str, path: str, scoped: bool) -> str:
    if not scoped or not css.strip():
        return css
    if problems := css_problems(css, scoped=True):
        raise TemplateError(f"css {problems[0]}", path=path)
    return scoped_css(css, path)


@dataclass
class PageState:
    """One page's render. `variables` are its `@` names, and `used` the fragments shown, by path."""

    site: Site
    locale: str
    findings: Findings
    variables: Json
    budget: Budget = field(default_factory=Budget)
    used: dict[str, Template] = field(default_factory=dict)
    paging: Paging = field(default_factory=Paging)
    forms: Forms = field(default_factory=Forms)
    choices: Choices = field(default_factory=Choices)
    # On the page of a category or a tag, its collection, and whether anything has been listed by that tag.
    listed: str = ""
    has_listed_tag: bool = False
    # False for a visitor, for whom nothing is read only to explain a finding.
    explains: bool = True
    # For editing on the page.
    marker: Marker | None = None
    depth: int = 0
    element_depth: int = 0
    _reads: set[tuple[str, ...]] = field(default_factory=set)
    _listings: set[str] = field(default_factory=set)

    def count_read(self, *key: str) -> None:
        """Counts a read towards the limit. Repeats are free, since the reader remembers them."""
        self._reads.add(key)
        if len(self._reads) > MAX_READS:
            raise TemplateError(f"The page refers to more than {MAX_READS} documents. Show less on it.")

    def count_listing(self, key: str) -> None:
        self._listings.add(key)
        if len(self._listings) > MAX_LISTINGS:
            raise TemplateError(
                f"The page has more than {MAX_LISTINGS} listings. Move {{{{#list}}}} out of the loop."
            )
