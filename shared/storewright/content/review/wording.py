"""Signals about the words and ids that templates hold, and the translations that they use."""

from collections import Counter
from collections.abc import Iterator, Sequence

from storewright.content.documents.keys import value_at
from storewright.content.review.outline import Finding, Outline, named, quoted
from storewright.content.review.texts import ACCEPTED
from storewright.content.review.units import Unit
from storewright.content.words.table import built_in_word, groups

_PATH = "setup/translations"


def wording_signals(outline: Outline, units: Sequence[Unit]) -> Iterator[Finding]:
    for unit in units:
        key = "data" if unit.path.startswith("templates/store/") else "html"
        if unit.literal_ids:
            label = f"It is tied to one entry by {named(unit.literal_ids)}. A reference field would not be."
            yield Finding("templates.literalId", unit.path, label, key)
        if unit.literal_texts:
            label = f"It holds {named([*map(quoted, unit.literal_texts)])}, which editors cannot change."
            yield Finding("templates.literalText", unit.path, label, key)
    translations = outline.setting("translations")
    used = {key for unit in units for key in unit.texts}
    for key in used - {""}:
        for locale in outline.routing.locales:
            name = key.rstrip(".")
            if built_in_word(locale, name):
                continue
            wanted = dict if key.endswith(".") else str
            if not isinstance(value_at(translations, [locale, *name.split(".")]), wanted):
                users = [unit.path for unit in units if key in unit.texts]
                label = f"{{{{t {quoted(name)}}}}} has no text in {locale}."
                yield Finding("translations.missing", _PATH, label, f"{locale}.{name}", users)
    # A key that is wholly a binding could name any text.
    if "" in used:
        return
    uses = translation_uses(outline, units)
    # The product reads these groups itself.
    built_in = {*groups(), ACCEPTED}
    for group in uses:
        if not uses[group] and group not in built_in:
            locale = next(code for code, texts in translations.items() if group in _groups(texts))
            label = f"No template uses the texts under {quoted(group)}."
            yield Finding("translations.unused", _PATH, label, f"{locale}.{group}")


def translation_uses(outline: Outline, units: Sequence[Unit]) -> dict[str, int]:
    """How many templates and elements use each top-level group of texts."""
    uses = Counter(group for unit in units for group in {key.partition(".")[0] for key in unit.texts})
    return {
        group: uses[group] for texts in outline.setting("translations").values() for group in _groups(texts)
    }


def _groups(texts: object) -> list[str]:
    return list(texts) if isinstance(texts, dict) else []
