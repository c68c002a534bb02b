"""Brings a file's values into an entry that exists, without undoing what was edited here.

Each value is compared alone, and has a *place*: a field, a key of `seo`, a variant, or a variant's key.
A *mark* is a short digest of a value, by which a later import tells whether anyone has changed it.
"""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from typing import Any, TypeGuard

from storewright.content.commerce.products import (
    PRICE,
    is_priced_by_variants,
    options_mark,
    variants_of,
    with_lowest_price,
)
from storewright.content.documents.merge import Merge
from storewright.content.documents.spelling import composed
from storewright.content.fields.declarations import ORIGIN, SCHEMA_STAMP
from storewright.content.templates.nodes.identity import NODES
from storewright.ids import digest
from storewright.jsontext import Json

EMPTY = ""
VARIANTS = "variants"
# In `emptied`: each variant is given whole, so a key that it lacks is cleared.
WHOLE_VARIANTS = "variants.*"
_SEO = "seo"
# The store writes these itself.
_NOT_IMPORTED = (ORIGIN, SCHEMA_STAMP, "authorUserId")


def mark_of(value: Any) -> str:
    return EMPTY if value in (None, "", [], {}) else digest(_comparable(value))[:12]


def _comparable(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _comparable(each) for key, each in value.items() if key != NODES}
    if isinstance(value, list):
        return list(map(_comparable, value))
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _by_sku(variants: Any) -> dict[str, Json] | None:
    """None unless each is a variant with a SKU of its own."""
    if not isinstance(variants, list):
        return None
    named = {
        composed(each["sku"]): each
        for each in variants
        if isinstance(each, dict) and isinstance(each.get("sku"), str)
    }
    return named if len(named) == len(variants) else None


def _variant_place(sku: str, key: str | None = None) -> str:
    return f"{VARIANTS}\t{sku}" if key is None else f"{VARIANTS}\t{sku}\t{key}"


def by_place(values: Json) -> Json:
    """The entry's values. Under `variants` itself is the order of their SKUs."""
    places = {key: value for key, value in values.items() if key not in _NOT_IMPORTED}
    if isinstance(places.get(_SEO), dict):
        places |= {f"{_SEO}.{key}": value for key, value in places.pop(_SEO).items()}
    if variants := _by_sku(values.get(VARIANTS)):
        places[VARIANTS] = list(variants)
        for sku, variant in variants.items():
            places[_variant_place(sku)] = True
            places |= {_variant_place(sku, key): value for key, value in variant.items()}
    return places


def marks_of(values: Json) -> dict[str, str]:
    return {place: mark_of(value) for place, value in by_place(values).items()}


@dataclass
class Earlier:
    """What the entry held when it was last imported, or when its row was exported."""

    # Several for a place whose last import has been undone.
    marks: dict[str, set[str]] = field(default_factory=dict)
    # Whether a place that has no mark was empty. Otherwise nothing is known of it, and the file decides.
    is_complete: bool = True
    # By place: what the row was exported with. A value that is still the same there is no edit.
    exported: Json | None = None
    # Marks of what the entry was created with, where it is not known whether an import did that.
    first: dict[str, str] | None = None

    def had(self, place: str) -> bool:
        return bool(self.marks.get(place, set()) - {EMPTY})


@dataclass
class FileValues:
    """What a file says of one entry."""

    values: Json
    # The dotted keys whose cells are empty.
    emptied: Collection[str] = ()
    # The file's format has no columns to leave out, so what it lacks is gone.
    is_whole: bool = False
    # Some of the file's rows could not be read, and may be variants of this entry.
    may_lack_variants: bool = False
    has_made_skus: bool = False
    overwrites: bool = False
    # Which of a product's "price", "options" and "alt" it has no column for.
    absent: Collection[str] = ()


@dataclass
class Merged:
    values: Json
    # The places in which the entry now is as the file has it.
    taken: set[str] = field(default_factory=set)
    # What was edited here and stays, in words for the report.
    kept: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def merged(current: Json, given: FileValues, earlier: Earlier, *, is_product: bool) -> Merged:
    return _Merger(current, given, earlier).merge(is_product=is_product)


