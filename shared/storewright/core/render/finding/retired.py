"""The entries whose page a redirect hides. Nobody can read them, so no search or feed has them."""

from storewright.core.render.site import Site


async def retired_entries(site: Site, locale: str, collection: str) -> tuple[str, ...]:
    retired = set()
    for source, rule in (await site.reader.overriding_redirects()).items():
        if not (rule.get("redirect") or locale in rule.get("redirects", ())):
            continue
        # A rule without a locale's prefix holds in every locale.
        for address in {source, site.routing.prefix(locale) + source}:
            target = await site.resolve(address)
            entry = target.entry
            if entry and not target.category and (target.locale, entry.collection) == (locale, collection):
                retired.add(entry.id)
    return tuple(sorted(retired))
