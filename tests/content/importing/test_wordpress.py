"""What is read from the XML of WordPress, WooCommerce and Squarespace."""

import json

import pytest

from storewright.content.templates.embeds import embed_markup
from storewright.errors import ApiError
from tests.support.blogs import attachment, bodies, menu_link, post, read, term, wxr

VIDEO = "https://www.youtube.com/watch?v=abcdefghijk"
PICTURE = "https://old.example/wp-content/uploads/cup.jpg"
SHOWN = f'<img src="{PICTURE}" alt="file-9">'


def link(address):
    return f'<p><a href="{address}">{address}</a></p>'


def body_of(source, **given):
    return bodies(read(wxr(post(1, "a", source, **given), attachment(9, PICTURE))))[0]


@pytest.mark.parametrize(
    ("written", "title"),
    [
        ("Cups & saucers", "Cups & saucers"),
        ("Cups&nbsp;&mdash; &amp; more", "Cups — & more"),
        ("3 < 4", "3 < 4"),
        ("Cups\x08 and&#x1; bowls", "Cups and bowls"),
        ("Cups<br>and <em>bowls</em>", "Cups and bowls"),
        ("<![CDATA[a]]]]><![CDATA[>b]]>", "a]]>b"),
        ("<![CDATA[a[b[0]]>1]]>", "a[b[0]]>1"),
        ("<![CDATA[a]]> &amp; <![CDATA[b]]>", "a & b"),
    ],
)
def test_the_flaws_of_exporters_are_read_through(written, title):
    assert read(wxr(post(1, "a", title=written))).items[0].values["title"] == title


def test_what_a_server_prints_around_the_xml_is_passed_over():
    warning = b"<br />\n<b>Warning</b>: Undefined key in <b>x.php</b> on line <b>3</b><br />\n"
    script = "<script>//<![CDATA[\nx()\n//]]></script>Text"
    content = warning + wxr(post(1, "a", script), warning.decode(), post(2, "b", "More")) + b"<!-- cached"
    assert bodies(read(content)) == ["<p>Text</p>", "<p>More</p>"]


def test_an_export_is_read_in_its_encoding_and_a_broken_character_is_reported():
    text = wxr(post(1, "a", "Москва")).decode()
    for name in ("windows-1251", "UTF-16"):
        assert bodies(read(text.replace("UTF-8", name).encode(name))) == ["<p>Москва</p>"]
    plan = read(text.encode().replace("а]".encode(), b"\xd0]"))
    assert "Москв" in plan.left_out["Broken characters"]["example"]


@pytest.mark.parametrize(
    "content",
    [
        wxr(post(1, "a"))[:-30],
        wxr(post(1, "a").replace("</item>", ""), post(2, "b")),
        wxr(post(1, "a").replace("</title>", ""), post(2, "b")),
        wxr(post(1, "a").replace("]]></content:encoded>", ""), post(2, "b")),
        wxr(post(1, "a")).replace(b"<rss", b'<!DOCTYPE rss [<!ENTITY a "b">]><rss'),
        b"<rss><channel><title>A feed</title></channel></rss>",
    ],
)
def test_a_file_that_is_not_whole_is_refused(content):
    with pytest.raises(ApiError, match="XML"):
        read(content)


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        (
            "<h2>Hours</h2>\nMonday\nTuesday\n\nClosed.\n<h2>Address</h2>\n1 Lane\nClaytown",
            "<h2>Hours</h2><p>Monday<br>Tuesday</p><p>Closed.</p><h2>Address</h2><p>1 Lane<br>Claytown</p>",
        ),
        ("a<br />\nb<br><br>c", "<p>a<br>b</p><p>c</p>"),
        ("<ul>\n<li>a\nb</li>\n</ul>\nc", "<ul><li>a<br>b</li></ul><p>c</p>"),
        ("<blockquote>a\n\nb</blockquote>", "<blockquote><p>a</p><p>b</p></blockquote>"),
        ('<a\nhref="https://x.example">a</a>', '<p><a href="https://x.example">a</a></p>'),
        ("<pre>a\n\n[gallery]\n</pre>b", "<pre>a\n\n[gallery]\n</pre><p>b</p>"),
        ("<!-- wp:paragraph -->\n<p>a\nb</p>\n<!-- /wp:paragraph -->", "<p>a b</p>"),
        ("3 < 4 [sic] [1] [[gallery]]", "<p>3 &lt; 4 [sic] [1] [gallery]</p>"),
    ],
)
def test_paragraphs_are_as_wordpress_shows_them(source, shown):
    assert body_of(source) == shown


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ('<p><iframe src="//www.youtube.com/embed/abcdefghijk"></iframe></p>', embed_markup(VIDEO)),
        (f"[embed]{VIDEO}[/embed]", embed_markup(VIDEO)),
        (f"[youtube={VIDEO}&w=640]", embed_markup(VIDEO)),
        (f"a\n{VIDEO}\nb", f"<p>a</p>{embed_markup(VIDEO)}<p>b</p>"),
        ("[vimeo 123456]", embed_markup("https://vimeo.com/123456")),
        ('[audio mp3="https://x.example/a.mp3"][/audio]', embed_markup("https://x.example/a.mp3")),
        ('<iframe src="https://video.example/1"></iframe>', link("https://video.example/1")),
        ("https://video.example/2", link("https://video.example/2")),
        ('[gallery ids="9"]', f"<figure>{SHOWN}</figure>"),
        (f"[caption]{SHOWN} A cup[/caption]", f"<figure>{SHOWN}<figcaption>A cup</figcaption></figure>"),
        ("[code]a < [b][/code]", "<pre><code>a &lt; [b]</code></pre>"),
        ('a [contact-form-7 id="3"]', "<p>a</p>"),
        (
            '[vc_row][vc_column_text]Words[/vc_column_text][vc_single_image image="9"][/vc_row]',
            f"<p>Words</p><figure>{SHOWN}</figure>",
        ),
    ],
)
def test_embeds_and_shortcodes_become_embeds_or_links(source, shown):
    assert body_of(source) == shown


