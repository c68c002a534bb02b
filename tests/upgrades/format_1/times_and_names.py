"""Stores times as they were typed, and names in both Unicode forms."""

from unicodedata import normalize

from tests.support.install import running_install


def nfd(text):
    return normalize("NFD", text)


async def main(env, folder):
    async with running_install(env, store="plain") as store:
        await store.ok("registerCollection", {"key": "notes", "route": nfd("écrits")})
        for path, values in {
            "en/notes/first": {"starts": "2027-03-01T23:00:00+14:00", "maker": nfd("ガラス")},
            "en/notes/second": {"starts": "2027-03-01T10:00:00Z", "maker": "ガラス"},
            "en/notes/third": {"starts": "2027-02-28T23:30:00-11:00", "slug": nfd("vieux-thé")},
            "en/pages/summer": {"title": "Summer", "slug": nfd("été")},
            "en/pages/composed": {"title": "Composed", "slug": "café"},
            "en/pages/decomposed": {"title": "Decomposed", "slug": nfd("café")},
            nfd("en/pages/한글"): {"title": "Hangul"},
        }.items():
            await store.write(path, values)
        await store.ok("setRedirect", {"from": nfd("/?q=thé"), "redirect": "/tea"})
        await store.ok("publishSite")
        await store.write("en/notes/third", {"slug": "tea"})
        await store.ok("publishSite")
