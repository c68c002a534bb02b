"""Writes the exports of WordPress and Ghost."""

import json

from storewright.content.importing.formats import format_of


def post(number, name, body="", *, kind="post", meta=(), more="", title=None, status="publish", parent=0):
    rows = "".join(
        f"<wp:postmeta><wp:meta_key>{key}</wp:meta_key><wp:meta_value><![CDATA[{value}]]></wp:meta_value>"
        "</wp:postmeta>"
        for key, value in dict(meta).items()
    )
    folder = {"post": "2021/05/", "page": ""}.get(kind, f"{kind}/")
    return (
        f"<item><title>{name if title is None else title}</title><link>https://old.example/{folder}{name}/</link>"
        f"<dc:creator>desk</dc:creator><content:encoded><![CDATA[{body}]]></content:encoded>"
        f"<wp:post_id>{number}</wp:post_id><wp:post_date>2021-05-04 23:30:00</wp:post_date>"
        f"<wp:post_name>{name}</wp:post_name><wp:status>{status}</wp:status>"
        f"<wp:post_parent>{parent}</wp:post_parent><wp:post_type>{kind}</wp:post_type>{more}{rows}</item>\n"
    )


def attachment(number, url):
    return post(
        number, f"file-{number}", kind="attachment", more=f"<wp:attachment_url>{url}</wp:attachment_url>"
    )


def term(taxonomy, slug, label):
    return f'<category domain="{taxonomy}" nicename="{slug}"><![CDATA[{label}]]></category>'


def menu_link(number, menu, *, title="", page=None, url="", under=0):
    meta = {
        "_menu_item_type": "post_type" if page else "custom",
        "_menu_item_object_id": page or number,
        "_menu_item_url": url,
        "_menu_item_menu_item_parent": under,
    }
    more = f"<wp:menu_order>{number}</wp:menu_order>{term('nav_menu', menu.lower(), menu)}"
    return post(number, str(number), kind="nav_menu_item", title=title, meta=meta, more=more)


def wxr(*items):
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n<rss version="2.0"><channel><title>Old blog</title>'
        "<link>https://old.example</link><wp:wxr_version>1.2</wp:wxr_version>"
        "<wp:author><wp:author_login>desk</wp:author_login>"
        f"<wp:author_display_name>The Kiln Desk</wp:author_display_name></wp:author>\n"
        f"{''.join(items)}</channel></rss>"
    ).encode()


def ghost(*posts, **tables):
    rows = [
        {"id": f"p{at}", "title": row["slug"], "status": "published", "visibility": "public", **row}
        for at, row in enumerate(posts, 1)
    ]
    return json.dumps({"db": [{"meta": {"version": "5.80.0"}, "data": {"posts": rows, **tables}}]}).encode()


def read(content, **options):
    return format_of(content).read(content, "posts", **options)


def bodies(plan):
    return [item.values.get("body", {}).get("value", "") for item in plan.items]
