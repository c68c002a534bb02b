"""Ghost's JSON export, which is a dump of its tables. A post's line is its place among the posts."""

import json
import re
from collections import defaultdict
from datetime import UTC, datetime
from typing import Any
from urllib.parse import quote
from zoneinfo import ZoneInfo

from storewright.content.fields.markup import words_of
from storewright.content.importing.blogs.blog import Blog
from storewright.content.importing.blogs.bodies import html_body
from storewright.content.importing.blogs.builders import decoded
from storewright.content.importing.blogs.embeds import Tell
from storewright.content.importing.blogs.ghost_editors import source_of
from storewright.content.importing.blogs.links import OldSite
from storewright.content.importing.plan import Item, Plan, present
from storewright.content.importing.texts import id_from, sanitised
from storewright.content.routing.addresses import PAGES
from storewright.errors import ApiError
from storewright.jsontext import Json

# Ghost writes this for its own address, which the export does not have.
_OWN_ADDRESS = "__GHOST_URL__"
_READ_TABLES = ("posts", "posts_meta", "posts_tags", "posts_authors", "tags", "users", "settings")
_READ_COLUMNS = frozenset(
    {
        "id",
        "uuid",
        "post_id",
        "comment_id",
        "title",
        "slug",
        "type",
        "page",
        "status",
        "visibility",
        "author_id",
    }
    | {
        "html",
        "lexical",
        "mobiledoc",
        "markdown",
        "plaintext",
        "custom_excerpt",
        "published_at",
        "email_only",
    }
    | {"feature_image", "image", "feature_image_alt", "meta_title", "meta_description"}
)
_BOOKKEEPING = re.compile(r"(?:created|updated|published)_|email_recipient_filter|show_title_|newsletter_id")


def read_ghost(text: str, collection: str, old_site: str | None = None) -> Plan:
    return _Export(_tables(text), collection, old_site).read()


def _tables(text: str) -> dict[str, list[Json]]:
    try:
        whole = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise ApiError("invalid", f"This JSON is damaged or cut short: {error}. Export it again.") from None
    dump = whole.get("db", whole) if isinstance(whole, dict) else whole
    if isinstance(dump, list) and dump:
        dump = dump[0]
    data = dump.get("data") if isinstance(dump, dict) else None
    if not isinstance(data, dict) or not isinstance(data.get("posts"), list):
        raise ApiError(
            "invalid", "This JSON is not a Ghost export. Other rows are imported from CSV or xlsx."
        )
    tables = {name: rows for name, rows in data.items() if isinstance(rows, list)}
    return defaultdict(
        list, {name: [row for row in rows if isinstance(row, dict)] for name, rows in tables.items()}
    )


def _text(row: Json, key: str) -> str:
    value = row.get(key)
    return "" if value is None or isinstance(value, dict | list) else str(value).strip()


def _moment(value: Any) -> datetime | None:
    """The first versions wrote milliseconds. A time with no zone is in UTC."""
    try:
        if isinstance(value, int | float):
            return datetime.fromtimestamp(value / 1000, UTC)
        moment = datetime.fromisoformat(str(value))
    except (ValueError, OverflowError, OSError):
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


