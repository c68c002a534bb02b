"""Runs an import: reads its file, copies its pictures, and hands core a batch of steps at a time.

Core keeps how far the import is, with each batch. So any runner that has the file can go on with it.
"""

import asyncio
import hashlib
import math
import time
from collections import Counter
from dataclasses import replace
from typing import Self
from urllib.parse import urlsplit

from storewright.ai.tools.importing.addresses import settle_links
from storewright.ai.tools.importing.media import MediaCopier, addresses_in
from storewright.ai.tools.importing.options import ImportOptions
from storewright.ai.tools.importing.report import FailedImage, ImportReport, Told
from storewright.ai.tools.importing.source import fit_to_store, plan_of, wanted_collections
from storewright.ai.tools.kit.slow_work import stoppable
from storewright.ai.tools.kit.tool import ToolContext
from storewright.api.contracts import importing as routes
from storewright.api.contracts.importing import (
    MAX_STEPS,
    ExportedRow,
    ImportedEntry,
    ImportedLink,
    ImportProgress,
    ImportStep,
)
from storewright.content.documents.limits import check_document_size, check_json
from storewright.content.importing.plan import Item, Plan
from storewright.errors import ApiError
from storewright.jsontext import size_of

# With its revisions, a batch is well within a commit's size, and within a request's number of values.
_BATCH_BYTES = 3 * 2**19
# Slow downloads cut a batch short, so that the tick can tell a slow import from a dead one.
_BATCH_SECONDS = 15.0

# The plan of the one import that last ran out of time here, by its nonce. Reading a large file again for
# each call would take most of the call.
_paused: dict[str, Plan] = {}