def test_each_post_with_a_lost_embed_or_shortcode_is_named():
    frame = '<iframe src="https://video.example/1"></iframe>'
    plan = read(wxr(post(1, "film", frame), post(2, "clip", frame), post(3, "form", "[my_form]")))
    assert [note.split('"')[1] for note in plan.notes] == ["film", "clip", "form"]
    assert plan.left_out["Embeds that are now links"]["count"] == 2


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("https://old.example/2021/05/second/", "/posts/second"),
        ("http://www.old.example/2021/05/second#end", "/posts/second#end"),
        ("/2021/05/former/", "/posts/second"),
        ("https://old.example/?p=2", "/posts/second"),
        ("https://old.example/", "/"),
        ("https://old.example/category/craft/clay/", "/posts/clay"),
        ("https://old.example/tag/wood-ash/", "/posts/tag/Wood%20ash"),
        ("https://old.example/attachment/file-9/", PICTURE),
        ("https://old.example/?s=cup", "https://old.example/?s=cup"),
        ("https://other.example/2021/05/second/", "https://other.example/2021/05/second/"),
    ],
)
def test_links_lead_to_the_new_pages(old, new):
    terms = term("category", "clay", "Clay") + term("post_tag", "wood-ash", "Wood ash")
    second = post(2, "second", more=terms, meta={"_wp_old_slug": "former"})
    plan = read(wxr(post(1, "first", f'<a href="{old}">See</a>'), second, attachment(9, PICTURE)))
    assert bodies(plan)[0] == f'<p><a href="{new}">See</a></p>'
    assert any(what.startswith("Links to pages") for what in plan.left_out) == ("?s=" in old)


@pytest.mark.parametrize(
    "meta",
    [
        {
            "_yoast_wpseo_title": "%%title%% %%page%% %%sep%% %%sitename%%",
            "_yoast_wpseo_metadesc": "How to wash",
            "_yoast_wpseo_meta-robots-noindex": "1",
        },
        {
            "rank_math_title": "%title% %sep% %sitename%",
            "rank_math_description": "How to wash",
            "rank_math_robots": 'a:1:{i:0;s:7:"noindex";}',
        },
    ],
)
def test_the_author_and_the_settings_for_search_engines_are_kept(meta):
    indexed = post(2, "b", meta={"_yoast_wpseo_meta-robots-noindex": "2"})
    first, second = read(wxr(post(1, "care", meta=meta), indexed)).items
    assert first.values["seo"] == {"title": "care - Old blog", "description": "How to wash", "noindex": True}
    assert (first.values["author"], "seo" in second.values) == ("The Kiln Desk", False)


def test_content_outside_the_body_is_kept():
    widgets = [
        {"widgetType": "heading", "settings": {"title": "Hello"}},
        {"widgetType": "text-editor", "settings": {"editor": "<p>Words</p>"}},
    ]
    plan = read(
        wxr(
            post(1, "built", meta={"_elementor_data": json.dumps([{"elements": widgets}])}),
            post(
                2,
                "blocks",
                '<!-- wp:block {"ref":3} /--><!-- wp:footnotes /-->',
                meta={
                    "footnotes": '[{"id":"n1","content":"A note"}]',
                    "subtitle": "More",
                    "_subtitle": "field_1",
                },
            ),
            post(3, "reused", "<p>Shared</p>", kind="wp_block"),
        )
    )
    assert bodies(plan) == ["<h2>Hello</h2><p>Words</p>", '<p>Shared</p><ol><li id="n1">A note</li></ol>']
    assert (plan.items[1].values["customFields"], plan.skipped) == ({"subtitle": "More"}, [])


