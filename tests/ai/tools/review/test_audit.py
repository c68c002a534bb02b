"""auditProject, on a store with one of each signal."""

import re

from storewright.ai.prompts.rules import compose_rule
from tests.ai.tools.review.test_check_site import MENDS
from tests.support.marks import on_both_back_ends
from tests.support.reviews import plant, reported

LAYOUT = "<head>{{@head}}</head><body>{{@content}}</body>"
BOX = ".box { margin: 0; padding: 0; border: 0 }"


def fields(*general, **kinds):
    declared = [
        {"key": key, **(kind if isinstance(kind, dict) else {"kind": kind})} for key, kind in kinds.items()
    ]
    return {"fields": [field | {"general": field["key"] in general} for field in declared]}


def placed(element):
    return {"type": "element", "id": element}


def member(name):
    return {
        "title": name,
        "motto": "We make things",
        "moreLabel": "Read more",
        "site": f"https://example.com/{name}",
        "phone": "+44 20 7946 0000",
    }


PLANTED = {
    "setup/data": {
        "groups": [{"id": "main", "name": "Main"}, {"id": "spare", "name": "Spare"}],
        "collections": [
            *({"key": key, "route": key, "groups": ["main"]} for key in ("team", "goods")),
            {"key": "colours"},
        ],
    },
    "setup/translations": {"en": {"hello": "Hello", "old": {"a": "A"}, "notFound": {"title": "Lost"}}},
    "setup/elements": {"css": ".only-tabs { margin: 0 } .ghost { margin: 0 } .from-text, .size-s { top: 0 }"},
    "schemas/team": fields(motto="text", moreLabel="text", site="text", phone="text") | {"locked": True},
    "schemas/general/team/boss": fields(boss="reference"),
    "schemas/colours": fields(title="text"),
    "schemas/goods": fields(
        "photo",
        "scan",
        "blurb",
        price="money",
        stock="number",
        blurb="textarea",
        photo={"kind": "image", "variants": [{"key": "thumb", "width": 200}]},
        scan="image",
        jsonld="jsonld",
        size={"kind": "object", **fields("width", width="number")},
    ),
    "elements/spare": fields(step1="text", step2="text", ctaLabel="text", ctaUrl="url"),
    "elements/tabs": {
        "html": '<div class="only-tabs tab box size-{{size}}"></div>',
        "css": BOX + ".tab { color: #ff0000 }",
        "js": "window.openTab = () => root.querySelector('.tab').focus();",
    },
    "elements/card": {"html": '<div class="box"></div>', "css": BOX, "js": "window.openTab();"},
    "en/pages/home": {
        "blocks": [placed("tabs"), placed("tabs"), placed("gone")],
        "body": {"type": "html", "value": '<p class="from-text">A</p>'},
    },
    "fr/pages/home": {"blocks": [placed("tabs")]},
    **{f"en/team/{name}": member(name) for name in ("ada", "bob", "cyd")},
    **{f"en/colours/{name}": {"title": name} for name in ("red", "blue")},
    "fr/goods/mug": {"price": 5, "stock": 1},
    "en/goods/mug": {"price": 5, "stock": 2, "blurb": "A mug for the first cup of the day."},
    "en/goods/jug": {
        "title": "Jug",
        "price": 9,
        "photo": {"src": "/files/jug.png", "width": 600},
        "scan": {"src": "/files/scan.png", "width": 3000},
        "jsonld": {"@type": "Product", "name": "Jug", "url": "/goods/jug", "offers": {"price": "8.00"}},
    },
    "en/pages/pinned": {"title": "Pinned"},
}
TEMPLATES = {
    "layout": (LAYOUT, ":root { --color-primary: #123456; --color-brand: red }"),
    "pages": ('{{t "hello"}} {{element "card"}} <a href="/">Click here</a>', ".tab { top: var(--nothing) }"),
    "goods": (
        '{{#entry "team" "ada"}}{{title}}{{/entry}}{{#list "goods"}}{{image scan}}{{image photo}}{{/list}}',
        "",
    ),
}
SIGNALS = [
    ("code.duplicated", "elements/tabs"),
    ("code.reachesIn", "templates/web/pages"),
    ("code.reliesOn", "elements/card"),
    ("code.singleUse", "setup/elements"),
    ("code.unmatched", "setup/elements"),
    ("collections.picklist", "schemas/colours"),
    ("design.overriddenToken", "templates/web/layout"),
    ("design.ownColors", "elements/tabs"),
    ("design.unknownToken", "templates/web/pages"),
    ("design.unregisteredToken", "templates/web/layout"),
    ("elements.missing", "en/pages/home"),
    ("elements.unused", "elements/spare"),
    ("fields.contact", "schemas/team"),
    ("fields.labelShaped", "schemas/team"),
    ("fields.positional", "elements/spare"),
    ("fields.sameValue", "schemas/team"),
    ("fields.splitLink", "elements/spare"),
    ("fields.url", "schemas/team"),
    ("groups.empty", "setup/data"),
    ("groups.ungrouped", "setup/data"),
    ("images.missingVariant", "en/goods/jug"),
    ("locales.drift", "fr/goods/mug"),
    ("locales.generalCopy", "schemas/goods"),
    ("locales.nestedGeneral", "schemas/goods"),
    ("locales.neutral", "schemas/goods"),
    ("menu.dangling", "en/pages/pinned"),
    ("references.noCollection", "schemas/general/team/boss"),
    ("schemas.lockBypassed", "schemas/general/team/boss"),
    ("structuredData.stale", "en/goods/jug"),
    ("templates.literalId", "templates/web/goods"),
    ("templates.literalText", "templates/web/pages"),
    ("translations.missing", "setup/translations"),
    ("translations.unused", "setup/translations"),
]


