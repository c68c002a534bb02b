"""What Yoast and Rank Math keep of a post for search engines."""

import re
from collections.abc import Mapping

from storewright.content.fields.markup import words_of
from storewright.content.importing.blogs.embeds import Tell
from storewright.content.importing.plan import present
from storewright.jsontext import Json

_TITLES = ("_yoast_wpseo_title", "rank_math_title")
_DESCRIPTIONS = ("_yoast_wpseo_metadesc", "rank_math_description")
_YOAST_NOINDEX = "_yoast_wpseo_meta-robots-noindex"
_ROBOTS = "rank_math_robots"
PRIMARY_CATEGORIES = tuple(
    f"{plugin}_primary_{taxonomy}"
    for plugin in ("_yoast_wpseo", "rank_math")
    for taxonomy in ("category", "product_cat")
)
SEO_KEYS = frozenset({*_TITLES, *_DESCRIPTIONS, _YOAST_NOINDEX, _ROBOTS, *PRIMARY_CATEGORIES})
# Yoast writes %%title%%, and Rank Math %title%.
_VARIABLE = re.compile(r"%%?([a-z_][\w-]{2,40})(?:\([^()]*+\))?%%?")


def seo_of(meta: Mapping[str, str], variables: Mapping[str, str], tell: Tell) -> Json:
    """`variables` are what the plugins' placeholders stand for in this post."""
    known = {"sep": "-", "page": "", **variables}

    def filled(found: re.Match[str]) -> str:
        if found[1] not in known:
            tell("Placeholders in titles and descriptions for search engines", found[0])
        return known.get(found[1], "")

    def first(keys: tuple[str, ...]) -> str:
        written = next((meta[key] for key in keys if meta.get(key)), "")
        return words_of(_VARIABLE.sub(filled, written)).strip("-| ")

    # Yoast's 2 means "index". Rank Math has a list in PHP's serialised form.
    is_hidden = meta.get(_YOAST_NOINDEX) == "1" or '"noindex"' in meta.get(_ROBOTS, "")
    return present(
        {"title": first(_TITLES), "description": first(_DESCRIPTIONS), "noindex": is_hidden or None}
    )