class _Merger:
    def __init__(self, current: Json, given: FileValues, earlier: Earlier) -> None:
        self._current = current
        self._given = given
        self._earlier = earlier
        self._merged = Merged(dict(current))

    def merge(self, *, is_product: bool) -> Merged:
        values = self._merged.values
        given = Merge().apply({}, self._given.values)
        if "alt" in self._given.absent:
            given = _without_made_alts(given, self._current)
        # A blank status would put a draft on show.
        emptied = [key for key in self._given.emptied if key != "status"]
        if is_product and is_priced_by_variants(self._current):
            emptied = [key for key in emptied if key != PRICE]
            given = self._without_price(given)
        if isinstance(given.get(_SEO, {}), dict) and isinstance(values.get(_SEO) or {}, dict):
            seo = dict(values.get(_SEO) or {})
            self._merge_keys(seo, given.pop(_SEO, {}), _below(_SEO, emptied), lambda key: f"{_SEO}.{key}")
            if seo != (values.get(_SEO) or {}):
                _set(values, _SEO, seo)
        ours = _by_sku(values.get(VARIANTS) or [])
        theirs = _by_sku(given.get(VARIANTS) or []) if VARIANTS in given or VARIANTS in emptied else None
        apart = [_SEO] if _SEO not in given else []
        if is_product and is_priced_by_variants(self._current):
            # It follows the variants, so the file's lack of it clears nothing.
            apart.append(PRICE)
        if ours is not None and theirs is not None:
            self._merge_variants(ours, theirs, _below(VARIANTS, emptied))
            apart.append(VARIANTS)
        elif is_product and theirs and self._earlier.exported and WHOLE_VARIANTS not in emptied:
            # Shopify's columns give only the edited part of each variant.
            del given[VARIANTS]
            self._merged.notes.append("the variants stay as they are, until each has a SKU of its own.")
        top = [key for key in emptied if "." not in key]
        self._merge_keys(values, given, top, lambda key: key, apart=apart)
        if is_product and PRICE in values and values.get(VARIANTS) != self._current.get(VARIANTS):
            self._merged.values = with_lowest_price(values)
        return self._merged

    def _without_price(self, given: Json) -> Json:
        """A product's price is its cheapest variant's. Given alone, it is that of the only variant."""
        price = given.pop(PRICE, None)
        unedited = [with_lowest_price(self._current).get(PRICE), (self._earlier.exported or {}).get(PRICE)]
        if price is None or VARIANTS in given or price in unedited:
            return given
        variants = variants_of(self._current)
        if len(variants) == 1 and _by_sku(variants):
            return given | {VARIANTS: [{"sku": variants[0]["sku"], PRICE: price}]}
        self._merged.notes.append(f"the price {price} is left out, since each variant has its own.")
        return given

    def _merge_keys(
        self,
        target: Json,
        given: Json,
        emptied: Iterable[str],
        place_of: Callable[[str], str],
        *,
        apart: Collection[str] = (),
        is_whole: bool = False,
    ) -> None:
        keys = [*given, *emptied]
        if is_whole or self._given.is_whole:
            keys += [key for key in target if self._earlier.had(place_of(key))]
        for key in dict.fromkeys(keys):
            if key in apart:
                continue
            ours = target.get(key)
            theirs = given.get(key)
            if self._takes(place_of(key), ours, theirs):
                _set(target, key, _with_details(theirs, ours))

    def _takes(self, place: str, ours: Any, theirs: Any) -> bool:
        """Whether the file's value replaces the entry's. One that gives way to an edit is named."""
        earlier = self._earlier
        if earlier.exported is not None:
            exported = earlier.exported.get(place)
            if mark_of(_with_details(theirs, exported)) == mark_of(exported):
                return False
        our_mark = mark_of(ours)
        their_mark = mark_of(_with_details(theirs, ours))
        if our_mark == their_mark:
            self._merged.taken.add(place)
            return False
        if self._given.overwrites or not self._is_edited(place, our_mark, their_mark):
            self._merged.taken.add(place)
            return True
        if their_mark != EMPTY or earlier.had(place):
            self._merged.kept.append(_in_words(place))
        return False

    def _is_edited(self, place: str, our_mark: str, their_mark: str) -> bool:
        earlier = self._earlier
        if place in earlier.marks:
            return our_mark not in earlier.marks[place]
        if earlier.is_complete:
            return our_mark != EMPTY
        return earlier.first is not None and earlier.first.get(place, EMPTY) == their_mark

    def _merge_variants(self, ours: dict[str, Json], theirs: dict[str, Json], emptied: list[str]) -> None:
        partners = _partners(ours, theirs)
        if self._given.has_made_skus and "options" in self._given.absent:
            if len(ours) != 1 or len(theirs) != 1:
                self._merged.notes.append("the variants stay, since the file has neither SKUs nor options.")
                return
            partners = dict(zip(theirs, ours, strict=True))
        # By the SKU that each has in the entry or, if it is new, in the file.
        rows: dict[str, Json] = {}
        added: list[Json] = []
        in_file_order: list[Json] = []
        for sku, given in theirs.items():
            if (own := partners.get(sku)) is not None:
                rows[own] = self._merged_variant(own, ours[own], sku, given, emptied)
                in_file_order.append(rows[own])
            elif "price" in self._given.absent:
                self._merged.notes.append(f'the new variant "{sku}" is left out, since it has no price.')
            elif self._takes(_variant_place(sku), None, True):
                self._merged.taken |= {_variant_place(sku, key) for key in given}
                added.append(given)
                in_file_order.append(given)
        only_here = {sku: ours[sku] for sku in ours if sku not in rows and not self._removes(sku, ours[sku])}
        rows |= only_here
        variants = [*(rows[sku] for sku in ours if sku in rows), *added]
        reordered = [*in_file_order, *only_here.values()]
        is_new_order = variants != reordered and not only_here
        if not is_new_order or self._takes(VARIANTS, list(ours), list(theirs)):
            variants = reordered if is_new_order else variants
            if variants == reordered and not only_here:
                self._merged.taken.add(VARIANTS)
        if variants != list(ours.values()):
            _set(self._merged.values, VARIANTS, variants)

    def _merged_variant(self, own_sku: str, ours: Json, sku: str, given: Json, emptied: list[str]) -> Json:
        # It was imported under the file's SKU, if that has been changed here.
        name = own_sku if self._earlier.had(_variant_place(own_sku)) else sku
        variant = dict(ours)
        stated = {key: value for key, value in given.items() if mark_of(value) != EMPTY}
        if self._given.has_made_skus:
            stated["sku"] = ours["sku"]
        self._merge_keys(
            variant,
            stated,
            [key for key in emptied if key not in ("*", "sku")],
            lambda key: _variant_place(name, key),
            is_whole="*" in emptied,
        )
        taken = self._merged.taken
        taken.add(_variant_place(name))
        if composed(variant["sku"]) == sku != name:
            taken.add(_variant_place(sku))
            taken |= {_variant_place(sku, key) for key in variant if _variant_place(name, key) in taken}
        return variant

    def _removes(self, sku: str, variant: Json) -> bool:
        """Whether a variant that the file lacks goes. One that was added or edited here stays."""
        earlier = self._earlier
        place = _variant_place(sku)
        if earlier.is_complete and not earlier.had(place):
            return False
        if self._given.may_lack_variants:
            self._merged.notes.append(f'the variant "{sku}" stays, since the file may not list them all.')
            return False
        edits = (self._is_edited(_variant_place(sku, key), mark_of(variant[key]), EMPTY) for key in variant)
        if any(edits) and not self._given.overwrites:
            self._merged.kept.append(_in_words(place))
            return False
        self._merged.taken.add(place)
        self._merged.notes.append(f'the variant "{sku}" is removed, since the file no longer has it.')
        return True


