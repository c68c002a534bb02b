"""Reads a page of entries, and makes an export's rows of them."""

from typing import Self

from storewright.api.contracts.route import StoreBody
from storewright.content.commerce.products import variants_by_sku, with_derived
from storewright.content.documents.paths import DocPath
from storewright.content.exporting.cells import Cell
from storewright.content.exporting.columns import Column, columns_of, header_of, row_of
from storewright.content.exporting.shopify import HEADER, has_more_options, shopify_rows
from storewright.content.exporting.stamps import Source
from storewright.content.importing.plan import ExportedFrom
from storewright.content.templates.nodes.identity import without_node_ids
from storewright.core.calls import Call
from storewright.core.commits.originals import as_read, entry_status, fetch_originals
from storewright.core.lookahead import looking_ahead
from storewright.core.routing.domain_lists import domains_of
from storewright.core.space import Space, View
from storewright.core.stock.counters import Stock, Variant
from storewright.frozen import frozen
from storewright.jsontext import Json
from storewright.storage.records import DocumentStore


async def _read(view: View, paths: list[DocPath]) -> list[tuple[Source, Json]]:
    """Those of the documents that exist, as an editor sees them."""
    space = view.space
    await view.fetch(map(space.document, paths))
    await fetch_originals(view, paths)
    entries = []
    for path in paths:
        if (document := await view.document(path)) is None:
            continue
        values = with_derived(path.folder, without_node_ids(await as_read(view, path, document["values"])))
        status = await entry_status(view, path) or values.get("status") or "published"
        version = ExportedFrom(space.env, path.locale, document["rev"])
        entries.append(
            (Source(space.store_id, path.collection, path.id, version), values | {"status": status})
        )
    return entries


@frozen
class OwnRows:
    columns: list[Column]
    # The language that was asked for, whose rows show an entry's original until it is translated.
    locale: str
    # The others, in which only translations get rows.
    others: list[str]

    @classmethod
    async def of(cls, edition: View, folder: str, every_language: bool) -> Self:
        locale, _, collection = folder.partition("/")
        schema = await edition.values(DocPath("schemas", collection)) or {}
        others = [each for each in await edition.locales() if each != locale] if every_language else []
        return cls(columns_of(schema.get("fields", [])), locale, others)

    @property
    def header(self) -> list[Cell]:
        return header_of(self.columns)

    async def rows(self, view: View, paths: list[DocPath], notes: list[str]) -> list[list[Cell]]:
        if self.others:
            paths = [path.in_locale(locale) for path in paths for locale in (self.locale, *self.others)]
        return [
            row_of(self.columns, source, source.version.locale if self.others else self.locale, values)
            for source, values in await _read(view, paths)
        ]


@frozen
class ShopifyRows:
    site: str

    @classmethod
    async def of(cls, call: Call, body: StoreBody) -> Self:
        domains = await domains_of(call.view(body), call.hosts)
        return cls(call.hosts.origin_of(Space(body.store_id, "prod"), domains) or "")

    @property
    def header(self) -> list[Cell]:
        return HEADER

    async def rows(self, view: View, paths: list[DocPath], notes: list[str]) -> list[list[Cell]]:
        products = await _read(view, paths)
        variants = [Variant(source.id, sku) for source, values in products for sku in variants_by_sku(values)]

        async def count(documents: DocumentStore) -> dict[Variant, int | None]:
            stock = Stock(View(documents, view.space), looks_ahead=True)
            return {variant: await stock.left(variant) for variant in variants}

        await Stock(view).prepare(variants)
        counts = await looking_ahead(view, count)
        rows = []
        for source, values in products:
            left = {
                each["sku"]: counts[Variant(source.id, sku)] for sku, each in variants_by_sku(values).items()
            }
            stock = {sku: held for sku, held in left.items() if held is not None}
            rows += shopify_rows(source, values, stock, self.site)
            if has_more_options(values):
                notes.append(f'"{source.id}" has more than the three options that Shopify\'s columns hold.')
        return rows
