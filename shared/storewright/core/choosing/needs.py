"""What chosen documents need and the live site lacks, and whether taking it along changes other pages.

What is live already is not needed, however it has been edited. Its edits still go with a page that is
named by its path, if no other page uses it: they are that page's own.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from storewright.api.contracts.history import Needed
from storewright.content.commerce.products import PRODUCTS
from storewright.content.comparison.headlines import title_in
from storewright.content.comparison.vocabulary import in_words, language
from storewright.content.design.tokens import DEFAULTS
from storewright.content.documents.keys import MISSING
from storewright.content.documents.parts import PartKey, part_at
from storewright.content.documents.paths import LAYOUT_PATH, REGISTRY, DocPath
from storewright.content.documents.spelling import spellings
from storewright.content.documents.status import is_visible
from storewright.content.fields.declarations import declarations
from storewright.content.fields.placements import placed_ids
from storewright.content.fields.records import FieldDeclaration
from storewright.content.fields.typed import is_placement
from storewright.content.fields.values import walk
from storewright.content.guards.settings_used import SettingKey, settings_named_by, words_of_options
from storewright.content.guards.uses import named_by, referenced_by
from storewright.content.routing.addresses import slug_of
from storewright.core.calls import Call
from storewright.core.choosing.marks import in_pages, with_marks
from storewright.core.choosing.other_pages import OtherPages
from storewright.core.choosing.selection import NOTHING, Carried, carried_values
from storewright.core.commits.originals import original_of
from storewright.core.commits.slugs import locate
from storewright.core.commits.template_tags import quoted_names, tags_in
from storewright.core.commits.unpublished import published_base
from storewright.core.space import View
from storewright.jsontext import Json, same

_LAYOUT = DocPath.stored(LAYOUT_PATH)
_SHARED_BY_ELEMENTS = DocPath("setup", "elements")
_TRANSLATIONS = DocPath("setup", "translations")
_KEY_CHARACTERS = 64
_NAMED = {
    "element": ("elements", "the element"),
    "file": ("files", "the file"),
    "mail": ("templates/store", "the e-mail"),
    "service": ("services", "the service"),
}


@dataclass(frozen=True)
class _Asker:
    """The chosen thing on whose behalf something is looked at."""

    name: str
    # It was named by its path, so all of its own edits are meant.
    takes_own_edits: bool
    # It is reached through something that stays as it is live, so nothing further may change other pages.
    is_through_live: bool = False


class _Want(NamedTuple):
    path: DocPath
    # As the object of "needs".
    what: str
    # Only this part of the document.
    key: PartKey = ()
    setting: SettingKey | None = None


class Needs:
    """Adds to `documents`. `named` are the documents that were chosen by path, changed or not."""

    def __init__(
        self, call: Call, demo: View, documents: dict[DocPath, Carried], named: set[DocPath]
    ) -> None:
        self._call = call
        self._demo = demo
        self._prod = demo.in_env("prod")
        self._documents = documents
        self._named = named
        self._chosen = {path.family for path in (*documents, *named)}
        self._pending: list[tuple[DocPath, _Asker]] = []
        self._walked: set[tuple[DocPath, _Asker | None]] = set()
        self._pages: OtherPages | None = None
        self._others: dict[tuple[DocPath, SettingKey | None], str] = {}
        # The short texts of the chosen entries. One may choose a fixed word, as in {{t "size" size}}.
        self._texts: dict[str, _Asker] = {}
        self.also_publishes: list[Needed] = []
        self.brings: list[Needed] = []

    async def follow(self, with_other_work: Iterable[DocPath]) -> None:
        for path in with_other_work:
            if path not in self._named:
                await self._note_other_work(path)
        for some in in_pages(sorted({*self._documents, *self._named})):
            view = await with_marks(self._demo, some)
            for path in some:
                if (values := await self._values(view, path)) is not None:
                    asker = _Asker(_name(path, values), takes_own_edits=path in self._named)
                    await self._walk(path, values, await published_base(view, path), asker)
        while self._pending:
            path, asker = self._pending.pop()
            if (values := await self._values(self._demo, path)) is not None:
                await self._walk(path, values, await published_base(self._demo, path), asker)

    async def _values(self, view: View, path: DocPath) -> Json | None:
        """The document as it will have been published."""
        base = await published_base(view, path)
        if path not in self._documents:
            return base
        return await carried_values(view, path, self._documents[path], base)

    async def _note_other_work(self, path: DocPath) -> None:
        name = _name(path, await self._demo.only([]).stored(path))
        why = f"In {name}, the change builds on earlier work that is not live, which goes with it."
        live = await self._call.catalogues.edition(self._prod.space) if not path.is_content else None
        others = await OtherPages(live, self._chosen - {path.family}).using(path) if live else ""
        self._note(path, why, others)

    async def _walk(self, path: DocPath, values: Json, base: Json | None, asker: _Asker) -> None:
        if path.is_content:
            await self._entry_needs(path, values, asker)
            await self._references(path, values, base, asker)
            if await self._is_unpublished(_TRANSLATIONS):
                texts = (
                    each for each in walk(values) if isinstance(each, str) and len(each) < _KEY_CHARACTERS
                )
                self._texts |= dict.fromkeys(texts, asker)
        elif path.folder == "elements" and await self._prod.stored(_SHARED_BY_ELEMENTS) is None:
            await self._need(_Want(_SHARED_BY_ELEMENTS, "the styles that elements share"), asker)
        named = [(*_NAMED[kind], name) for kind, name in named_by(path, values) if kind in _NAMED]
        named += [(*_NAMED["element"], name) for name in _quoted_in_tags(path, values)]
        wants = [_Want(DocPath(folder, name), f"{noun} “{name}”") for folder, noun, name in sorted(named)]
        wants = [want for want in wants if want.path.id.isprintable()]
        await self._demo.fetch(self._demo.space.unpublished(want.path) for want in wants)
        for want in wants:
            await self._use(want, asker, is_lacking=await self._falls_short(want.path, values))
        for setting in sorted(settings_named_by(values)):
            await self._setting(setting, asker)

    async def _falls_short(self, path: DocPath, user: Json) -> bool:
        """Whether it is live as a private file, or as an element without a field that the user fills in."""
        if not await self._is_unpublished(path):
            return False
        live = await self._prod.stored(path) or {}
        wanted = await self._demo.stored(path) or {}
        if path.folder == "files":
            return bool(live.get("private")) and not wanted.get("private")
        added = {each["key"] for each in wanted.get("fields") or ()}
        added -= {each["key"] for each in live.get("fields") or ()}
        placements = (each for each in walk(user) if is_placement(each) and each["id"] == path.id)
        return any(isinstance(each.get("data"), dict) and added & each["data"].keys() for each in placements)

    async def _entry_needs(self, path: DocPath, values: Json, asker: _Asker) -> None:
        demo = self._demo
        prod = self._prod
        collection = in_words(path.collection)
        if path.locale not in await prod.locales():
            words = language(path.locale)
            await self._need(_Want(demo.space.root, f"the language {words}", ("locales", path.locale)), asker)
            await self._need(_Want(_TRANSLATIONS, f"the fixed words in {words}", (path.locale,)), asker, "")
        await self._registry(path, values, asker)
        if path.collection == PRODUCTS and await self._is_unpublished(_TRANSLATIONS):
            for setting in sorted(words_of_options(values)):
                await self._setting(setting, asker)
        for folder, noun in (("schemas", "fields"), ("templates/web", "template")):
            own, shared = (DocPath(folder, name) for name in path.schema_ids)
            if await demo.stored(own) is not None:
                await self._use(_Want(own, f"its own {noun}"), asker)
            elif await prod.stored(shared) is None:
                await self._need(_Want(shared, f"the {noun} of {collection}"), asker)
            elif folder == "templates/web":
                self._follow(shared, replace(asker, takes_own_edits=False, is_through_live=True))
            if folder == "schemas":
                await self._fields(own if await demo.stored(own) else shared, values, asker)
        if await prod.stored(_LAYOUT) is None:
            await self._need(_Want(_LAYOUT, "the layout"), asker)
        # Without its original, a translation would be live even if its entry is a draft.
        original = await original_of(demo, path)
        if original != path and original not in self._documents and await prod.stored(original) is None:
            await self._need(_Want(original, f"its {language(original.locale)} version"), asker, "")
        holder = await locate(prod, path.locale, path.collection, slug_of(path.id, values))
        if holder and holder != path:
            name = _name(holder, await prod.stored(holder))
            key = ("slug",) if await demo.stored(holder) is not None else ()
            others = "" if holder.family in self._chosen else name
            await self._need(_Want(holder, f"the address that {name} gives up", key), asker, others)

    async def _registry(self, path: DocPath, values: Json, asker: _Asker) -> None:
        if not await self._is_unpublished(REGISTRY):
            return
        row = ("collections", path.collection)
        live = await self._prod.stored(REGISTRY)
        if part_at(live, row) is MISSING:
            what = f"the collection {in_words(path.collection)}"
            await self._need(_Want(REGISTRY, what, row), asker, "")
            groups = part_at(await self._demo.stored(REGISTRY), (*row, "groups"))
            for group in groups if isinstance(groups, list) else ():
                if part_at(live, ("groups", group)) is MISSING:
                    await self._need(_Want(REGISTRY, what, ("groups", group)), asker, "")
        elif isinstance(category := part_at(values, ("seo", "category")), str):
            key = (*row, "categories", category)
            if part_at(live, key) is MISSING:
                await self._need(_Want(REGISTRY, f"the category “{in_words(category)}”", key), asker, "")

    async def _fields(self, schema: DocPath, values: Json, asker: _Asker) -> None:
        """The fields that the entry fills in, and that the live schema lacks or has as another kind."""
        if not await self._is_unpublished(schema) or (stored := await self._prod.stored(schema)) is None:
            return
        live = {field["key"]: field for field in stored["fields"]}
        for field in (await self._demo.stored(schema) or {}).get("fields", ()):
            if values.get(name := field["key"]) is None:
                continue
            want = _Want(schema, f"the field “{field.get('label') or in_words(name)}”", ("fields", name))
            old = _kinds(live[name]) if name in live else {}
            new = _kinds(field)
            if any(new[key] != old[key] for key in new.keys() & old.keys()):
                await self._need(want, asker)
            elif new.keys() - old.keys():
                await self._need(want, asker, "")

    async def _references(self, path: DocPath, values: Json, base: Json | None, asker: _Asker) -> None:
        """The entries that it newly refers to. A link is no such need: a review says that it is dead."""
        demo = self._demo
        fields = await demo.fields(path) or []
        placed = [DocPath("elements", name) for name in placed_ids(values) if name.isprintable()]
        elements = {each.id: (await demo.stored(each) or {}).get("fields") or [] for each in placed}
        things = referenced_by(values, fields, elements) - referenced_by(base or {}, fields, elements)
        for collection, entry_id in sorted(thing.entry for thing in things if thing.entry):
            if not entry_id.isprintable() or "/" in entry_id:
                continue
            for locale in dict.fromkeys((await demo.default_locale(), path.locale)):
                entry = DocPath(f"{locale}/{collection}", entry_id)
                if entry in self._documents or not await self._is_unpublished(entry):
                    continue
                wanted = await demo.stored(entry)
                if wanted and is_visible(wanted, await demo.now()) and await self._prod.stored(entry) is None:
                    name = _name(entry, wanted)
                    others = (
                        "" if entry.family in self._chosen else f"the pages that list {in_words(collection)}"
                    )
                    await self._need(_Want(entry, f"{name}, which is not live yet"), asker, others)
                elif locale == await demo.default_locale():
                    break

    async def _setting(self, setting: SettingKey, asker: _Asker) -> None:
        path = DocPath("setup", setting.document)
        if not await self._is_unpublished(path):
            return
        keys: list[PartKey]
        has_default = False
        if setting.document == "translations":
            what = f"the fixed words “{setting.name}”"
            locales = (await self._values(self._demo, self._demo.space.root) or {})["locales"]
            keys = [(locale, *name.split(".")) for locale in locales for name in spellings(setting.name)]
        elif setting.document == "design":
            group, _, name = setting.name.partition("-")
            what = f"the design's {group} “{name}”"
            keys = [(group, name)]
            has_default = name in DEFAULTS.get(group, ())
        else:
            what = "the currency"
            keys = [(setting.name,)]
        live = await self._prod.stored(path)
        for key in keys:
            is_missing = part_at(live, key) in (MISSING, None) and not has_default
            if is_missing and await self._need(_Want(path, what, key, setting), asker):
                # One token may be made of another.
                for inner in settings_named_by({"": part_at(await self._demo.stored(path), key)}):
                    await self._setting(inner, asker)
            elif path == _TRANSLATIONS and isinstance(words := part_at(live, key), dict):
                await self._chosen_words(key, words)

    async def _chosen_words(self, key: PartKey, live: Json) -> None:
        wanted = part_at(await self._demo.stored(_TRANSLATIONS), key)
        for name in wanted if isinstance(wanted, dict) else ():
            if name not in live and name in self._texts:
                want = _Want(_TRANSLATIONS, f"the fixed words “{name}”", (*key, name))
                await self._need(want, self._texts[name], "")

    async def _use(self, want: _Want, asker: _Asker, *, is_lacking: bool = False) -> None:
        """Takes a document that the live site lacks. One that it has goes only as the asker's own."""
        path = want.path
        if await self._is_unpublished(path):
            if is_lacking or await self._prod.stored(path) is None:
                await self._need(want, asker)
            elif asker.takes_own_edits:
                await self._need(want, replace(asker, is_through_live=True))
        if path not in self._documents and path.folder in ("elements", "templates/web"):
            self._follow(path, replace(asker, is_through_live=True))

    async def _need(self, want: _Want, asker: _Asker, others: str | None = None) -> bool:
        """Tells whether it has added anything. `others` are the pages that change with it, if known."""
        path = want.path
        carried = self._documents.get(path)
        if not await self._is_unpublished(path) or (carried and not want.key and carried.parts is None):
            return False
        document = await self._demo.document(path)
        wanted = part_at(document["values"] if document else None, want.key)
        # Only an entry that stands in the way is needed gone.
        if wanted is MISSING and not path.is_content:
            return False
        if same(wanted, part_at(await self._values(self._demo, path), want.key)):
            return False
        if others is None:
            others = await self._other_pages(want)
        if others and asker.is_through_live:
            return False
        if document is None or not want.key:
            self._documents[path] = Carried(document["rev"] if document else None)
            self._follow(path, replace(asker, is_through_live=False))
        else:
            self._documents[path] = (carried or NOTHING).with_parts(document["rev"], [want.key])
        self._note(path, f"{asker.name[:1].upper()}{asker.name[1:]} needs {want.what}.", others)
        return True

    def _note(self, path: DocPath, why: str, others: str) -> None:
        needed = Needed(path=str(path), why=f"{why} That also changes {others}." if others else why)
        notes = self.also_publishes if others else self.brings
        # One thing may be several parts, such as a word in each language.
        if notes[-1:] != [needed]:
            notes.append(needed)

    def _follow(self, path: DocPath, asker: _Asker) -> None:
        if (key := (path, replace(asker, name=""))) not in self._walked:
            self._walked.add(key)
            self._pending.append((path, asker))

    async def _is_unpublished(self, path: DocPath) -> bool:
        return await self._demo.record(self._demo.space.unpublished(path)) is not None

    async def _other_pages(self, want: _Want) -> str:
        if self._pages is None:
            self._pages = OtherPages(await self._call.catalogues.edition(self._prod.space), self._chosen)
        if (key := (want.path, want.setting)) not in self._others:
            self._others[key] = await self._pages.using(*key)
        return self._others[key]


def _name(path: DocPath, values: Json | None) -> str:
    if path.is_content:
        return f"“{title_in(values) or in_words(path.id)}”"
    if path == _LAYOUT:
        return "the layout"
    nouns = {"templates/web": "the template", "schemas": "the fields of", "setup": "the settings"}
    nouns |= dict(_NAMED.values())
    return f"{nouns.get(path.folder, 'the setting')} “{in_words(path.id.rpartition('/')[2])}”"


def _kinds(field: FieldDeclaration) -> dict[str, tuple[object, ...]]:
    """What decides how the field's values, and those inside it, are read."""
    return {key: (each["kind"], each.get("collection_ref")) for key, each in declarations([field])}


def _quoted_in_tags(path: DocPath, values: Json) -> set[str]:
    """A tag may choose its element, as in `(if wide "hero" "banner")`. Another name finds no document."""
    if path.folder not in ("templates/web", "elements"):
        return set()
    tags = [tag for tag in tags_in(values.get("html") or "") if "element" in tag]
    return {name for tag in tags for spelling in spellings(tag) for name in quoted_names(spelling)}
