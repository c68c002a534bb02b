"""All else that a WordPress export holds: custom fields are kept, and the rest is reported."""

import re
from collections.abc import Collection

from storewright.content.fields.markup import words_of
from storewright.content.importing.blogs.embeds import Tell
from storewright.content.importing.blogs.seo import SEO_KEYS
from storewright.content.importing.blogs.wxr import Node
from storewright.content.importing.plan import Plan
from storewright.content.importing.texts import rich_text
from storewright.jsontext import Json

_READ_ELEMENTS = frozenset(
    {"title", "link", "guid", "pubDate", "dc:creator", "content:encoded", "excerpt:encoded", "category"}
    | {"wp:post_id", "wp:post_date", "wp:post_date_gmt", "wp:post_name", "wp:status", "wp:post_parent"}
    | {"wp:post_type", "wp:post_password", "wp:postmeta", "wp:comment"}
)
_SETTINGS = {
    "wp:is_sticky": "Which posts are sticky",
    "wp:menu_order": "The manual order",
    "wp:comment_status": "Whether comments and pings are allowed",
    "wp:ping_status": "Whether comments and pings are allowed",
    "wp:post_modified": "The time of the last edit",
    "wp:post_modified_gmt": "The time of the last edit",
}
_READ_META = SEO_KEYS | {"_thumbnail_id", "_wp_old_slug", "_elementor_data", "footnotes", "enclosure"}
_BOOKKEEPING = re.compile(r"_(?:edit_|oembed_|encloseme|pingme|publicize_|wpas_|wp_old_date|wp_trash_)")
# "type" and "src" would make the group read as rich text or as a picture.
_FIELD_NAME = re.compile(r"(?!type$|src$|total_sales$|rank_math_)[^\W\d_][\w-]{0,63}")
_SERIALISED = re.compile(r"[aO]:\d+:[{\"]")
_UNSET = ("", "0", "no", "default", "a:0:{}")
_MAX_CUSTOM_FIELDS = 200


def custom_fields(post: Node, plan: Plan, tell: Tell, read: Collection[str] = ()) -> Json:
    """The fields that a person has filled in. Those of plugins begin with "_", and are reported."""
    values: dict[str, list[str]] = {}
    for row in post.all("wp:postmeta"):
        key = row["wp:meta_key"]
        value = row["wp:meta_value"]
        if key in _READ_META or key in read or not value:
            continue
        if _FIELD_NAME.fullmatch(key) and not _SERIALISED.match(value) and len(values) < _MAX_CUSTOM_FIELDS:
            values.setdefault(key, []).append(value)
        else:
            _report_field(key, value, tell)
    kept: Json = {}
    for key, texts in values.items():
        text = "\n".join(texts)
        kept[key] = rich_text(text, plan, post.line) if re.search("<[a-zA-Z/]", text) else text
        plan.change("Custom fields, which no template shows yet", post.line, key, f"customFields.{key}")
    return {key: value for key, value in kept.items() if value}


def report_meta(post: Node, tell: Tell, read: Collection[str]) -> None:
    for key, value in post.meta.items():
        if key not in read:
            _report_field(key, value, tell)


def _report_field(key: str, value: str, tell: Tell) -> None:
    if value in _UNSET:
        return
    # Advanced Custom Fields notes each field's definition in a twin.
    if _BOOKKEEPING.match(key) or value.startswith("field_"):
        tell("WordPress's own bookkeeping", key)
    else:
        tell(f"The custom field {re.sub('[0-9a-f]{12,}|[0-9]+', '#', key)}", value)


def report_rest(post: Node, tell: Tell, taxonomies: Collection[str]) -> None:
    """`taxonomies` are those whose terms the entry has."""
    for comment in post.all("wp:comment"):
        tell("Comments and reviews", words_of(comment["wp:comment_content"]))
    for term in post.all("category"):
        if (taxonomy := term.attributes.get("domain", "")) and taxonomy not in taxonomies:
            tell(f"Terms of {taxonomy} on a {post['wp:post_type']}", term.text)
    unread = {
        _SETTINGS.get(name, f"The element <{name}>"): post[name]
        for name in post.children
        if name not in _READ_ELEMENTS and post[name] not in ("", "0", "closed")
    }
    for what, value in unread.items():
        tell(what, value)


def report_site(channel: Node, plan: Plan) -> None:
    terms = [term for node in channel.all("item") for term in node.all("category")]
    used = {name for term in terms for name in (term.text, term.attributes.get("nicename", ""))}
    if named := " - ".join(filter(None, (channel["title"], channel["description"]))):
        plan.leave_out("The site's title and tagline", channel.line, named)
    for author in channel.all("wp:author"):
        plan.leave_out(
            "Authors' accounts, but for their names", author.line, author["wp:author_display_name"]
        )
    for kind, slug, name, description, parent in (
        ("category", "category_nicename", "cat_name", "", "category_parent"),
        ("tag", "tag_slug", "tag_name", "tag_description", ""),
        ("term", "term_slug", "term_name", "term_description", "term_parent"),
    ):
        for term in channel.all(f"wp:{kind}"):
            label = term[f"wp:{name}"]
            if term[f"wp:{slug}"] not in used and label not in used:
                plan.leave_out("Categories, tags and terms that no entry has", term.line, label)
                continue
            if text := term[f"wp:{description}"]:
                plan.leave_out("Descriptions of tags and terms", term.line, f"{label}: {text}")
            if above := term[f"wp:{parent}"]:
                plan.leave_out("The nesting of categories", term.line, f"{label} in {above}")
            for row in term.all("wp:termmeta"):
                plan.leave_out("Custom fields of categories and tags", row.line, row["wp:meta_key"])