class ImportJob:
    def __init__(self, ctx: ToolContext, plan: Plan, options: ImportOptions, opened: ImportProgress) -> None:
        self._store = ctx.store.with_ticket(change_id=opened["changeId"])
        self._ctx = replace(ctx, store=self._store)
        self._plan = plan
        self._is_dry = options.dry_run
        self._overwrites = options.overwrite
        self._progress = opened
        self._media = MediaCopier(self._ctx, opened, downloads=options.images and not options.dry_run)
        self._total = plan.step_count
        self.nonce = opened["nonce"]

    @classmethod
    async def open(
        cls,
        ctx: ToolContext,
        content: bytes,
        options: ImportOptions,
        path: str | None = None,
        nonce: str | None = None,
    ) -> Self:
        """Starts the import, unless the caller has left the same one unfinished, or `nonce` names one.

        `path` is where the store has the file, if it does.
        """
        store = ctx.store.without_receipts()
        # Core refuses a nonce that is not of this caller's import of this file.
        plan = _paused.pop(nonce, None) if nonce else None
        if plan is None:
            schema = await store.find(f"schemas/{options.collection}") if options.collection else None
            fields = schema["values"]["fields"] if schema else None
            plan = await asyncio.to_thread(plan_of, content, options, fields, store.store_id)
            await fit_to_store(plan, store)
            if plan.has_links:
                await settle_links(store, plan, may_design=ctx.caller.can("templates.write"))
        opened = await store.call(
            routes.OPEN_IMPORT,
            source=hashlib.sha256(content).hexdigest(),
            source_path=path,
            options=options.model_dump(by_alias=True, include=set(ImportOptions.model_fields)),
            dry_run=options.dry_run,
            total=plan.step_count,
            collections=wanted_collections(plan),
            menu=[ImportedLink.parse(dict(link)) for link in plan.menu],
            has_stock=any(item.stock for item in plan.items),
            nonce=nonce,
        )
        return cls(replace(ctx, store=store), plan, options, opened)

    @property
    def is_running(self) -> bool:
        return self._progress["status"] == "running"

    async def run(self, deadline: float = math.inf) -> None:
        """Saves one batch, and then more until the end or the deadline, which is by `time.monotonic()`."""
        while self.is_running:
            start = self._progress["done"]
            steps = await self._next_steps(start, min(deadline, time.monotonic() + _BATCH_SECONDS))
            await stoppable(self._ctx, asyncio.sleep(0))
            self._progress = await self._store.call(
                routes.SAVE_STEPS, job_id=self._progress["jobId"], nonce=self.nonce, start=start, steps=steps
            )
            if self._ctx.progress:
                await self._ctx.progress(self._progress["done"], self._total)
            if self.is_running and time.monotonic() >= deadline:
                _paused.clear()
                _paused[self.nonce] = self._plan
                break
        if self._progress["status"] in ("stopped", "failed"):
            raise ApiError(
                "conflict",
                f"This import was stopped or undone, or could not go on, after {self._progress['done']} of "
                f'{self._total} steps. What it wrote is the change "{self._progress["changeId"]}". '
                "Import the file afresh only if the person still wants it.",
            )

    async def _next_steps(self, start: int, until: float) -> list[ImportStep]:
        """A batch's steps, with their pictures copied."""
        items = self._plan.items
        if (past_files := start - len(items) - len(self._plan.media)) >= 0:
            # As a file's step does, these only redirect.
            return [
                ImportStep.model_construct(line=1, file_url=each.address, old_addresses=each.old_addresses)
                for each in self._plan.listings[past_files : past_files + MAX_STEPS]
            ]
        if start >= len(items):
            alone = self._plan.media[start - len(items) :][:MAX_STEPS]
            ready = await self._media.copy([addresses_in({"src": url}) for _, url in alone], until)
            return [self._file_step(line, url) for line, url in alone[:ready]]
        batch: list[Item] = []
        room = _BATCH_BYTES
        for item in items[start : start + MAX_STEPS]:
            room -= size_of([item.values, item.emptied, item.stock, item.old_addresses])
            if batch and room < 0:
                break
            batch.append(item)
        pictures = [addresses_in(item.values, self._plan.linked_files) for item in batch]
        ready = await self._media.copy(pictures, until)
        return list(map(self._entry_step, batch[:ready], pictures))

    def _entry_step(self, item: Item, pictures: list[str]) -> ImportStep:
        # Left for core to validate, so they are not validated twice.
        step = ImportStep.model_construct(line=item.line, failed_images=self._media.failures(pictures))
        values = self._media.localised(item.values)
        try:
            # These would have core refuse the whole request.
            check_json([item.id, item.origin, item.written_id, item.stock, item.old_addresses])
            check_json([item.locale, item.emptied])
            check_json(values)
            check_document_size(f"{item.collection}/{item.id}", size_of(values))
        except ApiError as error:
            return step.model_copy(update={"fault": error.message})
        entry = ImportedEntry.model_construct(
            collection=item.collection,
            id=item.id,
            values=values,
            origin=item.origin,
            former_origin=item.former_origin,
            written_id=item.written_id,
            stock=item.stock,
            locale=item.locale,
            exported=ExportedRow.parse(item.exported._asdict()) if item.exported else None,
            emptied=item.emptied,
            is_whole=not self._plan.has_columns,
            may_lack_variants=bool(self._plan.skipped) or "options" in item.absent,
            absent=item.absent,
            has_made_skus=item.has_made_skus,
            overwrites=self._overwrites,
        )
        return step.model_copy(update={"entry": entry, "old_addresses": item.old_addresses})

    def _file_step(self, line: int, url: str) -> ImportStep:
        copy = self._media.copy_of(url)
        return ImportStep.model_construct(
            line=line,
            file_url=copy["src"] if copy else None,
            old_addresses=[urlsplit(url).path] if copy else [],
            failed_images=self._media.failures([url]),
        )

    async def report(self, listed: int | None = None, told: Told | None = None) -> ImportReport:
        """Reports all that is done and not yet `told`, whoever did it. A list holds at most `listed` rows."""
        is_first = told is None
        told = told or Told()
        plan = self._plan
        progress = self._progress
        skipped = list(plan.skipped)
        notes = list(plan.notes)
        # A picture is named once, with the first line that has it.
        failed_by_url: dict[str, FailedImage] = {}
        if progress["hasFindings"]:
            async for found in self._store.rows(
                routes.READ_FINDINGS, lambda page: page["batches"], job_id=progress["jobId"], nonce=self.nonce
            ):
                skipped += found["skipped"]
                notes += found["notes"]
                for image in found["failedImages"]:
                    failed_by_url.setdefault(image["url"], image)
        skipped = sorted(skipped[told.skipped :], key=lambda row: row["line"])
        failed = list(failed_by_url.values())[told.failed_images :]
        notes = notes[told.notes :]
        tally = progress["tally"]
        report: ImportReport = {
            "format": plan.format,
            "found": {**Counter(item.collection for item in plan.items), **plan.counts},
            "created": tally["created"] - told.created,
            "updated": tally["updated"] - told.updated,
            "unchanged": tally["unchanged"] - told.unchanged,
            "filesCopied": tally["filesCopied"] - told.files_copied,
            "done": progress["done"],
            "total": self._total,
            "skipped": skipped[:listed],
            "failedImages": failed[:listed],
            "notes": notes[:listed],
        }
        if listed and len(skipped) > listed:
            report["skippedTotal"] = len(skipped)
        if listed and len(failed) > listed:
            report["failedImagesTotal"] = len(failed)
        if listed and len(notes) > listed:
            report["notesTotal"] = len(notes)
        if is_first and plan.left_out:
            report["leftOut"] = list(plan.left_out.values())[:listed]
            if listed and len(plan.left_out) > listed:
                report["leftOutTotal"] = len(plan.left_out)
        if is_first and plan.changed:
            report["changed"] = list(plan.changed.values())[:listed]
            if listed and len(plan.changed) > listed:
                report["changedTotal"] = len(plan.changed)
        if self._is_dry:
            report["dryRun"] = True
        elif progress["hasWritten"]:
            report["changeId"] = progress["changeId"]
        return report
