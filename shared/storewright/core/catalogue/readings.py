"""The ways in which one document is read. They differ for a translation, which its original governs."""

import sqlite3
from collections.abc import Mapping
from datetime import tzinfo
from functools import cached_property

from storewright.content.commerce.products import PRODUCTS, with_derived
from storewright.content.documents.moments import zone_of
from storewright.content.documents.paths import WEB_SETTINGS, DocPath
from storewright.content.fields.declarations import SCHEMA_STAMP
from storewright.content.fields.general import with_general
from storewright.content.fields.public import PublicFields, html_in, listing_template_id
from storewright.content.routing.addresses import slug_of
from storewright.content.templates.nodes.identity import without_node_ids
from storewright.core.catalogue.tables import unpack, values_of
from storewright.core.render.entries import shown_product, shown_translation
from storewright.jsontext import Json

# Each is a bit, so that what several readings agree on is indexed once.
STORED = 1
# With the original's general values.
EDITED = 2
# With the original's schedule and prices too, as visitors get it.
SHOWN = 4
EVERY_READING = STORED | EDITED | SHOWN


class Documents:
    """The catalogue's documents or, given the `former` bodies of some, all as they were before a change."""

    def __init__(self, db: sqlite3.Connection, former: Mapping[DocPath, bytes | None] | None = None) -> None:
        self._db = db
        self._former = former or {}
        self._schemas: dict[str, Json | None] = {}
        self._public: dict[str, PublicFields] = {}
        self._elements: dict[str, str] = {}

    def values(self, path: DocPath) -> Json | None:
        if path in self._former:
            body = self._former[path]
            return unpack(body) if body else None
        return values_of(self._db, path)

    @cached_property
    def default_locale(self) -> str | None:
        row = self._db.execute("SELECT name FROM documents WHERE folder = 'store'").fetchone()
        roots = (
            [DocPath("store", row[0])] if row else [each for each in self._former if each.folder == "store"]
        )
        root = self.values(roots[0]) if roots else None
        return next(iter(root.get("locales") or ()), None) if root else None

    @cached_property
    def zone(self) -> tzinfo:
        return zone_of(self.values(WEB_SETTINGS))

    def schema(self, collection: str) -> Json | None:
        if collection not in self._schemas:
            self._schemas[collection] = self.values(DocPath("schemas", collection))
        return self._schemas[collection]

    def element_html(self, name: str) -> str:
        if name not in self._elements:
            # A placement may name anything at all.
            self._elements[name] = (
                html_in(self.values(DocPath("elements", name))) if name.isprintable() else ""
            )
        return self._elements[name]

    def public_in(self, collection: str) -> PublicFields:
        if collection not in self._public:
            template = self.values(DocPath("templates/web", collection))
            listing = self.values(DocPath("templates/web", listing_template_id(collection)))
            self._public[collection] = PublicFields.of(
                collection, template, self.schema(collection), listing, self.element_html
            )
        return self._public[collection]

    def public_of(self, path: DocPath) -> PublicFields:
        """What visitors are shown of an entry, which may have a template or a schema of its own."""
        shared = self.public_in(path.collection)
        own = path.schema_ids[0]
        return shared.for_entry(
            self.values(DocPath("templates/web", own)),
            self.values(DocPath("schemas", own)),
            self.element_html,
        )

    def readings(self, path: DocPath, wanted: int = EVERY_READING) -> dict[int, Json]:
        """The document's values as filters see them, by reading; none if there is no such document."""
        if (stored := self.values(path)) is None:
            return {}
        stored = without_node_ids(stored)
        if not path.is_content:
            return dict.fromkeys((STORED, EDITED, SHOWN), stored)
        stored = stored | {"slug": slug_of(path.id, stored)}
        edited = stored
        shown = stored
        original = None
        if wanted != STORED and self.default_locale and path.locale != self.default_locale:
            original = self.values(path.in_locale(self.default_locale))
        if original is not None:
            own_schema = self.values(DocPath("schemas", path.schema_ids[0]))
            schema = own_schema or self.schema(path.collection)
            edited = with_general(stored, original, schema["fields"] if schema else [])
            stamped = schema if SCHEMA_STAMP in original else self.schema(path.collection)
            shown = shown_translation(stored, original, stamped)
            # A general slug that the original lacks has gone from both.
            edited = edited | {"slug": slug_of(path.id, edited)}
            shown = shown | {"slug": slug_of(path.id, shown)}
        if path.collection == PRODUCTS:
            shown = shown_product(shown, original)
        return {
            STORED: with_derived(path.folder, stored),
            EDITED: with_derived(path.folder, edited),
            SHOWN: shown,
        }
