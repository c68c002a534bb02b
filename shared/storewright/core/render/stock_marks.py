"""Marks the sold-out variants in a form that a product's template wrote by hand, and chooses one in stock."""

import re
from html import unescape

from storewright.content.documents.spelling import composed
from storewright.core.render.engine.product_parts import offered_variants
from storewright.core.render.engine.state import PageState
from storewright.core.render.reader import Entry
from storewright.core.render.values import Markup, escape

_FORM = re.compile(r"<form\b[^<>]*>(?:(?!</?form\b).)*+", re.DOTALL)
_MENU = re.compile(r"<select\b[^<>]*>(?:(?!</?select\b).)*+", re.DOTALL)
_INPUT = re.compile(r"<input\b[^<>]*>")
_OPTION = re.compile(r"(<option\b[^<>]*>)([^<]*)")
_BUTTON = re.compile(r"<button\b[^<>]*>[^<]*")
_CHOSEN = re.compile(r"""("[^"]*"|'[^']*')|\s(?:checked|selected)(?:="[^"]*")?(?=[\s/>])""")


def _attribute(tag: str, name: str) -> str:
    found = re.search(rf"""\s{name}=(?:"([^"]*)"|'([^']*)'|([^\s>]+))""", tag.partition(">")[0])
    return composed(unescape(found[1] or found[2] or found[3] or "")) if found else ""


def _flagged(tag: str, flag: str) -> str:
    """The tag with `flag` in place of whatever chose it before."""
    bare = _CHOSEN.sub(lambda found: found[1] or "", tag).removesuffix(">").removesuffix(" /")
    return f"{bare} {flag}>" if flag else f"{bare}>"


def _is_hand_written(form: str, product: str) -> bool:
    """Whether the form adds this product to the cart, and knows nothing of its stock."""
    names = {(_attribute(tag, "name"), _attribute(tag, "value")) for tag in _INPUT.findall(form)}
    knows_stock = _attribute(form, "class") == "sw-buy" or re.search(r"\sdisabled[\s=>]", form)
    return ("product", composed(product)) in names and not knows_stock


async def with_stock_marks(page: PageState, product: Entry, content: Markup) -> Markup:
    if not any(_is_hand_written(form, product.id) for form in _FORM.findall(content.html)):
        return content
    offered = await offered_variants(page, product)
    gone = {composed(each["sku"]) for each in offered if each["soldOut"]}
    if not gone:
        return content
    chosen = next((composed(each["sku"]) for each in offered if each["selected"]), None)
    sold_out = escape(page.site.word(page.locale, "cart.Sold out"))

    def radio(found: re.Match[str]) -> str:
        tag = found[0]
        if (_attribute(tag, "name"), _attribute(tag, "type")) != ("sku", "radio"):
            return tag
        if _attribute(tag, "value") in gone:
            return f"{_flagged(tag, 'disabled')} <small>{sold_out}</small> "
        return _flagged(tag, "checked" if _attribute(tag, "value") == chosen else "")

    def option(found: re.Match[str]) -> str:
        tag, label = found.groups()
        if _attribute(tag, "value") in gone:
            return f"{_flagged(tag, 'disabled')}{label.rstrip()} · {sold_out}"
        return _flagged(tag, "selected" if _attribute(tag, "value") == chosen else "") + label

    def menu(found: re.Match[str]) -> str:
        return _OPTION.sub(option, found[0]) if _attribute(found[0], "name") == "sku" else found[0]

    def button(found: re.Match[str]) -> str:
        tag = found[0].partition(">")[0] + ">"
        return found[0] if _attribute(tag, "type") == "button" else _flagged(tag, "disabled") + sold_out

    def form(found: re.Match[str]) -> str:
        if not _is_hand_written(found[0], product.id):
            return found[0]
        marked = _MENU.sub(menu, _INPUT.sub(radio, found[0]))
        return marked if chosen else _BUTTON.sub(button, marked)

    return Markup(_FORM.sub(form, content.html))
