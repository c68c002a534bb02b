"""WordPress's menus. A site here has one, with one level."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from storewright.content.fields.markup import words_of
from storewright.content.importing.blogs.builders import decoded
from storewright.content.importing.blogs.wxr import Node
from storewright.content.importing.plan import Plan
from storewright.content.templates.sanitize import is_allowed_url

_MAIN = re.compile("main|primary|header|top|haupt|principal", re.IGNORECASE)
_ASIDE = re.compile("social|footer|legal", re.IGNORECASE)
_FITS_A_HEADER = 10
_BLOCK = re.compile(r"<!-- (/?)wp:navigation-(link|submenu) (?:(\{[^<>]*\}) )?(/?)-->")


class _Link(NamedTuple):
    line: int
    label: str
    address: str
    is_nested: bool

    @property
    def leads_somewhere(self) -> bool:
        return bool(self.label and self.address.strip("#") and is_allowed_url(self.address))


def main_menu(
    nodes: list[Node], by_id: Mapping[str, Node], terms: Mapping[str, tuple[str, str]], plan: Plan
) -> list[tuple[int, str, str]]:
    """Each link's line, label and old address. `terms` has each term's label and address, by its id.

    An export does not say where a theme shows each menu, so the main one is told by its name, or its size.
    """
    menus: dict[str, list[_Link]] = {}
    for node in sorted(nodes, key=lambda node: node["wp:menu_order"].zfill(9)):
        if node["wp:post_type"] == "wp_navigation":
            menus.setdefault(node["title"], []).extend(_block_links(node))
        else:
            name = next((term.text for term in node.terms("nav_menu")), "")
            menus.setdefault(name, []).append(_link(node, by_id, terms))
    main = max(menus, key=lambda name: _likelihood(name, menus[name]), default="")
    kept = []
    for name, links in menus.items():
        for link in links:
            if name != main:
                plan.leave_out(f'Links of the menu "{name}"', link.line, link.label)
            elif link.is_nested:
                plan.leave_out("Links of submenus", link.line, link.label)
            elif link.leads_somewhere:
                kept.append((link.line, link.label, link.address))
            else:
                plan.leave_out("Menu links that lead to no published page", link.line, link.label)
    return kept


def _likelihood(name: str, links: list[_Link]) -> tuple[int, ...]:
    shown = sum(link.leads_somewhere and not link.is_nested for link in links)
    return shown > 0, not _ASIDE.search(name), bool(_MAIN.search(name)), shown <= _FITS_A_HEADER, len(links)


def _link(node: Node, by_id: Mapping[str, Node], terms: Mapping[str, tuple[str, str]]) -> _Link:
    meta = node.meta
    target = meta.get("_menu_item_object_id", "")
    label = ""
    address = meta.get("_menu_item_url", "")
    if meta.get("_menu_item_type") == "taxonomy":
        label, address = terms.get(target, ("", ""))
    elif meta.get("_menu_item_type") == "post_type" and (post := by_id.get(target)):
        label = post["title"]
        address = f"/?p={target}" if post["wp:status"] == "publish" and not post["wp:post_password"] else ""
    is_nested = meta.get("_menu_item_menu_item_parent", "") not in ("", "0")
    shown = address if node["wp:status"] != "draft" else ""
    return _Link(node.line, words_of(node["title"] or label), shown, is_nested)


def _block_links(node: Node) -> list[_Link]:
    """The links of a block theme's menu."""
    links = []
    depth = 0
    for closes, _, written, is_empty in _BLOCK.findall(node["content:encoded"]):
        if closes:
            depth -= 1
            continue
        if isinstance(given := decoded(written), dict):
            label = words_of(str(given.get("label", "")))
            links.append(_Link(node.line, label, str(given.get("url", "")), is_nested=depth > 0))
        if not is_empty:
            depth += 1
    return links