def test_what_is_not_kept_is_counted_with_an_example():
    comment = "<wp:comment><wp:comment_content>Lovely</wp:comment_content></wp:comment>"
    more = comment * 2 + term("series", "kilns", "Kilns") + "<wp:is_sticky>1</wp:is_sticky>"
    first = post(1, "a", "<!-- wp:latest-posts /-->", more=more, meta={"_plugin": "x"}, status="private")
    plan = read(wxr(first, post(2, "fair", kind="event")))
    told = {what: (row["count"], row["example"]) for what, row in plan.left_out.items()}
    assert told.items() >= {
        ("Comments and reviews", (2, '"a": Lovely')),
        ("Terms of series on a post", (1, '"a": Kilns')),
        ("Which posts are sticky", (1, '"a": 1')),
        ("The custom field _plugin", (1, '"a": x')),
        ("Blocks that WordPress fills in itself", (1, '"a": latest-posts')),
        ('Items of the type "event"', (1, "fair")),
    }
    assert plan.changed["Statuses"]["example"] == "private → draft"


def test_names_that_sound_alike_stay_apart():
    items = [post(at, name, more=term("category", name, name)) for at, name in enumerate("是事", 1)]
    pages = [post(at, name, kind="page") for at, name in enumerate("是事", 3)]
    first, second, third, fourth = read(wxr(*items, *pages)).items
    assert (first.id, second.id, third.values["slug"], fourth.values["slug"]) == ("shi", "shi-2") * 2
    assert first.values["seo"]["category"] != second.values["seo"]["category"]


def test_the_main_menu_is_kept_and_the_others_are_reported():
    plan = read(
        wxr(
            post(1, "visit", kind="page"),
            menu_link(3, "Main", title="Shop", url="https://shop.example"),
            menu_link(2, "Main", page=1),
            menu_link(4, "Main", title="Below", page=1, under=2),
            *(menu_link(at, "Footer", title="Terms", url="/terms") for at in range(5, 10)),
        )
    )
    assert plan.menu == [
        {"label": "visit", "href": "/visit"},
        {"label": "Shop", "href": "https://shop.example"},
    ]
    assert [plan.left_out[what]["count"] for what in ("Links of submenus", 'Links of the menu "Footer"')] == [
        1,
        5,
    ]


def test_woocommerces_products_have_their_variations():
    attributes = (
        'a:2:{s:8:"pa_glaze";a:3:{s:4:"name";s:8:"pa_glaze";s:5:"value";s:0:"";s:12:"is_variation";i:1;}'
        's:4:"size";a:3:{s:4:"name";s:4:"Size";s:5:"value";s:5:"S | L";s:12:"is_variation";i:1;}}'
    )
    terms = term("pa_glaze", "wood-ash", "Wood ash") + term("product_cat", "cups", "Cups")
    ash = {"attribute_pa_glaze": "wood-ash", "attribute_size": "S", "_sku": "A", "_price": "8.5"}
    ash |= {"_regular_price": "10", "_manage_stock": "yes", "_stock": "3", "_global_unique_id": "0123"}
    any_size = {"attribute_pa_glaze": "tin", "attribute_size": "", "_sku": "T", "_price": "12"}
    sold_out = {
        "_price": "4",
        "_sku": "J",
        "_stock_status": "outofstock",
        "_tax_status": "none",
        "_weight": "2",
    }
    plan = read(
        wxr(
            post(1, "cup", "Thrown", kind="product", more=terms, meta={"_product_attributes": attributes}),
            post(2, "ash", kind="product_variation", parent=1, meta=ash),
            post(3, "tin", kind="product_variation", parent=1, meta=any_size),
            post(4, "jar", kind="product", meta=sold_out),
            post(
                5,
                "book",
                kind="product",
                more=term("product_type", "external", "external"),
                meta={"_price": "1"},
            ),
        )
    )
    cup, jar, book = plan.items
    assert cup.values["variants"] == [
        {
            "sku": "A",
            "options": {"Glaze": "Wood ash", "Size": "S"},
            "price": 8.5,
            "compareAt": 10,
            "barcode": "0123",
        },
        {"sku": "T-s", "options": {"Glaze": "tin", "Size": "S"}, "price": 12},
        {"sku": "T-l", "options": {"Glaze": "tin", "Size": "L"}, "price": 12},
    ]
    assert (cup.stock, cup.origin, cup.values["seo"]) == ({"A": 3}, "woocommerce:1", {"category": "cups"})
    assert (jar.stock, jar.values["taxExempt"], book.values["status"]) == ({"J": 0}, True, "draft")
    assert (plan.changed["SKUs"]["count"], plan.left_out["The custom field _weight"]["count"]) == (3, 1)