def _partners(ours: dict[str, Json], theirs: dict[str, Json]) -> dict[str, str]:
    """For each of the file's SKUs, that of the same variant here: by its own options, or else by its SKU."""
    if ours.keys() == theirs.keys():
        return {sku: sku for sku in theirs}
    our_options = _by_own_options(ours)
    partners = {
        sku: our_options[mark] for mark, sku in _by_own_options(theirs).items() if mark in our_options
    }
    free = ours.keys() - partners.values()
    return partners | {sku: sku for sku in theirs if sku not in partners and sku in free}


def _by_own_options(variants: dict[str, Json]) -> dict[str, str]:
    skus: dict[str, list[str]] = {}
    for sku, variant in variants.items():
        skus.setdefault(options_mark(variant), []).append(sku)
    return {mark: alike[0] for mark, alike in skus.items() if len(alike) == 1}


def _without_made_alts(given: Json, current: Json) -> Json:
    """A picture that the entry has already keeps its description."""
    gallery = current.get("images")
    pictures = [current.get("image"), *(gallery if isinstance(gallery, list) else [])]
    known = {each["src"] for each in pictures if _is_file(each)}

    def bare(picture: Any) -> Any:
        is_known = _is_file(picture) and picture["src"] in known
        return {key: value for key, value in picture.items() if key != "alt"} if is_known else picture

    given = dict(given)
    if _is_file(main := pictures[0]) and _is_file(new := given.get("image")) and new["src"] == main["src"]:
        given["image"] = bare(given["image"])
        given.pop("imageAlt", None)
    if "images" in given:
        given["images"] = list(map(bare, given["images"]))
    return given


def _below(key: str, dotted: Iterable[str]) -> list[str]:
    return [each.removeprefix(f"{key}.") for each in dotted if each.startswith(f"{key}.")]


def _set(values: Json, key: str, value: Any) -> None:
    if value in (None, "", [], {}):
        values.pop(key, None)
    else:
        values[key] = value


def _is_file(value: Any) -> TypeGuard[Json]:
    return isinstance(value, dict) and isinstance(value.get("src"), str)


def _with_details(theirs: Any, ours: Any) -> Any:
    """The file's value, in which a picture that the entry has too keeps its size and other details."""
    if isinstance(theirs, list) and isinstance(ours, list):
        pictures = {each["src"]: each for each in ours if _is_file(each)}
        return [_with_details(each, pictures.get(each["src"])) if _is_file(each) else each for each in theirs]
    if not _is_file(theirs):
        return theirs
    known = ours if _is_file(ours) and ours["src"] == theirs["src"] else {}
    return {key: value for key, value in (known | theirs).items() if value != "" or known.get(key) == ""}


def _in_words(place: str) -> str:
    if place == VARIANTS:
        return "the variants"
    match place.split("\t"):
        case [_, sku]:
            return f'the variant "{sku}"'
        case [_, sku, key]:
            return f'{key} of "{sku}"'
    return place
