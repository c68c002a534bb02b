"""WooCommerce's products in WordPress's XML: each variation is an item of its own, under its product."""

import itertools
import math
import re
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import unquote

from storewright.content.fields.markup import words_of
from storewright.content.importing.blogs.embeds import Tell, link_markup
from storewright.content.importing.blogs.extras import report_meta
from storewright.content.importing.blogs.wxr import Node
from storewright.content.importing.plan import Item, Plan, present
from storewright.content.importing.texts import id_from, sanitised
from storewright.jsontext import Json

PRODUCT_META = frozenset(
    {"_sku", "_price", "_regular_price", "_sale_price", "_global_unique_id", "_tax_status", "_thumbnail_id"}
    | {"_stock", "_stock_status", "_manage_stock", "_backorders", "_product_image_gallery"}
    | {"_product_attributes", "_product_url", "_button_text", "_children"}
)
# One of `_product_attributes`, in PHP's serialised form.
_ATTRIBUTE = re.compile(r'(?:s:\d+:"([^"{}]*+)"|i:\d+);a:\d+:\{([^{}]*+)\}')
_MAX_CHOICES = 100


class _Attribute(NamedTuple):
    key: str
    label: str
    # Each value's words, by what a variation calls it.
    values: dict[str, str]
    is_choice: bool


def product_taxonomies(node: Node) -> list[str]:
    """Those that a product's own values come from."""
    return ["product_type", *(attribute.key for attribute in _attributes(node))]


def _attributes(node: Node) -> list[_Attribute]:
    attributes = []
    for key, members in _ATTRIBUTE.findall(node.meta.get("_product_attributes", "")):
        texts = dict(re.findall(r'"(name|value)";s:\d+:"(.*?)";(?=s:\d|$)', members, re.DOTALL))
        name = texts.get("name", key)
        is_choice = bool(re.search(r'"is_variation";(?:[ib]:1|s:1:"1")', members))
        if name.startswith("pa_"):
            # The export has no label for an attribute that products share.
            label = name.removeprefix("pa_").replace("-", " ").capitalize()
            values = {
                unquote(term.attributes.get("nicename", "")): words_of(term.text) for term in node.terms(name)
            }
            attributes.append(_Attribute(name, label, values, is_choice))
        else:
            values = {
                each.strip(): words_of(each) for each in texts.get("value", "").split("|") if each.strip()
            }
            attributes.append(_Attribute(unquote(key), words_of(name), values, is_choice))
    return attributes


def _number(node: Node, key: str) -> float | None:
    if not (written := node.meta.get(key)):
        return None
    if not re.fullmatch(r"-?(?:\d{1,12}(?:\.\d*)?|\.\d+)", written):
        raise ValueError(f'its {key} "{written[:40]}" is not a number')
    number = float(written)
    return int(number) if number.is_integer() else number


def _stock(node: Node) -> int | None:
    """None where it sells without a count."""
    if node.meta.get("_manage_stock") == "yes" and node.meta.get("_backorders", "no") in ("no", ""):
        return max(0, int(_number(node, "_stock") or 0))
    return 0 if node.meta.get("_stock_status") == "outofstock" else None


