"""WordPress's categories and tags, of posts and of products."""

from urllib.parse import quote, quote_plus, unquote

from storewright.content.commerce.products import PRODUCTS
from storewright.content.fields.markup import words_of
from storewright.content.importing.blogs.blog import Blog
from storewright.content.importing.blogs.embeds import Tell
from storewright.content.importing.blogs.seo import PRIMARY_CATEGORIES
from storewright.content.importing.blogs.wxr import Node
from storewright.content.importing.identities import Categories
from storewright.content.importing.plan import present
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
_MAX_NESTING = 8


def _slug(term: Node) -> str:
    return unquote(term.attributes.get("nicename", "")) or term.text


class Terms:
    def __init__(self, channel: Node, collection: str, folder: str) -> None:
        self._folder = folder
        self._collections = {"post": collection, "product": PRODUCTS}
        self._categories = {kind: Categories() for kind in TAXONOMIES}
        # By the type of entry and the slug: each used category's key, and each used tag's label.
        self._keys: dict[tuple[str, str], str] = {}
        self._tags: dict[tuple[str, str], str] = {}
        # By id: each term's taxonomy, slug and label.
        self._declared: dict[str, tuple[str, str, str]] = {}
        self._descriptions: dict[str, str] = {}
        # By taxonomy and slug.
        self._parents: dict[tuple[str, str], str] = {}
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
        self._parents[taxonomy, unquote(row[slug])] = unquote(
            row["wp:category_parent"] or row["wp:term_parent"]
        )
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

    def add_listings(self, blog: Blog, *, has_plain_links: bool, journal: str = "") -> None:
        """`journal` is the path of Squarespace's blog, below which a term is known by its label."""
        ids = {(taxonomy, slug): term_id for term_id, (taxonomy, slug, _) in self._declared.items()}

        def old_addresses(taxonomy: str, slug: str, label: str) -> list[str]:
            if journal:
                return [f"{journal}/{_BASES[taxonomy]}/{quote_plus(label)}"]
            paths = [f"/{_BASES[taxonomy]}/{quote(each)}" for each in (slug, self._path(taxonomy, slug))]
            if has_plain_links and taxonomy == "category" and (taxonomy, slug) in ids:
                paths.append(f"/?cat={quote(ids[taxonomy, slug])}")
            elif has_plain_links and taxonomy != "category":
                paths.append(f"/?{taxonomy.removeprefix('post_')}={quote(slug)}")
            return [self._folder + path for path in dict.fromkeys(paths)]

        labels = {
            (kind, each["key"]): each.get("label") or ""
            for kind, categories in self._categories.items()
            for each in categories.listed
        }
        for (kind, slug), key in self._keys.items():
            addresses = old_addresses(TAXONOMIES[kind][0], slug, labels[kind, key])
            blog.add_category(self._collections[kind], key, addresses)
        for (kind, slug), label in self._tags.items():
            blog.add_tag(self._collections[kind], label, old_addresses(TAXONOMIES[kind][1], slug, label))

    def _path(self, taxonomy: str, slug: str) -> str:
        """A category's slug, after those of the categories above it."""
        slugs = [slug]
        while len(slugs) < _MAX_NESTING and (parent := self._parents.get((taxonomy, slugs[0]))):
            slugs.insert(0, parent)
        return "/".join(slugs)

    def by_id(self) -> dict[str, tuple[str, str]]:
        """Each term's label and old address."""
        return {
            term_id: (label, f"{self._folder}/{_BASES[taxonomy]}/{quote(slug)}")
            for term_id, (taxonomy, slug, label) in self._declared.items()
        }
