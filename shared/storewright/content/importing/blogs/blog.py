"""What every blog's export comes to: posts and pages, their texts and the links between them."""

from collections import Counter
from functools import cached_property, partial
from urllib.parse import quote

from storewright.content.fields.records import FieldDeclaration
from storewright.content.importing.blogs.embeds import Tell
from storewright.content.importing.blogs.links import OldSite, planned_address, relinked
from storewright.content.importing.plan import Collection, Item, MenuLink, MovedListing, Plan, present
from storewright.content.routing.addresses import PAGES
from storewright.content.routing.records import Category
from storewright.content.templates.sanitize import is_allowed_url

CUSTOM_FIELDS = "customFields"
_SHARED: list[FieldDeclaration] = [
    {"key": "title", "kind": "text"},
    {"key": "body", "kind": "html"},
    {"key": "image", "kind": "image", "general": True},
    {"key": "imageAlt", "kind": "text"},
]
_PAGE: list[FieldDeclaration] = [*_SHARED, {"key": "parent", "kind": "text"}]
_POST: list[FieldDeclaration] = [
    *_SHARED,
    {"key": "date", "kind": "date", "general": True},
    {"key": "summary", "kind": "textarea"},
    {"key": "categories", "kind": "list", "of": {"kind": "text"}},
    {"key": "tags", "kind": "list", "of": {"kind": "text"}},
]
# A collection gets these only if an entry has them.
_OPTIONAL: list[FieldDeclaration] = [
    {"key": "author", "kind": "text"},
    {"key": "summary", "kind": "textarea"},
    {"key": "attributes", "kind": "object"},
    {"key": CUSTOM_FIELDS, "kind": "object", "private": True},
]
# The person has to visit each post that has one of these.
_NAMED_BY_POST = ("Embeds", "Shortcodes")
_MAX_MENU_LINKS = 20
_MAX_ADDRESS = 1000


class Blog:
    def __init__(self, plan: Plan, collection: str, site: OldSite) -> None:
        self.plan = plan
        plan.has_columns = False
        self.collection = collection
        self.site = site
        self._taken: set[tuple[str, str]] = set()
        self._uses: Counter[tuple[str, str]] = Counter()
        self._noted: set[tuple[int, str]] = set()

    def teller(self, line: int, title: str) -> Tell:
        """Reports the losses of one post, by its title."""

        def tell(what: str, thing: str) -> None:
            self.plan.leave_out(what, line, f'"{title[:40]}": {thing}' if thing else f'"{title}"')
            kind = what.partition(" ")[0]
            if kind in _NAMED_BY_POST and (line, kind) not in self._noted:
                self._noted.add((line, kind))
                self.plan.notes.append(f'Line {line}: check "{title[:80]}". {what}: {thing[:120]}')

        return tell

    def free_id(self, collection: str, wanted: str) -> str:
        """An id that no other entry of the file has."""
        name = wanted
        self._uses[collection, wanted] += 1
        if (uses := self._uses[collection, wanted]) > 1:
            name += f"-{uses}"
        if (collection, name) in self._taken:
            return self.free_id(collection, name)
        self._taken.add((collection, name))
        return name

    def add(self, item: Item) -> None:
        item.values = present(item.values)
        self.plan.items.append(item)
        for old in item.old_addresses:
            self.site.add(old, planned_address(item))

    @cached_property
    def _filled(self) -> set[tuple[str, str, str]]:
        """The listings that will show an entry. Asked for once all entries are added."""
        filled = set()
        for item in self.plan.items:
            if item.values["status"] == "published":
                filled.add((item.collection, "all", ""))
                filled.add((item.collection, "category", item.values.get("seo", {}).get("category", "")))
                filled |= {(item.collection, "tag", tag) for tag in item.values.get("tags", ())}
        return filled

    def add_tag(self, collection: str, tag: str, old_addresses: list[str]) -> None:
        is_filled = (collection, "tag", tag) in self._filled
        self._add_listing(collection, f"/tag/{quote(tag)}" if is_filled else "", old_addresses)

    def add_category(self, collection: str, key: str, old_addresses: list[str]) -> None:
        # A category and an entry share their collection's addresses.
        segment = f"category-{key}" if (collection, key) in self._taken else key
        is_filled = (collection, "category", key) in self._filled
        self._add_listing(collection, f"/{segment}" if is_filled else "", old_addresses)

    def add_feed(self, old_address: str) -> None:
        self._add_listing(self.collection, "/feed.xml", [old_address])

    def _add_listing(self, collection: str, path: str, old_addresses: list[str]) -> None:
        """With no path it leads to the whole collection, which is better than to an empty page."""
        address = f"/{quote(collection)}{path}"
        for old in old_addresses:
            self.site.add(old, address)
        if (collection, "all", "") in self._filled:
            self.plan.listings.append(MovedListing(old_addresses, address))

    def set_menu(self, links: list[tuple[int, str, str]]) -> None:
        """Takes each link's line, label and old address."""
        for line, label, address in links:
            if not (label and is_allowed_url(address) and 0 < len(address) <= _MAX_ADDRESS):
                self.plan.leave_out("Menu links that lead to no published page", line, label)
            elif len(self.plan.menu) < _MAX_MENU_LINKS:
                href = self.site.new_address(address, self.teller(line, label))
                self.plan.menu.append(MenuLink(label=label[:200], href=href))
            else:
                self.plan.leave_out(f"Menu links after the first {_MAX_MENU_LINKS}", line, label)

    def finish(self, categories: list[Category], *others: Collection) -> Plan:
        plan = self.plan
        for item in plan.items:
            tell = self.teller(item.line, item.values["title"])
            item.values = relinked(item.values, partial(self.site.new_address, tell=tell))
        plan.collections = [
            Collection(self.collection, _POST, self.collection, "articles", categories),
            Collection(PAGES, _PAGE),
            *others,
        ]
        for each in plan.collections:
            used = {key for item in plan.items if item.collection == each.key for key in item.values}
            wanted = used - {field["key"] for field in each.fields}
            each.fields = [*each.fields, *(field for field in _OPTIONAL if field["key"] in wanted)]
        plan.has_links = True
        plan.linked_files = self.site.files | {url for _, url in plan.media}
        return plan
