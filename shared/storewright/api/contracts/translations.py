"""What the check of a store's languages cannot read in its documents."""

from pydantic import Field
from typing_extensions import TypedDict

from storewright.api.contracts.route import Route, StoreBody

MAX_PATHS = 100


class TranslationSourcesBody(StoreBody):
    paths: list[str] = Field(
        max_length=MAX_PATHS, description="Originals, or setup/translations, setup/web and setup/data."
    )


class OutdatedTranslation(TypedDict):
    # As it was asked for.
    path: str
    locale: str
    # What each text was translated from, by its key. A row of a list is "[its key or index]".
    sources: dict[str, str]


class TranslationSources(TypedDict):
    outdated: list[OutdatedTranslation]


class BuiltInWords(TypedDict):
    # By their keys in setup/translations.
    words: dict[str, str]


READ_SOURCES = Route(
    "/admin/translations/sources",
    "Say which texts have changed in the default locale since they were translated.",
    TranslationSourcesBody,
    TranslationSources,
    needs="store.read",
)
READ_BUILT_IN = Route(
    "/admin/translations/built-in",
    "List the English words that the site shows until setup/translations replaces them.",
    StoreBody,
    BuiltInWords,
    needs="store.read",
)