class _Export:
    def __init__(self, tables: dict[str, list[Json]], collection: str, old_site: str | None) -> None:
        self._tables = tables
        self._plan = Plan("ghost")
        self._site = OldSite([old_site or ""])
        self._blog = Blog(self._plan, collection, self._site)
        self._meta = {_text(row, "post_id"): row for row in tables["posts_meta"]}
        self._users = {_text(row, "id"): row for row in tables["users"]}
        self._tags = self._joined("posts_tags", "tag_id", "tags")
        self._authors = self._joined("posts_authors", "author_id", "users")
        self._settings = {_text(row, "key"): _text(row, "value") for row in tables["settings"]}

    def _joined(self, through: str, key: str, table: str) -> dict[str, list[Json]]:
        """Each post's rows of the table, in their order."""
        by_id = {_text(row, "id"): row for row in self._tables[table]}
        joined: dict[str, list[Json]] = {}
        for link in sorted(self._tables[through], key=lambda link: _text(link, "sort_order").zfill(9)):
            if row := by_id.get(_text(link, key)):
                joined.setdefault(_text(link, "post_id"), []).append(row)
        return joined

    def read(self) -> Plan:
        for line, post in enumerate(self._tables["posts"], 1):
            self._add(line, present(self._meta.get(_text(post, "id"), {})) | present(post))
        for tag in self._tables["tags"]:
            label = words_of(_text(tag, "name"))
            if slug := _text(tag, "slug"):
                self._blog.add_tag(self._blog.collection, label, [f"{self._site.folder}/tag/{quote(slug)}"])
        self._blog.add_feed(f"{self._site.folder}/rss")
        links = decoded(self._settings.get("navigation", ""))
        rows = [row for row in links if isinstance(row, dict)] if isinstance(links, list) else []
        self._blog.set_menu([(1, words_of(_text(row, "label")), self._menu_address(row)) for row in rows])
        self._report_rest()
        return self._blog.finish([])

    def _menu_address(self, row: Json) -> str:
        """A path in the menu is below the site's own."""
        address = self._own(_text(row, "url"))
        return self._site.folder + address if re.match("/(?!/)", address) else address

    def _own(self, text: str) -> str:
        return text.replace(_OWN_ADDRESS, self._site.home)

    def _add(self, line: int, post: Json) -> None:
        title = words_of(_text(post, "title")) or "Untitled"
        tell = self._blog.teller(line, title)
        is_page = post.get("type") == "page" or post.get("page") in (True, "1")
        collection = PAGES if is_page else self._blog.collection
        slug = _text(post, "slug")
        name = self._blog.free_id(collection, id_from(slug) or id_from(title) or f"post-{line}")
        if slug not in ("", name):
            self._plan.change("Slugs", line, slug, name)
        post_id = _text(post, "id")
        owner = self._users.get(_text(post, "author_id"), {})
        values: Json = {
            "title": title,
            "body": sanitised(
                html_body(self._own(source_of(post, tell)), self._site, tell), self._plan, line
            ),
            "summary": words_of(_text(post, "custom_excerpt")),
            "author": ", ".join(
                words_of(_text(user, "name")) for user in self._authors.get(post_id, [owner])
            ),
            "seo": present({key: words_of(_text(post, f"meta_{key}")) for key in ("title", "description")}),
            **self._picture(post),
            **self._publication(line, post, tell, is_page=is_page),
        }
        tags = [words_of(_text(tag, "name")) for tag in self._tags.get(post_id, [])]
        for tag in tags:
            if is_page or tag.startswith("#"):
                tell("Internal tags, and tags of pages", tag)
        if not is_page:
            values["tags"] = [tag for tag in tags if tag and not tag.startswith("#")]
        for address in re.findall(r"""(?:src=\\?"|'src': ')(/(?!/)[^"'\\]*)""", str(values)):
            tell(
                'Pictures and files, until the old site\'s address is given as "oldSite" (--old-site)',
                address,
            )
        for key, value in post.items():
            if value and key not in _READ_COLUMNS:
                what = "Ghost's own bookkeeping" if _BOOKKEEPING.match(key) else f"The column {key} of posts"
                tell(what, f"{key} {value}")
        old_addresses = [f"{self._site.folder}/{quote(slug)}/"] if slug else []
        origin = f"ghost:{_text(post, 'uuid') or post_id or slug or title}"
        self._blog.add(Item(line, collection, name, values, origin, old_addresses))

    def _picture(self, post: Json) -> Json:
        address = self._own(_text(post, "feature_image") or _text(post, "image"))
        alt = words_of(_text(post, "feature_image_alt"))
        return {
            "image": {"src": self._site.absolute(address), "alt": alt} if address else None,
            "imageAlt": alt,
        }

    def _publication(self, line: int, post: Json, tell: Tell, *, is_page: bool) -> Json:
        written = _text(post, "status") or "draft"
        moment = _moment(post.get("published_at"))
        if moment is None and post.get("published_at"):
            tell("Dates that cannot be read", _text(post, "published_at"))
        # The site has no members, so it would show these to everybody.
        if (audience := _text(post, "visibility")) not in ("", "public"):
            written = f"{written}, for {audience} only"
        elif post.get("email_only"):
            written = f"{written}, by email only"
        status = written if written == "published" or (written == "scheduled" and moment) else "draft"
        if status != written:
            self._plan.change("Statuses", line, written, status)
        values: Json = {"status": status}
        if moment and status == "scheduled":
            values["publishAt"] = moment.isoformat(timespec="seconds")
        if not is_page:
            values["date"] = self._local(moment).date().isoformat() if moment else None
        return values

    def _local(self, moment: datetime) -> datetime:
        """A post shows the date that it was in the site's time zone."""
        zone = self._settings.get("timezone") or self._settings.get("active_timezone") or "UTC"
        try:
            return moment.astimezone(ZoneInfo(zone))
        except (KeyError, ValueError, OSError, OverflowError):
            return moment

    def _report_rest(self) -> None:
        """Names no value of a setting or an account, since those hold secrets."""
        plan = self._plan
        used = {_text(tag, "id") for tags in self._tags.values() for tag in tags}
        for tag in self._tables["tags"]:
            if _text(tag, "id") not in used:
                plan.leave_out("Tags that no entry has", 1, _text(tag, "name"))
            elif any(
                tag.get(key) for key in ("description", "feature_image", "meta_title", "meta_description")
            ):
                plan.leave_out("Descriptions and pictures of tags", 1, _text(tag, "name"))
        for user in self._tables["users"]:
            plan.leave_out("Authors' accounts, but for their names", 1, _text(user, "name"))
        for key, value in self._settings.items():
            if key == "secondary_navigation" and decoded(value):
                plan.leave_out("The secondary menu", 1, value)
            elif value and key != "navigation":
                plan.leave_out("Settings", 1, key)
        for name, rows in self._tables.items():
            for row in rows if name not in _READ_TABLES else ():
                plan.leave_out(f"Rows of the table {name}", 1, _text(row, "name") or _text(row, "id"))
