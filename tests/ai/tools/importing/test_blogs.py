"""Blogs' exports, from the upload to the pages that a visitor gets."""

from tests.support.blogs import attachment, ghost, menu_link, post, term, wxr
from tests.support.importing import imported, uploaded
from tests.support.material import picture

CUP = (200, picture((8, 8)), {"Content-Type": "image/png"})
COLLECTIONS = ("pages", "posts", "products")


async def test_a_wordpress_site_has_its_links_menu_and_products(shop, web):
    web.pages["/cup.png"] = CUP
    large = f"http://{web.address}/cup.png"
    links = f'<a href="https://old.example/about/">Us</a> <a href="/?p=3">Jar</a> <a href="{large}">Large</a>'
    meta = {"_yoast_wpseo_meta-robots-noindex": "1", "subtitle": "Unlisted words"}
    content = wxr(
        post(1, "first", f"{links}\n\nhttps://youtu.be/abcdefghijk", title="Cups & saucers", meta=meta),
        post(2, "about", "Ours", kind="page"),
        post(
            3, "jar", kind="product", meta={"_price": "4", "_sku": "J", "_manage_stock": "yes", "_stock": "2"}
        ),
        post(4, "set", kind="product"),
        menu_link(5, "Main", title="Our story", page=2),
        attachment(6, large),
    )
    path = await uploaded(shop, content, "blog.xml")
    nav = (await shop.values("setup/web"))["nav"]
    (report,) = await imported(shop, path)
    assert (report["created"], report["skipped"]) == (4, [])
    before = await shop.everything(collections=COLLECTIONS)
    (again,) = await imported(shop, path)
    assert await shop.everything(collections=COLLECTIONS) == before
    assert "changeId" not in again
    await shop.ok("publishSite")
    page = (await shop.page("/posts/first")).text
    # The store has a page "about" of its own.
    for shown in (
        '<a href="/about-2">Us',
        '"/products/jar">Jar',
        '<a href="/files/imported/cup-',
        "sw-player",
    ):
        assert shown in page
    assert ">Our story<" in page
    assert '<meta name="robots" content="noindex">' in page
    assert "The Kiln Desk" in page
    assert "Unlisted words" not in page
    assert "Ours" in (await shop.page("/about-2")).text
    assert (await shop.ok("readStock", {"product": "jar"}))["stock"] == {"J": 2}
    await shop.ok("undoChange", {"changeId": report["changeId"]})
    assert (await shop.values("setup/web"))["nav"] == nav


async def test_a_ghost_blog_gets_its_pictures_from_the_old_site(shop, web):
    web.pages["/cup.png"] = CUP
    first = {
        "slug": "first",
        "html": '<img src="__GHOST_URL__/cup.png"><a href="__GHOST_URL__/paid/">More</a>',
    }
    path = await uploaded(shop, ghost(first, {"slug": "paid", "visibility": "paid"}), "blog.json")
    (bare,) = await imported(shop, path)
    assert (bare["format"], bare["created"], web.requests) == ("ghost", 2, [])
    await imported(shop, path, oldSite=f"http://{web.address}")
    await shop.ok("publishSite")
    assert 'src="/files/imported/cup-' in (await shop.page("/posts/first")).text
    assert (await shop.page("/first/")).headers["location"] == "/posts/first"
    assert (await shop.page("/posts/paid")).status_code == 404


async def test_a_squarespace_blog_is_redirected(shop):
    content = wxr(post(1, "first", "<p>Words</p>")).replace(b"https://old.example/2021/05", b"/journal")
    (report,) = await imported(shop, await uploaded(shop, content, "blog.xml"))
    await shop.ok("publishSite")
    assert report["format"] == "squarespace"
    assert (await shop.page("/journal/first")).headers["location"] == "/posts/first"


async def test_old_categories_tags_and_feeds_lead_to_their_listings(shop):
    nested = "<wp:category><wp:category_nicename>clay</wp:category_nicename>"
    nested += "<wp:category_parent>craft</wp:category_parent></wp:category>"
    terms = term("category", "clay", "Clay") + term("category", "also", "Also")
    content = wxr(
        nested,
        post(1, "first", more=terms + term("post_tag", "wood-ash", "Wood ash")),
        post(2, "unseen", status="private", more=term("post_tag", "plans", "Plans")),
        post(3, "jar", kind="product", meta={"_price": "4"}, more=term("product_cat", "jars", "Jars")),
    )
    await imported(shop, await uploaded(shop, content, "blog.xml"))
    await shop.ok("publishSite")
    for old, new, shown in (
        ("/category/clay/", "/posts/clay", "/posts/first"),
        ("/category/craft/clay/", "/posts/clay", "/posts/first"),
        ("/tag/wood-ash/", "/posts/tag/Wood%20ash", "/posts/first"),
        ("/product-category/jars/", "/products/jars", "/products/jar"),
        ("/feed/", "/posts/feed.xml", "/posts/first"),
        # No public post is listed under these.
        ("/category/also/", "/posts", "/posts/first"),
        ("/tag/plans/", "/posts", "/posts/first"),
    ):
        assert (await shop.page(old)).headers["location"] == new
        assert shown in (await shop.page(new)).text
