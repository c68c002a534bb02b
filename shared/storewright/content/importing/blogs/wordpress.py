"""The export XML of WordPress, and of Squarespace, which writes the same format."""

import re
from urllib.parse import unquote

from storewright.content.commerce.products import PRODUCTS
from storewright.content.fields.markup import words_of
from storewright.content.importing.blogs.audiences import is_paid_download, is_restricted
from storewright.content.importing.blogs.blog import CUSTOM_FIELDS, Blog
from storewright.content.importing.blogs.bodies import html_body, wordpress_body
from storewright.content.importing.blogs.builders import ReusableBlocks, whole_body
from storewright.content.importing.blogs.embeds import Tell
from storewright.content.importing.blogs.extras import custom_fields, report_rest, report_site
from storewright.content.importing.blogs.links import OldSite, split_address
from storewright.content.importing.blogs.menus import main_menu
from storewright.content.importing.blogs.products import PRODUCT_META, Products, product_taxonomies
from storewright.content.importing.blogs.seo import seo_of
from storewright.content.importing.blogs.shortcodes import Shortcodes
from storewright.content.importing.blogs.terms import TAXONOMIES, Terms
from storewright.content.importing.blogs.wxr import Node, channel_of
from storewright.content.importing.plan import Collection, Item, Plan
from storewright.content.importing.products import PRODUCT_FIELDS
from storewright.content.importing.texts import id_from, sanitised
from storewright.content.routing.addresses import PAGES
from storewright.jsontext import Json

# Each page's address names all of them, so a chain of pages would cost its length squared.
_MAX_ANCESTORS = 30
_MAX_OLD_SLUGS = 20
_STATUSES = {"publish": "published", "future": "scheduled"}
_MENU_TYPES = ("nav_menu_item", "wp_navigation")
# They are read as parts of others.
_PART_TYPES = ("attachment", "product_variation", *_MENU_TYPES)
# They hold the design and settings of WordPress or a plugin, so leaving them out is no failure.
_SETTING_TYPES = re.compile(
    r"wp_|acf-|elementor_|custom_css|customize_changeset|oembed_cache|revision|wpcf7_"
)
_TYPE_NAMES = {"wp_block": "Reusable blocks, but for their copies in posts"}


def read_wordpress(text: str, collection: str, old_site: str | None = None) -> Plan:
    return _Export(channel_of(text), collection, old_site).read()


def _time(node: Node) -> str:
    """When an item is published; empty if it has no time, which WordPress writes as zeros."""
    times = (node["wp:post_date_gmt"], node["wp:post_date"])
    return next((time for time in times if time and not time.startswith("0")), "")


def _name(node: Node) -> str:
    slug = id_from(unquote(node["wp:post_name"])) or id_from(words_of(node["title"]))
    return slug or f"post-{id_from(node['wp:post_id'])}"


