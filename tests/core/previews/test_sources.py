"""Which stored value each part of a page comes from."""

import re


async def traced(shop, address):
    page = await shop.api("/project/canvas", address=address, sources=True)
    assert page["status"] == 200
    return page


def source_of(page, text):
    number = re.search(rf"<!--sw:(\d+)-->{re.escape(text)}", page["html"])[1]
    return page["sources"][int(number)]


def place_of(page, text):
    source = source_of(page, text)
    return source["kind"], source["path"], source["at"]


def pictures_of(page):
    return [page["sources"][int(number)] for number in re.findall(r'data-sw-picture="(\d+)"', page["html"])]


async def test_values_are_followed_through_elements_lists_the_menu_and_the_sites_words(shop):
    home = await traced(shop, "/")
    assert place_of(home, "Made slowly") == ("text", "en/pages/home", ["hero", "data", "heading"])
    assert place_of(home, "Fired twice") == ("text", "en/pages/home", ["promises", 1, "heading"])
    mug = (await shop.values("en/products/morning-mug"))["title"]
    assert place_of(home, mug) == ("text", "en/products/morning-mug", ["title"])
    assert place_of(home, "About") == ("menu", "setup/web", ["nav", "about", "label", "en"])
    assert source_of(home, "About")["labels"]["fr"] == (await shop.values("fr/pages/about"))["title"]
    assert place_of(home, "Cart") == ("text", "setup/translations", ["en", "cart", "link"])
    assert pictures_of(home)[0]["at"] == ["hero", "data", "image"]
    about = await traced(shop, "/about")
    assert place_of(about, "<h2") == ("rich", "en/pages/about", ["body", "value"])
    assert pictures_of(about)[0]["altAt"] == ["imageAlt"]


async def test_marks_change_nothing_else_and_never_reach_a_visitor(shop):
    for address in ("/", "/about", "/contact", "/products", "/fr", "/search?q=mug"):
        marked = (await traced(shop, address))["html"]
        plain = (await shop.api("/project/canvas", address=address))["html"]
        assert re.sub(r'<!--(sw:\d+|/sw)-->| data-sw-(picture|section)="\d+"', "", marked) == plain
        assert "<!--sw:" not in (await shop.api("/project/render", address=address))["html"]


async def test_a_templates_own_words_a_reference_and_a_plain_img(shop):
    html = """<p title="Not this">🙂 Hello, {{title}} and <b>bye</b><!-- nor this --></p>
    <textarea>{{title}}</textarea><img class="{{title}}" src="{{image.src}}" alt="">
    {{#entry "articles" "finding-a-glaze"}}<i>{{summary}}</i>{{/entry}}"""
    await shop.ok("writeWebTemplate", {"schemaId": "general/pages/about", "html": html})
    page = await traced(shop, "/about")
    own = [each for each in page["sources"] if each["path"] == "templates/web/general/pages/about"]
    assert [html[each["start"] :][: len(each["text"])] for each in own] == ["🙂 Hello,", "and", "bye"]
    assert ">About</textarea>" in page["html"]
    assert [each["at"] for each in pictures_of(page)] == [["image"]]
    summary = (await shop.values("en/articles/finding-a-glaze"))["summary"]
    assert place_of(page, summary[:15]) == ("text", "en/articles/finding-a-glaze", ["summary"])


async def test_an_edit_on_a_translated_page_never_lands_in_the_originals_words(shop):
    await shop.write("en/pages/care", {"title": "Care"})
    source = source_of(await traced(shop, "/fr/care"), "Care")
    assert (source["path"], source["original"]) == ("fr/pages/care", "en/pages/care")
    await shop.write("fr/pages/care", {"title": "Soins", "status": "draft"})
    assert source_of(await traced(shop, "/fr/care"), "Care")["isHeldBack"]
    mug = next(each for each in pictures_of(await traced(shop, "/fr")) if "morning-mug" in each["path"])
    assert (mug["path"], mug["isShared"]) == ("fr/products/morning-mug", True)


async def test_a_page_whose_own_template_is_empty_shows_its_fields(shop):
    await shop.ok("site_add_page", {"title": "Care"})
    await shop.write("en/pages/care", {"title": "Care", "intro": "Wash it warm."})
    assert "Wash it warm." in (await shop.api("/project/render", address="/care"))["html"]
    await shop.api("/project/kit/add", pages=["care"])
    await shop.ok("site_insert_html", {"parentId": "page:care#root", "html": "<p>Added.</p>"})
    html = (await shop.api("/project/render", address="/care"))["html"]
    assert "Wash it warm." in html
    assert "Added." in html
