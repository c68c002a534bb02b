"""A setting that nothing reads is refused, or warned of, with the place where it belongs."""

import pytest

from storewright.core.documents import guards


@pytest.mark.parametrize(
    ("path", "values", "advice"),
    [
        ("setup/commerce", {"shiping": {"price": 5}}, 'Did you mean "shipping"?'),
        ("setup/commerce", {"notify": ["a@example.com"]}, "setup/web"),
        ("setup/commerce", {"giftWrap": True}, "It takes currency, "),
        ("setup/commerce", {"shipping.cost": 5}, "freeFrom"),
        ("setup/commerce", {"payment.service": "nosuch"}, "writeService"),
        ("setup/web", {"locales": ["en", "de"]}, "root document"),
        ("setup/web", {"name": "Galet"}, "root document"),
        ("setup/web", {"timezone": "Europe/Paris"}, 'Did you mean "timeZone"?'),
        ("setup/web", {"head_tags": "<meta>"}, 'Did you mean "headTags"?'),
        ("setup/web", {"sitemap.colections": []}, 'Did you mean "collections"?'),
        ("setup/design", {"colors": {"bg": "red"}}, 'Did you mean "color"?'),
        ("setup/design", {"favicon": "/files/mug.svg"}, "setup/web"),
        ("setup/data", {"collections.0.rout": "blog"}, 'Did you mean "route"?'),
        ("setup/data", {"collections.0.categories": [{"key": "a", "lable": "A"}]}, "label"),
        ("setup/data", {"locales": ["de"]}, "root document"),
        ("setup/translations", {"readMore": "More"}, '"en.readMore"'),
        ("setup/elements", {"headTags": "<meta>"}, "setup/web"),
        ("store/sample", {"currency": "USD"}, "setup/commerce"),
        ("store/sample", {"timeZone": "UTC"}, "setup/web"),
    ],
)
async def test_a_key_that_nothing_reads_is_refused(shop, path, values, advice):
    assert advice in await shop.refused("invalid", "updateStoreDocument", {"path": path, "values": values})


async def test_a_key_that_may_be_meant_is_kept_with_a_warning(shop):
    for path, values, advice in [
        ("setup/web", {"favicn": "/files/mug.svg"}, 'Did you mean "favicon"?'),
        ("setup/web", {"currency": "USD"}, "setup/commerce"),
        ("setup/web", {"languages": ["de"]}, "root document"),
        ("setup/web", {"nav.about.url": "/x"}, "href"),
        ("setup/web", {"description.de": "Töpfe"}, "en, fr"),
        ("setup/design", {"color.primry": "red"}, 'Did you mean "primary"?'),
        ("schemas/notes", {"fields": [{"key": "a", "kind": "text", "requird": True}]}, '"required"'),
        ("setup/translations", {"de.more": "Mehr"}, "en, fr"),
        ("store/sample", {"name": "Galet II", "currency": "USD"}, "setup/commerce"),
    ]:
        assert advice in (await shop.write(path, values))["warning"]


async def test_a_sites_own_keys_pass_in_silence(shop):
    own = [
        "phone",
        "email",
        "address",
        "social",
        "footer",
        "header",
        "tagline",
        "logo",
        "announcement",
        "hours",
        "title",
        "notice",
        "contact",
    ]
    assert "warning" not in await shop.write("setup/web", dict.fromkeys(own, "x"))
    assert "warning" not in await shop.write(
        "setup/design", {"color": {"primary-soft": "red", "sand": "tan"}}
    )


async def test_a_stray_that_is_already_stored_warns_and_blocks_nothing(shop, monkeypatch):
    async def unchecked(*_):
        return []

    with monkeypatch.context() as patch:
        patch.setattr(guards, "check_settings", unchecked)
        await shop.write("setup/commerce", {"shiping": {"price": 5}, "payment": {"service": "gone"}})
    assert '"shipping"' in (await shop.write("setup/commerce", {"currency": "USD"}))["warning"]
    assert "warning" not in await shop.ok("deleteStoreKeys", {"path": "setup/commerce", "keys": ["shiping"]})


@pytest.mark.parametrize(
    ("path", "wrong", "named", "right"),
    [
        ("setup/commerce", {"currency": "EUO"}, "no known currency", {"currency": "usd"}),
        ("setup/web", {"sitemap.collections.2": "prodcts"}, "prodcts", {"sitemap.collections.2": "products"}),
        ("en/pages/about", {"seo.noIndex": True}, '"seo.noindex"', {"seo.keywords": "clay"}),
        ("fr/products/dune-vase", {"seo.category": "Vases"}, "which has vases", {"seo.category": "vases"}),
        (
            "en/pages/about",
            {"publishAt": "2099-01-01T09:00"},
            '"scheduled"',
            {"publishAt": "2020-01-01T09:00"},
        ),
    ],
)
async def test_a_value_that_would_have_no_effect_warns(shop, path, wrong, named, right):
    await shop.ok("registerCollection", {"key": "products", "categories": [{"key": "vases", "label": "V"}]})
    assert named in (await shop.write(path, wrong))["warning"]
    assert "warning" not in await shop.write(path, right)
