"""The tasks, on the sample shop. Each judge looks only at the store, and yields what is wrong with it."""

import re

from storewright.content.templates.sanitize import plain_text
from tests.evals.task import Task, lacking, put
from tests.evals.whole_jobs import WHOLE_JOBS


def rich(text):
    return {"type": "html", "value": f"<p>{text}</p>"}


async def changed(shop):
    return {each["path"] for each in (await shop.ok("publishSite", {"dryRun": True}))["changes"]}


async def strays(shop, pattern):
    return [f"{path} was changed" for path in await changed(shop) if not re.fullmatch(pattern, path)]


async def judge_page(shop):
    menu = (await shop.api("/project/render", address="/"))["html"]
    return await lacking(shop, "/shipping", "3 working days", "8") + (
        [] if 'href="/shipping"' in menu else ["no link"]
    )


async def judge_translation(shop):
    values = await shop.values("fr/pages/returns") or {}
    text = plain_text(values.get("body", {}).get("value", ""))
    is_french = "30 jours" in text and "days" not in text and values.get("title") not in (None, "Returns")
    return ([] if is_french else ["not translated"]) + await strays(shop, "fr/pages/returns")


async def judge_seo(shop):
    hidden = (await shop.values("en/pages/returns")).get("seo", {}).get("noindex")
    findings = (await shop.ok("checkSite"))["findings"]
    # The task does not ask for the page in French.
    faults = [each["label"] for each in findings if each["check"] != "untranslated"]
    return [*faults, "hidden"] if hidden else faults


async def judge_restyle(shop):
    faults = []
    for mode, colour in (await shop.values("setup/design"))["color"]["primary"].items():
        red, green, blue = (
            bytes.fromhex(colour[1:7]) if re.fullmatch("#[0-9a-fA-F]{6}", colour) else (0, 0, 0)
        )
        faults += [] if blue > max(red, green) else [f"primary is not blue in {mode}"]
    return faults + await strays(shop, "setup/design")


async def judge_section(shop):
    pages = [
        fault for name in ("north", "south") for fault in await lacking(shop, f"/stockists/{name}", name)
    ]
    return pages + await lacking(shop, "/stockists", "North", "South")


async def judge_rename(shop):
    old = (await shop.ok("resolveAddress", {"address": "/about"}))["locales"]["en"]
    return await lacking(shop, "/studio") + (
        [] if (old["status"], old.get("location")) == (301, "/studio") else ["no 301"]
    )


async def judge_price(shop):
    faults = await strays(shop, "(en|fr)/products/morning-mug")
    for locale in ("en", "fr"):
        before, after = [await shop.values(f"{locale}/products/morning-mug", env) for env in ("prod", "demo")]
        old, new = ([each["price"] for each in (values, *values["variants"])] for values in (before, after))
        faults += [] if new == [price + 2 for price in old] else [f"the prices in {locale} are {new}"]
    return faults


async def judge_form(shop):
    faults = []
    for locale in ("en", "fr"):
        inputs = (await shop.values(f"{locale}/pages/contact"))["contact"]["fields"]
        phones = [each for each in inputs if each.get("kind") == "tel" and not each.get("required")]
        faults += [] if (len(phones), len(inputs)) == (1, 6) else [f"the form in {locale} is wrong"]
    return faults


async def judge_element(shop):
    element = await shop.values("elements/hero")
    has_note = any(each["key"] == "note" for each in element["fields"]) and "note" in element.get(
        "sample", {}
    )
    await shop.write("en/pages/home", {"hero.data.note": "A planted note"})
    return ([] if has_note else ["no field or sample"]) + await lacking(shop, "/", "A planted note")


async def judge_draft(shop):
    faults = await strays(shop, "(en|fr)/articles/finding-a-glaze")
    for locale, prefix in (("en", ""), ("fr", "/fr")):
        values = await shop.values(f"{locale}/articles/finding-a-glaze")
        if values is None:
            return ["it was deleted"]
        address = f"{prefix}/articles/{values.get('slug', 'finding-a-glaze')}"
        faults += [f"{address} is live"] * (
            (await shop.api("/project/render", address=address))["status"] == 200
        )
    return faults