class _Export:
    def __init__(self, channel: Node, collection: str, old_site: str | None) -> None:
        self._channel = channel
        self._nodes = channel.all("item")
        links = [node["link"] for node in self._nodes if node["wp:post_type"] in ("post", "page", "product")]
        # WordPress writes whole addresses, and names itself.
        self._is_squarespace = not channel["generator"] and any(link.startswith("/") for link in links)
        self._plan = Plan("squarespace" if self._is_squarespace else "wordpress")
        hosts = [f"https://{split_address(link).netloc}" for link in links]
        homes = [channel["wp:base_blog_url"], channel["link"], *dict.fromkeys(hosts), old_site or ""]
        self._blog = Blog(self._plan, collection, OldSite(homes))
        self._by_id = {node["wp:post_id"]: node for node in self._nodes}
        self._children: dict[tuple[str, str], list[Node]] = {}
        for node in self._nodes:
            self._children.setdefault((node["wp:post_type"], node["wp:post_parent"]), []).append(node)
        self._authors = {
            row["wp:author_login"]: row["wp:author_display_name"] for row in channel.all("wp:author")
        }
        self._terms = Terms(channel, collection, self._blog.site.folder)
        self._reusable = ReusableBlocks(self._nodes)
        self._products = Products(self._plan, self._nodes, self._file)

    def read(self) -> Plan:
        plan = self._plan
        for node in self._nodes:
            kind = node["wp:post_type"]
            if kind == "attachment":
                self._add_file(node)
            elif kind == "product_variation" and node["wp:post_parent"] not in self._by_id:
                plan.skip(node.line, "It is a variation of a product that the file lacks.")
            elif kind in _PART_TYPES:
                continue
            elif kind not in ("post", "page", "product"):
                plan.leave_out(
                    _TYPE_NAMES.get(kind, f'Items of the type "{kind[:40]}"'), node.line, node["title"]
                )
                if not _SETTING_TYPES.match(kind):
                    plan.skip(node.line, f'It is a "{kind[:40]}", not a post, page or product.')
            elif node["wp:status"] == "trash":
                plan.skip(node.line, "It is in the trash.")
            else:
                self._add_entry(node, kind)
        self._add_listings()
        menu_items = [node for node in self._nodes if node["wp:post_type"] in _MENU_TYPES]
        self._blog.set_menu(main_menu(menu_items, self._by_id, self._terms.by_id(), plan))
        report_site(self._channel, plan)
        categories = self._terms.categories("post")
        plan.counts = {"attachments": len(plan.media), "categories": len(categories)}
        if variants := sum(len(item.values.get("variants", ())) for item in plan.items):
            plan.counts["variants"] = variants
        products = Collection(
            PRODUCTS, PRODUCT_FIELDS, PRODUCTS, "products", self._terms.categories("product")
        )
        return self._blog.finish(categories, products)

    def _add_listings(self) -> None:
        posts = (
            node for node in self._nodes if (node["wp:post_type"], node["wp:status"]) == ("post", "publish")
        )
        link = split_address(next((node["link"] for node in posts), ""))
        journal = "/" + link.path.strip("/").partition("/")[0] if self._is_squarespace and link.path else ""
        self._terms.add_listings(self._blog, has_plain_links=bool(link.query), journal=journal)
        self._blog.add_feed(f"{journal}?format=rss" if journal else f"{self._blog.site.folder}/feed")

    def _add_file(self, node: Node) -> None:
        if not (url := node["wp:attachment_url"]):
            self._plan.skip(node.line, "It is an attachment with no address.")
            return
        if is_paid_download(url):
            self._plan.leave_out("Files that only buyers may download", node.line, url)
            return
        self._plan.media.append((node.line, url))
        for page in (node["link"], f"/?attachment_id={node['wp:post_id']}"):
            if page and page != url:
                self._blog.site.add(page, url)
        # Squarespace writes its own ids there.
        if not self._is_squarespace and (words := node["excerpt:encoded"] or node["content:encoded"]):
            self._plan.leave_out("Captions and descriptions in the media library", node.line, words)
        for comment in node.all("wp:comment"):
            self._plan.leave_out("Comments and reviews", node.line, words_of(comment["wp:comment_content"]))

    def _file(self, post_id: str) -> Json | None:
        if (node := self._by_id.get(post_id)) is None or not (url := node["wp:attachment_url"]):
            return None
        return {"src": url, "alt": words_of(node.meta.get("_wp_attachment_image_alt") or node["title"])}

    def _ancestry(self, node: Node) -> list[str]:
        line = [node]
        while len(line) <= _MAX_ANCESTORS:
            parent = self._by_id.get(line[0]["wp:post_parent"])
            if (
                parent is None
                or any(parent is each for each in line)
                or line[0]["wp:post_parent"] in ("", "0")
            ):
                break
            line.insert(0, parent)
        return [_name(each) for each in line]

    def _add_entry(self, node: Node, kind: str) -> None:
        collection = {"page": PAGES, "product": PRODUCTS}.get(kind, self._blog.collection)
        names = self._ancestry(node) if kind == "page" else [_name(node)]
        wanted = id_from("-".join(names))
        name = self._blog.free_id(collection, wanted)
        title = words_of(node["title"]) or "Untitled"
        tell = self._blog.teller(node.line, title)
        post_id = node["wp:post_id"]
        origin = f"wordpress:{split_address(node['link']).netloc}:{post_id}"
        item = Item(node.line, collection, name, {"title": title}, origin, self._old_addresses(node))
        source = node["content:encoded"] if self._is_squarespace else whole_body(node, self._reusable, tell)
        item.values |= self._shared_values(node, source, tell) | self._terms.values_of(node, tell)
        new_name = names[-1] + name.removeprefix(wanted)
        if (old_name := unquote(node["wp:post_name"])) not in ("", new_name):
            self._plan.change("Slugs", node.line, old_name, new_name)
        body = self._body(node, source, tell)
        if kind == "product":
            # The same as in WooCommerce's CSV, so that either file updates the other's products.
            item.origin = f"woocommerce:{post_id}"
            item.values["description"] = body
            try:
                self._products.fill(item, node, tell)
            except ValueError as problem:
                self._plan.skip(node.line, f'The product "{title[:80]}" is left out: {problem}.')
                return
        else:
            item.values |= {"body": body, "author": self._author(node, tell)}
        if kind == "page":
            item.values |= {"slug": "/".join([*names[:-1], new_name]), "parent": "/".join(names[:-1])}
        elif kind == "post":
            item.values["date"] = (node["wp:post_date"] or _time(node))[:10] if _time(node) else None
        item.values["seo"] = item.values.get("seo", {}) | seo_of(
            node.meta, self._variables(node, item.values), tell
        )
        item.values[CUSTOM_FIELDS] = custom_fields(
            node, self._plan, tell, PRODUCT_META if kind == "product" else ()
        )
        taxonomies = list(TAXONOMIES.get(kind, ()))
        if kind == "product":
            taxonomies += product_taxonomies(node)
        report_rest(node, tell, taxonomies)
        self._blog.add(item)

    def _old_addresses(self, node: Node) -> list[str]:
        key = "page_id" if node["wp:post_type"] == "page" else "p"
        addresses = [] if self._is_squarespace else [f"/?{key}={node['wp:post_id']}"]
        link = split_address(node["link"])
        if link.path.strip("/") and not link.query:
            addresses.append(link.path)
            folder, _, last = link.path.rstrip("/").rpartition("/")
            former = [
                row["wp:meta_value"]
                for row in node.all("wp:postmeta")
                if row["wp:meta_key"] == "_wp_old_slug"
            ]
            if last == node["wp:post_name"]:
                addresses += [f"{folder}/{slug}/" for slug in former[-_MAX_OLD_SLUGS:] if slug]
        return addresses

    def _shared_values(self, node: Node, source: str, tell: Tell) -> Json:
        written = "password-protected" if node["wp:post_password"] else node["wp:status"]
        if written in _STATUSES and is_restricted(node, source):
            written = "for members only, or partly hidden"
            title = words_of(node["title"])[:80]
            self._plan.notes.append(f'Line {node.line}: "{title}" is a draft, since it was {written}.')
        status = _STATUSES.get(written, "draft")
        if status == "draft" and written != "draft":
            self._plan.change("Statuses", node.line, written, status)
        picture_id = node.meta.get("_thumbnail_id", "")
        image = self._file(picture_id) if picture_id else None
        if image is None and picture_id not in ("", "0", "-1"):
            tell("Attachments that the file lacks", picture_id)
            # It is an export of some content only, so what it lacks must not be cleared in a repeat.
            self._plan.has_columns = True
        if markup := re.search(r"<(?:a|img|iframe|li|table)\b.*", node["excerpt:encoded"]):
            tell("Links, pictures and lists in excerpts, which become plain text", markup[0])
        values: Json = {
            "status": status,
            "summary": words_of(node["excerpt:encoded"]),
            "image": image,
            "imageAlt": image["alt"] if image else None,
        }
        if status == "scheduled":
            values["publishAt"] = f"{_time(node).replace(' ', 'T')}+00:00"
        return values

    def _body(self, node: Node, source: str, tell: Tell) -> Json | None:
        attached = [each["wp:post_id"] for each in self._children.get(("attachment", node["wp:post_id"]), [])]
        shortcodes = Shortcodes(tell, self._file, attached)
        site = self._blog.site
        if self._is_squarespace:
            # Of WordPress's shortcodes it writes only this one.
            markup = html_body(shortcodes.expanded(source) if "[caption" in source else source, site, tell)
        else:
            has_blocks = "<!-- wp:" in node["content:encoded"]
            markup = wordpress_body(source, site, shortcodes, lines_count=not has_blocks)
        return sanitised(markup, self._plan, node.line)

    def _author(self, node: Node, tell: Tell) -> str:
        login = node["dc:creator"]
        name = words_of(self._authors.get(login) or login)
        if re.fullmatch(r"[^\s@]+@\S+", name):
            tell("Authors who are named only by an email address", "")
            return ""
        return name

    def _variables(self, node: Node, values: Json) -> dict[str, str]:
        category = next((words_of(term.text) for term in node.terms("category")), "")
        text = (values.get("body") or values.get("description") or {}).get("value", "")
        return {
            "title": values["title"],
            "sitename": self._channel["title"],
            "sitedesc": self._channel["description"],
            "excerpt": values["summary"] or words_of(text[:2000])[:155],
            "excerpt_only": values["summary"],
            "category": category,
            "primary_category": category,
            "name": values.get("author", ""),
        }
