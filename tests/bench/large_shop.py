"""A published shop of any size, with pages that list its products in several ways."""

import os
import random
import tempfile
from functools import cache
from pathlib import Path

from tests.support.due import tick
from tests.support.install import SECRETS, running_install

VENDORS = [f"Vendor {number}" for number in range(20)]
_SYLLABLES = [first + vowel for first in "bdfgklmnprstv" for vowel in "aeiou"]
_WORDS = ["".join(random.Random(number).choices(_SYLLABLES, k=3)) for number in range(5000)]
# As in prose, a few words are common and most are rare.
_WEIGHTS = [1 / rank for rank in range(1, len(_WORDS) + 1)]
SEARCHED = _WORDS[40][:5]
_LINK = '<li><a href="{{@url}}">{{title}}</a> {{price}}</li>'
_FACET = "<p>{{value}} ({{count}})</p>"
_FILTERS = '(where "tags" "contains" "tag3") (where "variants.price" "<" 400)'


def _listing(filters):
    return f'<ul>{{{{#list "products" {filters} order="price" limit=24}}}}{_LINK}{{{{/list}}}}</ul>'


PAGES = {
    "all": _listing(""),
    "vendor": _listing('(where "vendor" "Vendor 7")'),
    "filtered": _listing(_FILTERS),
    "rare": _listing('(where "vendor" "Vendor 7") (where "tags" "in" "tag3" "tag4" "tag5" "tag6" "tag7")'),
    "facets": _listing(_FILTERS)
    + f'{{{{count "products" {_FILTERS}}}}}'
    + "".join(
        f'{{{{#each (facets "products" "{key}" {_FILTERS})}}}}{_FACET}{{{{/each}}}}'
        for key in ("vendor", "tags")
    ),
    "search": f'<ul>{{{{#list "products" search="{SEARCHED}" limit=24}}}}{_LINK}{{{{/list}}}}</ul>',
}


def product(number):
    chance = random.Random(number)
    price = chance.randrange(500, 50_000) / 100
    return {
        "title": " ".join(chance.choices(_WORDS, k=3)).capitalize(),
        "vendor": VENDORS[number % len(VENDORS)],
        "tags": [f"tag{each}" for each in chance.sample(range(50), 3)],
        "description": {
            "type": "html",
            "value": f"<p>{' '.join(chance.choices(_WORDS, _WEIGHTS, k=60))}</p>",
        },
        "variants": [
            {"sku": f"P{number}-{size}", "options": {"size": size}, "price": round(price + extra, 2)}
            for size, extra in (("S", 0), ("L", 5))
        ],
    }


@cache
def _folder():
    return tempfile.TemporaryDirectory()


async def large_shop(size):
    """The settings of an install whose sample store has this many more products. It is made once a run."""
    data = Path(os.environ.get("BENCH_SHOPS") or _folder().name, str(size))
    env = {"STOREWRIGHT_DATA": str(data)}
    if not data.exists():
        async with running_install(env) as shop:
            shop.http.timeout = None
            await fill(shop, size)
            await tick(shop, after=120, budget=600)
    return SECRETS | env | {"NO_GCE_CHECK": "true"}


async def fill(shop, size):
    schema = await shop.ok("readStoreDocument", {"path": "schemas/products"})
    fields = [*schema["values"]["fields"], {"key": "vendor", "kind": "text", "general": True}]
    fields.append({"key": "tags", "kind": "list", "general": True, "of": {"kind": "text"}})
    await shop.write("schemas/products", {"fields": fields}, schema["rev"])
    for name, html in PAGES.items():
        await shop.write(f"en/pages/{name}", {"title": name})
        await shop.api("/admin/create", path=f"templates/web/general/pages/{name}", values={"html": html})
    for start in range(0, size, 100):
        writes = [
            {"path": f"en/products/p{number}", "rev": 0, "values": product(number)}
            for number in range(start, min(start + 100, size))
        ]
        await shop.api("/admin/replace", writes=writes)
    assert (await shop.ok("publishSite"))["conflicts"] == []
