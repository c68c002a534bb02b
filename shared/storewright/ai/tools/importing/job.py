"""Writes a file's entries into a store. Every step is safe to repeat, so a job can start at any of them."""

import asyncio
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import count
from typing import NamedTuple, Self
from urllib.parse import urlsplit

from storewright.ai.tools.importing.media import MediaCopier
from storewright.ai.tools.importing.options import ImportOptions
from storewright.ai.tools.importing.report import ImportReport
from storewright.ai.tools.importing.structure import ORIGIN, prepare
from storewright.ai.tools.kit.rewrite import until_current
from storewright.ai.tools.kit.slow_work import stoppable
from storewright.ai.tools.kit.tool import ToolContext
from storewright.api.contracts.routing import SET_REDIRECTS
from storewright.api.contracts.routing_shapes import Redirect
from storewright.api.contracts.stock import SET_STOCK, StockCount
from storewright.content.commerce.products import is_products_folder, price_problems
from storewright.content.documents.limits import MAX_BATCH
from storewright.content.documents.paths import REGISTRY
from storewright.content.fields.declarations import with_built_ins
from storewright.content.fields.records import FieldDeclaration
from storewright.content.fields.values import ValueCheck
from storewright.content.importing.plan import Item, Plan
from storewright.content.importing.sheets import fields_by_column, read_sheet
from storewright.content.importing.shopify import COLUMNS, is_shopify, read_shopify
from storewright.content.importing.tables import column_key, read_table
from storewright.content.importing.wordpress import read_wordpress
from storewright.content.routing.addresses import Routing
from storewright.errors import ApiError
from storewright.jsontext import Json

_ROW_FAULTS = ("invalid", "conflict", "too_large")


def _plan_of(content: bytes, options: ImportOptions, fields: list[FieldDeclaration] | None) -> Plan:
    # Without any byte order mark, or the zero bytes of UTF-16.
    head = content[:200].translate(None, b"\0\xff\xfe\xef\xbb\xbf")
    if head.lstrip().startswith(b"<"):
        return read_wordpress(content, options.collection or "posts")
    known = {*COLUMNS, *fields_by_column(fields or []), *map(column_key, options.mapping)}
    table = read_table(content, known, options.encoding)
    if is_shopify(table) and not options.mapping:
        plan = read_shopify(table, options.decimal)
    elif options.collection:
        plan = read_sheet(
            table, options.collection, fields, options.mapping, options.decimal, options.date_order
        )
    else:
        raise ApiError(
            "invalid", 'This is no Shopify or WordPress export. Give the "collection" for its rows.'
        )
    for line in table.overfull:
        plan.skip(line, "It has more cells than the header. A separator inside a cell needs quotes.")
    return plan


class _SavedEntry(NamedTuple):
    entry_id: str
    values: Json
    old: Json | None
    is_same: bool