@on_both_back_ends
async def test_each_planted_signal_is_reported_once_at_a_path_that_can_be_written(store):
    await plant(store, PLANTED)
    for schema_id, (html, css) in TEMPLATES.items():
        await store.ok("writeWebTemplate", {"schemaId": schema_id, "html": html, "css": css})
    await store.write("schemas/goods", {"fields.1.general": True})
    await store.ok("writeConsoleMenu", {"items": [{"kind": "document", "path": "en/pages/pinned"}]})
    await store.ok("deleteStoreDocument", {"path": "en/pages/pinned"})

    result = await store.ok("auditProject")
    assert (reported(result["signals"]), result["total"]) == (SIGNALS, len(SIGNALS))
    found = {signal["check"]: signal for signal in result["signals"]}
    assert found["code.unmatched"]["label"] == "Nothing uses .ghost."
    assert found["code.singleUse"]["evidence"] == ["elements/tabs"]
    assert found["structuredData.stale"]["label"].endswith(": offers.price.")
    assert (found["translations.missing"]["key"], found["elements.missing"]["key"]) == (
        "fr.hello",
        "blocks.2",
    )
    facts = result["facts"]
    assert facts["elements"] == {
        "card": {"documents": 0, "templates": 1},
        "spare": {"documents": 0, "templates": 0},
        "tabs": {"documents": 1, "templates": 0},
    }
    assert (facts["lockedSchemas"], facts["groups"]) == (["team"], {"main": 2, "spare": 0})
    assert (facts["translations"], facts["pinnedItems"]) == ({"hello": 1, "old": 0, "notFound": 0}, 1)

    for path in {path for _, path in SIGNALS}:
        if path.startswith("templates/web/"):
            await store.ok("writeWebTemplate", {"schemaId": path, "css": "", "baseVersion": 1})
        else:
            await store.write(path, await store.values(path) or {"title": "Back"})


async def test_the_sample_has_no_signals(shop):
    assert (await shop.ok("auditProject"))["signals"] == []


async def test_shared_scripts_and_borrowed_classes(store):
    photos = {"kind": "list", "of": {"kind": "image"}}
    gallery = {"photos": [{"src": "/files/a.png", "width": 2000, "srcset": "/files/a-400.png 400w"}]}
    await plant(
        store,
        {
            "setup/elements": {"js": "window.one = 1; window.both = 2; window.none = 3;"},
            "elements/a": {
                **fields(photos=photos),
                "html": '<p class="lent">{{#each photos}}<img src="{{src}}" alt="">{{/each}}</p>',
                "css": ".lent:not(.never), .open { top: var(--hook, 0) }",
                "js": "root.classList.add('open'); go(one, both);",
            },
            "elements/b": {"html": '<p class="lent"></p>', "js": "go(window.both);"},
            "en/pages/home": {"blocks": [placed("a") | {"data": gallery}, placed("b")]},
        },
    )
    signals = (await store.ok("auditProject"))["signals"]
    assert reported(signals) == [
        ("code.reliesOn", "elements/b"),
        ("code.singleUse", "setup/elements"),
        ("code.unmatched", "setup/elements"),
    ]
    assert [signal["key"] for signal in signals[1:3]] == ["js", "js"]


def test_the_rule_explains_every_check_and_signal():
    taught = set(re.findall(r"`([\w.]+)`", compose_rule("audit-website")))
    assert {check for check, _ in (*SIGNALS, *MENDS)} <= taught
