"""Imports a file as an agent does: an upload, then the tool until it gives no cursor."""

import re
from pathlib import Path

import pytest

SAMPLES = Path(__file__).parents[3] / "shared" / "samples"


def sample(name):
    if not SAMPLES.exists():
        pytest.skip("needs ../shared/samples")
    return (SAMPLES / name).read_bytes()


def on_loopback(content, address):
    """With every picture and file moved to the test's own server."""
    picture = rb"""(?=/[^\s"'<>]*\.(?:jpe?g|png|gif|mp3|mp4|mov|webp|ogg|svg)\b)"""
    host = rb"(?:https?:)?//[\w.-]+"
    remote = host + picture + rb'|(?<=src=")' + host
    return re.sub(remote, f"http://{address}".encode(), content, flags=re.IGNORECASE)


async def uploaded(shop, content, name="export.csv", private=True):
    started = await shop.api("/admin/upload/start", name=name, size=len(content), private=private)
    await shop.http.put(
        started["uploadUrl"],
        content=content,
        headers={"Content-Range": f"bytes 0-{len(content) - 1}/{len(content)}"},
    )
    return (await shop.send("POST", "/admin/upload/finish", {"uploadId": started["uploadId"]})).json()["path"]


async def imported(shop, path, **args):
    results = [await shop.ok("importContent", {"path": path, **args})]
    while cursor := results[-1].get("cursor"):
        results.append(await shop.ok("importContent", {"path": path, "cursor": cursor, **args}))
    return results


def catalogue(count, word="Cup"):
    """A Shopify export of the products n0, n1, …, with 5 of each in stock."""
    header = "Handle,Title,Option1 Name,Option1 Value,Variant SKU,Variant Inventory Qty,Variant Price"
    return "\n".join([header, *(f"n{at},{word} {at},Size,S,{word}-{at},5,9" for at in range(count))]).encode()


def blog(count, word="Post", body=""):
    """A WordPress export of the posts n0, n1, …, each with two old addresses."""
    items = (
        f"<item><title>{word} {at}</title><link>https://old.example/2020/n{at}/</link>"
        f"<content:encoded><![CDATA[<p>Text</p>{body.format(at=at)}]]></content:encoded>"
        f"<wp:post_id>{at + 1}</wp:post_id><wp:post_date>2020-01-01 10:00:00</wp:post_date>"
        f"<wp:post_name>n{at}</wp:post_name><wp:status>publish</wp:status><wp:post_type>post</wp:post_type></item>"
        for at in range(count)
    )
    return (
        '<rss xmlns:wp="http://wordpress.org/export/1.2/" xmlns:content="http://purl.org/rss/1.0/modules/content/">'
        f"<channel><wp:wxr_version>1.2</wp:wxr_version>{''.join(items)}</channel></rss>"
    ).encode()