class ImportJob:
    def __init__(
        self, ctx: ToolContext, plan: Plan, options: ImportOptions, root: Json, fields: list[FieldDeclaration]
    ) -> None:
        self._store = ctx.store.without_receipts()
        self._ctx = replace(ctx, store=self._store)
        self._plan = plan
        self._is_dry = options.dry_run
        self._root = root
        self._fields = fields
        self._locale = root["locales"][0]
        self._media = MediaCopier(self._ctx, downloads=options.images and not options.dry_run)
        self._tally = Counter({"created": 0, "updated": 0, "unchanged": 0})
        self.total = len(plan.items) + len(plan.media)

    @classmethod
    async def read(cls, ctx: ToolContext, content: bytes, options: ImportOptions) -> Self:
        root = await ctx.store.root()
        schema = await ctx.store.find(f"schemas/{options.collection}") if options.collection else None
        fields = schema["values"]["fields"] if schema else None
        plan = await asyncio.to_thread(_plan_of, content, options, fields)
        if fields is None or plan.format != "spreadsheet":
            fields = []
        return cls(ctx, plan, options, root, fields)

    async def run(self, start: int, goes_on: Callable[[int], bool]) -> int:
        """Returns how many steps are done. `goes_on` is told that after each, and may end the run."""
        plan = self._plan
        if start:
            plan.skipped.clear()
            plan.notes.clear()
        elif not self._is_dry:
            for wanted in plan.collections:
                if any(item.collection == wanted.key for item in plan.items):
                    await prepare(self._ctx, plan, wanted, self._root["locales"])
        routing = Routing.of(self._root, (await self._store.current(str(REGISTRY)))["values"])
        for step in range(start, self.total):
            if step < len(plan.items):
                await self._entry(plan.items[step], routing)
            else:
                line, url = plan.media[step - len(plan.items)]
                if (copy := await self._media.copy_of(url, line)) and not self._is_dry:
                    await self._redirect(line, [urlsplit(url).path], str(copy["src"]))
            await stoppable(self._ctx, asyncio.sleep(0))
            if not goes_on(step + 1):
                return step + 1
        return self.total

    async def _entry(self, item: Item, routing: Routing) -> None:
        try:
            values = await self._media.localised(item.values, item.line)
            if item.origin:
                values[ORIGIN] = item.origin
            entry_id, values, old, is_same = await until_current(partial(self._save, item, values))
        except ApiError as error:
            if error.code not in _ROW_FAULTS:
                raise
            self._plan.skip(item.line, error.message)
            return
        if old is None:
            self._tally["created"] += 1
        elif is_same:
            self._tally["unchanged"] += 1
        else:
            self._tally["updated"] += 1
        if entry_id != item.id and old is None:
            self._plan.notes.append(
                f'Line {item.line}: the store has its own "{item.id}", so this is "{entry_id}".'
            )
        if self._is_dry:
            return
        await self._stock(entry_id, item.stock)
        address = routing.address(self._locale, item.collection, entry_id, values)
        if address and values.get("status") != "draft":
            # Where the store has a page of its own, that page keeps the address.
            moved = [each for each in item.old_addresses if entry_id == item.id or "?" in each]
            await self._redirect(item.line, moved, address)

    async def _save(self, item: Item, values: Json) -> _SavedEntry:
        entry_id, rev, old = await self._place(item)
        if entry_id != item.id and "slug" in values:
            values = values | {"slug": values["slug"] + entry_id.removeprefix(item.id)}
        is_same = await self._write(f"{self._locale}/{item.collection}/{entry_id}", values, old, rev)
        return _SavedEntry(entry_id, values, old, is_same)

    async def _place(self, item: Item) -> tuple[str, int, Json | None]:
        """Gives the item's id, with the rev and values there. An entry from elsewhere is never replaced."""
        for number in count(1):
            entry_id = item.id if number == 1 else f"{item.id}-{number}"
            found = await self._store.find(f"{self._locale}/{item.collection}/{entry_id}")
            if found is None or item.origin in (None, found["values"].get(ORIGIN)):
                break
        return (entry_id, found["rev"], found["values"]) if found else (entry_id, 0, None)

    async def _write(self, path: str, values: Json, old: Json | None, rev: int) -> bool:
        """Writes the entry or, in a dry run, checks it. Tells whether it is as it was."""
        if not self._is_dry:
            whole = [key for key in values if key != "seo" and "." not in key]
            return "unchanged" in await self._store.merge(path, values, whole=whole, rev=rev)
        problems = ValueCheck(old is None).run(values, with_built_ins(self._fields)).problems
        if is_products_folder(path.rpartition("/")[0]):
            problems |= price_problems(values)
        if problems:
            raise ApiError("invalid", f"{'; '.join(problems.values())}.")
        return all((old or {}).get(key) == value for key, value in values.items() if "." not in key)

    async def _stock(self, product: str, counts_by_sku: dict[str, int]) -> None:
        """Starts the stock counters, the live ones too, as stock is never published. One that runs stays."""
        # Left for core to validate, which refuses a file's bad value as `invalid`.
        counts = [
            StockCount.model_construct(product=product, sku=sku, count=held)
            for sku, held in counts_by_sku.items()
        ]
        stores = [self._store]
        if self._store.env != "prod" and self._ctx.caller.can("publish"):
            stores.append(replace(self._store, env="prod"))
        for store in stores:
            for start in range(0, len(counts), MAX_BATCH):
                await store.call(SET_STOCK, counts=counts[start : start + MAX_BATCH], only_new=True)

    async def _redirect(self, line: int, sources: list[str], address: str) -> None:
        # These too are left for core to validate.
        redirects = [
            Redirect.model_construct(source=source, redirect=address)
            for source in sources
            if source.rstrip("/") != address
        ]
        if not redirects:
            return
        try:
            results = (await self._store.call(SET_REDIRECTS, redirects=redirects))["results"]
            faults = [each["message"] for each in results if not each["ok"]]
        except ApiError as error:
            faults = [error.message]
        self._plan.notes += [f"Line {line}: an old address is not redirected. {fault}" for fault in faults]

    def report(self, done: int, listed: int | None = None) -> ImportReport:
        """Reports on this run. Each list holds at most `listed` rows."""
        plan = self._plan
        skipped = sorted(plan.skipped, key=lambda row: row["line"])
        failed = self._media.failed
        report: ImportReport = {
            "format": plan.format,
            "found": {**Counter(item.collection for item in plan.items), **plan.counts},
            "created": self._tally["created"],
            "updated": self._tally["updated"],
            "unchanged": self._tally["unchanged"],
            "filesCopied": self._media.copied,
            "done": done,
            "total": self.total,
            "skipped": skipped[:listed],
            "failedImages": failed[:listed],
            "notes": plan.notes[:listed],
        }
        if listed and len(skipped) > listed:
            report["skippedTotal"] = len(skipped)
        if listed and len(failed) > listed:
            report["failedImagesTotal"] = len(failed)
        if listed and len(plan.notes) > listed:
            report["notesTotal"] = len(plan.notes)
        if self._is_dry:
            report["dryRun"] = True
        elif report["filesCopied"] or report["created"] or report["updated"]:
            report["changeId"] = self._store.ticket.change_id
        return report
