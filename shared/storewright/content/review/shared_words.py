"""The words of menus and forms that another language writes just as English does."""

_EVERYWHERE = frozenset(
    {"blog", "e-mail", "email", "faq", "facebook", "instagram", "linkedin", "pinterest", "tiktok", "youtube"}
)
_BY_LANGUAGE = {
    "de": {"name", "newsletter", "shop", "team"},
    "es": {"color", "total"},
    "fr": {
        *("articles", "collections", "contact", "date", "description", "menu", "message"),
        *("note", "options", "page", "photos", "services", "total"),
    },
    "it": {"home", "menu", "newsletter", "privacy"},
    "nl": {"contact", "home", "menu", "team"},
    "pt": {"menu", "total"},
}


def is_shared_word(text: str, one: str, other: str) -> bool:
    """Whether two locales both have this word, so that it is no sign of a forgotten translation."""
    languages = {locale.partition("-")[0] for locale in (one, other)} - {"en"}
    word = text.lower()
    return word in _EVERYWHERE or all(word in _BY_LANGUAGE.get(each, ()) for each in languages)
