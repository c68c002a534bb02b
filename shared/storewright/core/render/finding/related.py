"""What makes other entries like one entry."""

from storewright.content.fields.public import TAGS
from storewright.content.fields.selection import Condition
from storewright.core.render.finding.collections import Collection
from storewright.core.render.site import Site
from storewright.core.render.values import member

_MAX_TAGS = 12
# Being the same kind of thing says more than sharing a tag or a maker.
_KIND_WEIGHT = 3


async def likenesses(site: Site, locale: str, collection: str, entry_id: str) -> tuple[Condition, ...]:
    """The more of these another entry meets, the more alike it is."""
    if (entry := await site.entry(locale, collection, entry_id)) is None:
        return ()
    values = (await Collection.load(site, collection)).public.only(entry.values)
    kinds = [
        ("seo.category", member(entry.values.get("seo"), "category")),
        ("productType", values.get("productType")),
    ]
    tags = values[TAGS][:_MAX_TAGS] if isinstance(values.get(TAGS), list) else []
    traits = [*kinds * _KIND_WEIGHT, ("vendor", values.get("vendor")), *((TAGS, tag) for tag in tags)]
    return tuple(Condition(key, "in", [value]) for key, value in traits if value and isinstance(value, str))