def test_squarespaces_lazy_pictures_and_videos_are_shown():
    source = (
        f'<div>\n  <noscript><img src="{PICTURE}"></noscript>\n  <img data-src="{PICTURE}" alt="file-9">\n'
        "</div>"
        '<div class="sqs-video-wrapper" data-html="<br/>&lt;iframe src=&quot;//youtu.be/abcdefghijk&quot;&gt;'
        '&lt;/iframe&gt;"></div><p>One\nline, <a href="/b">linked</a></p>'
    )
    content = wxr(post(1, "a", source), post(2, "b")).replace(b"https://old.example/2021/05", b"")
    plan = read(content.replace(b"<dc:creator>desk", b"<dc:creator>desk@old.example"))
    assert (plan.format, plan.items[0].old_addresses) == ("squarespace", ["/a/"])
    assert "author" not in plan.items[0].values
    assert bodies(plan)[0] == (
        f"<div>{SHOWN}</div><div><br>{embed_markup(VIDEO)}</div>"
        '<p>One line, <a href="/posts/b">linked</a></p>'
    )


@pytest.mark.parametrize(
    ("source", "meta", "status"),
    [
        ("[restrict]Hush[/restrict]", {}, "draft"),
        ("[members_logged_in]Hush[/members_logged_in]", {}, "draft"),
        ("[s2If is_user_logged_in()]Hush[/s2If]", {}, "draft"),
        ('[mepr-show if="loggedin"]Hush[/mepr-show]', {}, "draft"),
        ("<!-- wp:premium-content/container -->Hush", {}, "draft"),
        ("Start<!-- wp:jetpack/paywall /-->Hush", {}, "draft"),
        ('<!-- wp:block {"ref":2} /-->', {}, "draft"),
        ("Hush", {"_jetpack_newsletter_access": "paid_subscribers"}, "draft"),
        ("Hush", {"_members_access_role": "editor"}, "draft"),
        ("Words", {"_jetpack_newsletter_access": "everybody", "_wpmem_block": "0"}, "published"),
        ("[et_pb_team_member]A potter[/et_pb_team_member]", {}, "published"),
    ],
)
def test_what_only_members_saw_is_a_draft(source, meta, status):
    plan = read(
        wxr(post(1, "a", source, meta=meta), post(2, "b", "[private]Hush[/private]", kind="wp_block"))
    )
    assert plan.items[0].values["status"] == status
    assert ("Statuses" in plan.changed) == (status == "draft")


def test_private_blocks_paid_files_and_hidden_products_do_not_become_public():
    hidden = "".join(
        term("product_visibility", each, each) for each in ("exclude-from-catalog", "exclude-from-search")
    )
    plan = read(
        wxr(
            post(1, "a", 'Words<!-- wp:block {"ref":2} /-->'),
            post(2, "b", "Hush", kind="wp_block", status="private"),
            post(3, "jar", kind="product", meta={"_price": "4"}, more=hidden),
            attachment(4, "https://old.example/wp-content/uploads/woocommerce_uploads/book.pdf"),
        )
    )
    assert (bodies(plan)[0], plan.items[1].values["status"], plan.media) == ("<p>Words</p>", "draft", [])
    assert plan.left_out["Files that only buyers may download"]["count"] == 1


def test_a_link_that_an_excerpt_loses_is_reported():
    plan = read(
        wxr(post(1, "a", more='<excerpt:encoded><![CDATA[See <a href="/b">it</a>]]></excerpt:encoded>'))
    )
    assert (
        '"/b"' in plan.left_out["Links, pictures and lists in excerpts, which become plain text"]["example"]
    )


@pytest.mark.parametrize(
    ("written", "rewritten", "old_addresses"),
    [
        (b"https://old.example", b"https://old.example/news", ["/news/tag/wood-ash", "/news/feed"]),
        (b"/2021/05/a/", b"/?p=1", ["/tag/wood-ash", "/?tag=wood-ash", "/feed"]),
        (b"https://old.example/2021/05", b"/journal", ["/journal/tag/Wood+ash", "/journal?format=rss"]),
    ],
)
def test_listings_are_redirected_from_where_the_old_site_had_them(written, rewritten, old_addresses):
    content = wxr(post(1, "a", more=term("post_tag", "wood-ash", "Wood ash"))).replace(written, rewritten)
    assert [old for each in read(content).listings for old in each.old_addresses] == old_addresses