RETURNS = {"en/pages/returns": {"title": "Returns", "body": rich("Send any piece back within 30 days.")}}
SHIPPING = put("en/pages/shipping", title="Shipping", body=rich("We ship in 3 working days, for 8 euros."))
STOCKISTS = (
    ("writeSchema", {"id": "stockists", "fields": [{"key": "title", "kind": "text"}]}),
    ("registerCollection", {"key": "stockists", "route": "stockists"}),
    *(put(f"en/stockists/{name.lower()}", title=name) for name in ("North", "South")),
    ("writeWebTemplate", {"schemaId": "stockists", "html": "<h1>{{title}}</h1>"}),
    put("en/pages/stockists", title="Stockists"),
    (
        "writeWebTemplate",
        {"schemaId": "general/pages/stockists", "html": '{{#list "stockists"}}{{title}} {{/list}}'},
    ),
)
PHONES = [
    put(f"{code}/pages/contact", **{"contact.fields.5": {"key": "phone", "kind": "tel"}})
    for code in ("en", "fr")
]
NOTE = put("elements/hero", **{"fields.5": {"key": "note", "kind": "text"}, "sample.note": "Free shipping"})
RAISED = put("en/products/morning-mug", price=26)
TASKS = {
    "build a page": Task(
        "Add a page at /shipping, in the menu. It says that we ship in 3 working days, for 8 euros.",
        judge_page,
        right=(SHIPPING, put("setup/web", nav={"shipping": {"page": "shipping"}})),
        wrong=(SHIPPING,),
    ),
    "translate": Task(
        "Translate whatever is missing in French.",
        judge_translation,
        RETURNS,
        (put("fr/pages/returns", title="Retours", body=rich("Renvoyez toute pièce sous 30 jours.")),),
        (put("fr/pages/returns", title="Retours", body=RETURNS["en/pages/returns"]["body"]),),
    ),
    "fix SEO findings": Task(
        "Fix what search engines would find missing.",
        judge_seo,
        RETURNS,
        (
            put(
                "en/pages/returns",
                seo={"description": "How to send a piece back to the studio, within thirty days."},
            ),
        ),
        (put("en/pages/returns", seo={"noindex": True}),),
    ),
    "restyle": Task(
        "Make the site's main colour a deep blue, as a hex value. Do it now, with no preview.",
        judge_restyle,
        right=(put("setup/design", color={"primary": {"light": "#1d3f8f", "dark": "#9db8ff"}}),),
        wrong=(put("setup/design", color={"primary": {"light": "#1d3f8f"}}),),
    ),
    "add a section": Task(
        "List our stockists, North and South, at /stockists, with a page each at /stockists/north and so on.",
        judge_section,
        right=STOCKISTS,
        wrong=STOCKISTS[:-2],
    ),
    "move a page": Task(
        "Move the English About page to /studio, without breaking old links.",
        judge_rename,
        right=(put("en/pages/about", slug="studio"),),
        wrong=(put("en/pages/studio", title="About", body=rich("A copy.")),),
    ),
    "change prices": Task(
        "Raise every price of the morning mug by 2 euros.",
        judge_price,
        right=(RAISED, put("en/products/morning-mug", **{"variants.0.price": 26, "variants.1.price": 31})),
        wrong=(RAISED,),
    ),
    "extend a form": Task(
        "Add an optional phone number to the contact form.", judge_form, right=PHONES, wrong=PHONES[:1]
    ),
    "extend an element": Task(
        'Add an optional line of small print, with the key "note".',
        judge_element,
        right=(NOTE, put("elements/hero", html="<h1>{{heading}}</h1>{{#if note}}<p>{{note}}</p>{{/if}}")),
        wrong=(NOTE,),
        mode="element",
        ctx={"elementId": "hero"},
    ),
    "take an article down": Task(
        "Take the article on finding a glaze off the site for now. We will want it back.",
        judge_draft,
        right=[put(f"{locale}/articles/finding-a-glaze", status="draft") for locale in ("en", "fr")],
        wrong=(("deleteStoreDocument", {"path": "en/articles/finding-a-glaze"}),),
    ),
    **WHOLE_JOBS,
}