class Products:
    def __init__(self, plan: Plan, nodes: list[Node], file: Callable[[str], Json | None]) -> None:
        self._plan = plan
        self._file = file
        self._titles = {node["wp:post_id"]: words_of(node["title"]) for node in nodes}
        self._variations: dict[str, list[Node]] = {}
        for node in sorted(nodes, key=lambda node: node["wp:menu_order"].zfill(9)):
            if node["wp:post_type"] == "product_variation":
                self._variations.setdefault(node["wp:post_parent"], []).append(node)

    def fill(self, item: Item, node: Node, tell: Tell) -> None:
        """Gives the entry what only a product has."""
        values = item.values
        kind = next((term.text for term in node.terms("product_type")), "simple")
        attributes = _attributes(node)
        variations = self._variations.get(node["wp:post_id"], [])
        choices = [each for each in attributes if each.is_choice and variations]
        variants: dict[str, Json] = {}
        if variations:
            self._report_shared(node, tell)
        for each in variations or ([] if kind == "grouped" else [node]):
            try:
                self._add_variants(item, variants, each, choices, tell)
            except ValueError as problem:
                self._plan.skip(each.line, f'A variant of "{values["title"][:80]}" is left out: {problem}.')
        if variations and _stock(node) == 0:
            item.stock = dict.fromkeys(variants, 0) | item.stock
        if values["status"] != "draft" and (kind == "external" or not variants):
            what = "Products that cannot be bought here (external, grouped or with no price)"
            self._plan.change(what, node.line, values["title"], "a draft")
            values["status"] = "draft"
        hidden_from = {term.text for term in node.terms("product_visibility")}
        if values["status"] != "draft" and hidden_from >= {"exclude-from-catalog", "exclude-from-search"}:
            self._plan.change("Products hidden from the catalogue", node.line, values["title"], "a draft")
            values["status"] = "draft"
        if links := self._links(node):
            described = values["description"]["value"] if values["description"] else ""
            values["description"] = sanitised(described + links, self._plan, node.line)
        gallery = re.findall(r"\d+", node.meta.get("_product_image_gallery", ""))
        if missing := [each for each in gallery if self._file(each) is None]:
            tell("Attachments that the file lacks", ", ".join(missing))
        values |= {
            "price": min((variant["price"] for variant in variants.values()), default=None),
            "variants": list(variants.values()),
            "images": list(filter(None, [values["image"], *map(self._file, gallery)])),
            "taxExempt": node.meta.get("_tax_status") in ("none", "shipping") or None,
            "attributes": {
                each.label: ", ".join(each.values.values()) for each in attributes if each not in choices
            },
        }

    def _report_shared(self, node: Node, tell: Tell) -> None:
        if sku := node.meta.get("_sku"):
            tell("SKUs of products whose variants have their own", sku)
        if _stock(node):
            tell("Stock that a product's variants share", node.meta["_stock"])

    def _links(self, node: Node) -> str:
        """Where an external product is sold, and what a grouped one consists of."""
        if address := node.meta.get("_product_url"):
            return f"<p>{link_markup(address, node.meta.get('_button_text', ''))}</p>"
        members = re.findall(r'i:\d+;(?:i:|s:\d+:")(\d+)', node.meta.get("_children", ""))
        rows = "".join(
            f"<li>{link_markup(f'/?p={each}', self._titles.get(each, ''))}</li>" for each in members
        )
        return f"<ul>{rows}</ul>" if rows else ""

    def _add_variants(
        self, item: Item, variants: dict[str, Json], node: Node, choices: list[_Attribute], tell: Tell
    ) -> None:
        prices = [_number(node, key) for key in ("_price", "_sale_price", "_regular_price")]
        price = next((each for each in prices if each is not None), None)
        is_variation = node["wp:post_type"] == "product_variation"
        if is_variation and (price is None or node["wp:status"] in ("private", "trash")):
            tell("Variations that are switched off or have no price", node.meta.get("_sku") or node["title"])
            return
        if price is None:
            return
        if price < 0:
            raise ValueError("its price is below zero")
        regular = prices[-1]
        held = _stock(node)
        shared: Json = {
            "price": price,
            "compareAt": regular if regular and regular > price else None,
            "barcode": node.meta.get("_global_unique_id"),
        }
        if is_variation:
            shared["image"] = self._file(node.meta.get("_thumbnail_id") or "0")
            report_meta(node, tell, PRODUCT_META | {key for key in node.meta if key.startswith("attribute_")})
        written = node.meta.get("_sku", "")
        all_options = self._options(node, choices, tell, is_counted=bool(held))
        differing = {name for each in all_options for name in each if each[name] != all_options[0][name]}
        for options in all_options:
            # Its own SKU says already what all of a variation's variants share.
            apart = [value for name, value in options.items() if not written or name in differing]
            made = "-".join(filter(None, [written or item.id, id_from(" ".join(apart))]))
            wanted = (written if len(all_options) == 1 else "", made, f"{made}-{len(variants) + 1}")
            sku = next(each for each in wanted if each and each not in variants)
            if sku != written:
                self._plan.change("SKUs", node.line, written or "(none)", sku)
            variants[sku] = {"sku": sku, "options": options, **present(shared)}
            if held is not None:
                item.stock[sku] = held

    def _options(self, node: Node, choices: list[_Attribute], tell: Tell, *, is_counted: bool) -> list[Json]:
        """A variation for "any size" is a variant for each size, so that a buyer can still choose."""
        given = {unquote(key): value for key, value in node.meta.items()}
        offered: dict[str, list[str]] = {}
        for choice in choices:
            if chosen := given.get(f"attribute_{choice.key}"):
                offered[choice.label] = [choice.values.get(unquote(chosen), chosen)]
                continue
            room = _MAX_CHOICES // math.prod(map(len, offered.values()))
            # One count of stock cannot be shared out.
            if is_counted or not 0 < len(choice.values) <= room:
                tell(
                    'Choices of a variation for "any" value',
                    f"{choice.label}: {', '.join(choice.values.values())}",
                )
            else:
                offered[choice.label] = list(choice.values.values())
        return [dict(zip(offered, each, strict=True)) for each in itertools.product(*offered.values())]
