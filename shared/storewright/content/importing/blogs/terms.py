"""WordPress's categories and tags, of posts and of products."""

from urllib.parse import quote, unquote

from storewright.content.commerce.products import PRODUCTS
from storewright.content.fields.markup import words_of
from storewright.content.importing.blogs.blog import tag_address
from storewright.content.importing.blogs.embeds import Tell
from storewright.content.importing.blogs.links import OldSite
from storewright.content.importing.blogs.seo import PRIMARY_CATEGORIES
from storewright.content.importing.blogs.wxr import Node
from storewright.content.importing.identities import Categories
from storewright.content.importing.plan import Item, present
from storewright.content.routing.records import Category
from storewright.jsontext import Json

# Those of an entry's categories and of its tags, by the type of the entry.
TAXONOMIES = {"post": ("category", "post_tag"), "product": ("product_cat", "product_tag")}
# The first segment of a term's page, unless the site has changed it.
_BASES = {
    "category": "category",
    "post_tag": "tag",
    "product_cat": "product-category",
    "product_tag": "product-tag",
}


def _slug(term: Node) -> str:
    return unquote(term.attributes.get("nicename", "")) or term.text


class Terms:
    def __init__(self, channel: Node, collection: str) -> None:
        self._collections = {"post": collection, "product": PRODUCTS}
        self._categories = {kind: Categories() for kind in TAXONOMIES}
        # By the type of entry and the slug: each used category's key, and each used tag's label.
        self._keys: dict[tuple[str, str], str] = {}
        self._tags: dict[tuple[str, str], str] = {}
        # By id: each term's taxonomy, slug and label.
        self._declared: dict[str, tuple[str, str, str]] = {}
        self._descriptions: dict[str, str] = {}
        for row in channel.all("wp:term"):
            self._declare(row, row["wp:term_taxonomy"], "wp:term_slug", "wp:term_name")
        for row in channel.all("wp:tag"):
            self._declare(row, "post_tag", "wp:tag_slug", "wp:tag_name")
        for row in channel.all("wp:category"):
            self._declare(row, "category", "wp:category_nicename", "wp:cat_name")
            self._descriptions[unquote(row["wp:category_nicename"])] = words_of(
                row["wp:category_description"]
            )

    def _declare(self, row: Node, taxonomy: str, slug: str, label: str) -> None:
        if row["wp:term_id"] and taxonomy in _BASES:
            self._declared[row["wp:term_id"]] = (taxonomy, unquote(row[slug]), row[label])

    def values_of(self, node: Node, tell: Tell) -> Json:
        """An entry is listed under one category: the one that is marked as primary, or else its first."""
        kind = node["wp:post_type"]
        if kind not in TAXONOMIES:
            return {}
        of_categories, of_tags = TAXONOMIES[kind]
        marked = [node.meta.get(key) for key in PRIMARY_CATEGORIES]
        primary = [self._declared[term_id][1] for term_id in marked if term_id and term_id in self._declared]
        terms = sorted(node.terms(of_categories), key=lambda term: _slug(term) not in primary)
        keys = {
            _slug(term): self._categories[kind].key_of(_slug(term), words_of(term.text)) for term in terms
        }
        tags = {_slug(term): words_of(term.text) for term in node.terms(of_tags)}
        self._keys |= {(kind, slug): key for slug, key in keys.items()}
        self._tags |= {(kind, slug): label for slug, label in tags.items()}
        for term in terms[1:]:
            tell('Listings under further categories, which are kept in "categories"', term.text)
        return {
            "categories": list(keys.values()),
            "tags": list(tags.values()),
            "seo": present({"category": next(iter(keys.values()), None)}),
        }

    def categories(self, kind: str) -> list[Category]:
        listed = self._categories[kind].listed
        slugs = {key: slug for (of, slug), key in self._keys.items() if of == kind == "post"}
        for category in listed:
            if description := self._descriptions.get(slugs.get(category["key"], "")):
                category["description"] = description
        return listed

    def lead_links(self, site: OldSite, items: list[Item]) -> None:
        ids = {(item.collection, item.id) for item in items}
        for (kind, slug), key in self._keys.items():
            collection = self._collections[kind]
            # A category and an entry share their collection's addresses.
            segment = f"category-{key}" if (collection, key) in ids else key
            site.add(f"/{_BASES[TAXONOMIES[kind][0]]}/{quote(slug)}", f"/{quote(collection)}/{segment}")
        for (kind, slug), label in self._tags.items():
            site.add(
                f"/{_BASES[TAXONOMIES[kind][1]]}/{quote(slug)}", tag_address(self._collections[kind], label)
            )

    def by_id(self) -> dict[str, tuple[str, str]]:
        """Each term's label and old address."""
        return {
            term_id: (label, f"/{_BASES[taxonomy]}/{quote(slug)}")
            for term_id, (taxonomy, slug, label) in self._declared.items()
        }
