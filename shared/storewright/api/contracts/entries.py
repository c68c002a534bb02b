"""One entry in all its languages: making it, and where it stands."""

from typing import NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from storewright.api.contracts.route import Route, StoreBody, WriteBody, Written


class AddEntryBody(WriteBody):
    collection: str
    locale: str | None = Field(default=None, description="The title's language. Absent, the default.")
    title: str = Field(min_length=1, max_length=1000)
    copy_of: str | None = Field(default=None, description="The id of an entry to copy, in every language.")


class AddedEntry(Written):
    path: str
    id: str
    changeId: str


class ReadEntryBody(StoreBody):
    collection: str
    id: str


class EntryLanguage(TypedDict):
    locale: str
    # 0 if the entry has no document in this language.
    rev: int
    # In the working copy. Absent if the entry has no page in this language.
    address: NotRequired[str]
    # Whether visitors see this language's own document.
    isLive: bool
    # Where they find the entry in this language, translated or not.
    liveAddress: NotRequired[str]
    # Whether the working copy differs from the live site.
    isChanged: bool


class EntryStanding(TypedDict):
    languages: list[EntryLanguage]
    # For each of a product's SKUs that was renamed since it was published: the one that is still sold.
    liveSkus: dict[str, str]


class SlugBody(StoreBody):
    text: str = Field(max_length=1000)


class MadeSlug(TypedDict):
    # Empty if the text has no letter or digit.
    slug: str


ADD_ENTRY = Route(
    "/admin/entries/add",
    "Make a draft, or a copy of an entry, under a free id that is made from its title.",
    AddEntryBody,
    AddedEntry,
    needs="content.write",
    also_needs=("store.read",),
    changes_env=True,
    writes_documents=True,
)
READ_ENTRY = Route(
    "/admin/entries/read",
    "Tell in which languages an entry is written, at which addresses, and what of it is live.",
    ReadEntryBody,
    EntryStanding,
    needs="store.read",
)
MAKE_SLUG = Route("/admin/entries/slug", "Make a slug of a text.", SlugBody, MadeSlug, needs="store.read")
