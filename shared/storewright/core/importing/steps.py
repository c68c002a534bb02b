"""Stages a batch of an import's steps: entries, their stock, and their old addresses' redirects.

Each step passes the rules of a direct write. One that is refused is left out, and costs the others nothing.
"""

import asyncio
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from storewright.api.contracts.importing import Findings, ImportedEntry, ImportStep, WantedCollection
from storewright.api.contracts.routing_shapes import Redirect
from storewright.api.contracts.stock import StockCount
from storewright.api.rights import Caller
from storewright.content.commerce.products import options_mark, variants_by_sku
from storewright.content.documents.paths import REGISTRY, DocPath, Env, parse_document
from storewright.content.documents.spelling import composed
from storewright.content.fields.declarations import ORIGIN
from storewright.content.routing.addresses import slug_of
from storewright.content.routing.redirects import parse_source
from storewright.core.commits.draft import Draft
from storewright.core.commits.slugs import slug_writes
from storewright.core.documents.site_reader import StoreReader
from storewright.core.hosts import Hosts, domains_key
from storewright.core.importing.earlier import imports_key
from storewright.core.importing.entries import stage_entry
from storewright.core.importing.placing import place_of
from storewright.core.importing.structure import assume_structure, structure_keys
from storewright.core.lookahead import looking_ahead
from storewright.core.render.site import SETUP, Site
from storewright.core.routing.domain_lists import origins_of
from storewright.core.routing.redirects import RedirectStager
from storewright.core.space import View
from storewright.core.stock.counters import Stock, Variant
from storewright.core.stock.renames import first_counts
from storewright.errors import ApiError
from storewright.jsontext import Json
from storewright.storage.records import DocumentStore, Key, Put, Record, Write

STEP_FAULTS = ("invalid", "conflict", "too_large")


@dataclass
class StagedSteps:
    """What the first `taken` steps of a batch come to."""

    taken: int = 0
    # How many entries are "created", "updated" and "unchanged".
    tally: Counter[str] = field(default_factory=Counter)
    findings: Findings = field(default_factory=lambda: Findings(skipped=[], failedImages=[], notes=[]))
    changed: dict[DocPath, Json | None] = field(default_factory=dict)
    # Of stock, and of what each entry was imported with.
    counters: list[Write] = field(default_factory=list)


async def staged_steps(
    draft: Draft, hosts: Hosts, steps: Sequence[ImportStep], assumed: Sequence[WantedCollection]
) -> StagedSteps:
    """Reads through the draft, and leaves it as it is. `assumed` is the structure that a dry run lacks."""
    await draft.fetch([*await _likely_keys(draft, steps), *structure_keys(draft, assumed)])

    async def stage_all(documents: DocumentStore) -> StagedSteps:
        trial = draft.over(documents)
        await assume_structure(trial, assumed)
        redirects = RedirectStager(trial, await Site.load(StoreReader(trial)), await origins_of(trial, hosts))
        return await _Stager(trial, redirects).stage(steps)

    return await looking_ahead(draft, stage_all)


def stocked_envs(caller: Caller, env: Env) -> list[Env]:
    """Where an import starts counters: on the live site too, since stock is never published."""
    return [env, "prod"] if env != "prod" and caller.can("publish") else [env]


def _stocked_views(draft: Draft) -> list[View]:
    _, *others = stocked_envs(draft.change.caller, draft.space.env)
    return [draft, *map(draft.in_env, others)]


def setup_keys(view: View) -> list[Key]:
    keys = [view.space.document(DocPath("setup", name)) for name in SETUP]
    return [*keys, domains_key(view.space.store_id)]


async def _likely_keys(draft: Draft, steps: Sequence[ImportStep]) -> list[Key]:
    """The records that exist if the steps have been imported before. Any other costs a second look."""
    space = draft.space
    locales = await draft.locales()
    stocked = _stocked_views(draft) if any(step.entry and step.entry.stock for step in steps) else []
    keys = setup_keys(draft)
    keys += [view.space.document(path) for view in stocked for path in (space.root, REGISTRY)]
    paths: list[DocPath] = []
    for step in steps:
        for source in step.old_addresses:
            with suppress(ApiError):
                paths.append(parse_source(source).rule_path)
        if (entry := step.entry) is None:
            continue
        with suppress(ApiError):
            name = f"{entry.locale or locales[0]}/{entry.collection}/{entry.id}"
            path = parse_document(name, space.store_id, locales)
            keys.append(imports_key(space, path))
            slug = composed(slug_of(path.id, entry.values))
            paths.append(path)
            for locale in locales:
                keys.append(space.document(path.in_locale(locale)))
                keys.append(space.slug(locale, path.collection, slug))
            for view in stocked if entry.stock else ():
                keys.append(view.space.document(path))
                keys += [key for sku in entry.stock for key in Stock(view).keys_of(Variant(path.id, sku))]
    return keys + draft.keys_to_change(paths)


def _stock_of(entry: ImportedEntry, product: Json) -> dict[str, int]:
    """The file's counts. Where it has no SKUs, they are under those that the product's variants have kept."""
    if not entry.has_made_skus:
        return entry.stock
    ours = variants_by_sku(product)
    theirs = variants_by_sku(entry.values)
    by_options = {options_mark(variant): sku for sku, variant in ours.items()}
    counts = {}
    for sku, held in entry.stock.items():
        is_only = len(ours) == len(theirs) == 1
        alike = next(iter(ours)) if is_only else by_options.get(options_mark(theirs.get(sku, {})))
        counts[sku if sku in ours else alike or sku] = held
    return counts


class _Stager:
    def __init__(self, trial: Draft, redirects: RedirectStager) -> None:
        self._trial = trial
        self._redirects = redirects
        self._staged = StagedSteps()
        self._counts: dict[Variant, int] = {}
        # A commit writes a record once.
        self._recorded: set[DocPath] = set()

    async def stage(self, steps: Sequence[ImportStep]) -> StagedSteps:
        trial = self._trial
        staged = self._staged
        for step in steps:
            if not await self._took(step):
                break
            staged.taken += 1
            staged.findings["failedImages"] += [
                {"line": step.line, "url": url, "reason": reason}
                for url, reason in step.failed_images.items()
            ]
            # Nothing here waits, and the instance has other requests.
            await asyncio.sleep(0)
        staged.changed = trial.changed
        # What saving them needs is then fetched along with the rest.
        await trial.prepare(trial.changed)
        unset: dict[Variant, None] = {}
        for view in _stocked_views(trial) if self._counts else ():
            counters, differing = await first_counts(trial, trial.changed, self._counts, view.space.env)
            staged.counters += counters
            unset |= dict.fromkeys(differing)
        if first := next(iter(unset), None):
            staged.findings["notes"].append(
                f"Stock counts that differ from the store's own are left out: {len(unset)}, such as "
                f'{self._counts[first]} of "{first.sku}". Set them under Stock.'
            )
        return staged

    async def _took(self, step: ImportStep) -> bool:
        """Stages the step, or says why not. False if it must wait for the next commit."""
        if step.fault:
            self._skip(step, step.fault)
        elif step.entry and step.entry.exported and not (step.entry.values or step.entry.emptied):
            self._staged.tally["unchanged"] += 1
        elif step.entry:
            before = dict(self._trial.changed)
            try:
                path = await self._path_of(step.entry)
                if (path in before or path in self._recorded) and self._staged.taken:
                    return False
                await self._stage_entry(step, step.entry, path)
            except ApiError as error:
                if error.code not in STEP_FAULTS:
                    raise
                self._trial.changed = before
                self._skip(step, error.message)
        elif step.file_url:
            await self._redirect(step, step.old_addresses, step.file_url)
        return True

    def _skip(self, step: ImportStep, reason: str) -> None:
        self._staged.findings["skipped"].append({"line": step.line, "reason": reason})

    def _note(self, step: ImportStep, text: str) -> None:
        self._staged.findings["notes"].append(f"Line {step.line}: {text}")

    async def _path_of(self, entry: ImportedEntry) -> DocPath:
        trial = self._trial
        if entry.locale is None:
            return await place_of(trial, entry)
        locale = entry.locale or await trial.default_locale()
        path = await trial.path(f"{locale}/{entry.collection}/{entry.id}")
        if not path.is_content or path.collection != entry.collection:
            raise ApiError("invalid", f'"{entry.locale[:40]}" is no language of this store.')
        return path

    async def _stage_entry(self, step: ImportStep, entry: ImportedEntry, path: DocPath) -> None:
        trial = self._trial
        is_named = entry.locale is not None or composed(path.id) == entry.written_id
        suffix = "" if is_named else composed(path.id).removeprefix(composed(entry.id))
        values = entry.values | ({ORIGIN: entry.origin} if entry.origin and not is_named else {})
        if suffix and "slug" in values and not entry.written_id:
            values["slug"] = f"{values['slug']}{suffix}"
        for sku, held in entry.stock.items():
            StockCount.parse({"product": path.id, "sku": sku, "count": held})
        is_new = await trial.values(path) is None
        staged = await stage_entry(trial, path, entry, values)
        written = {each: trial.changed[each] for each in (path, *staged.others) if each in trial.changed}
        # Judged now, so that a clash costs this step alone, and the steps after it know of its address.
        for write in await slug_writes(trial, written):
            trial.assume(write.key, Record(write.key, write.data, None) if isinstance(write, Put) else None)

        if staged.record:
            self._staged.counters.append(staged.record)
            self._recorded.add(path)
        for note in staged.notes:
            self._note(step, note)
        if is_new and written:
            self._staged.tally["created"] += 1
        else:
            self._staged.tally["updated" if written else "unchanged"] += 1
        if suffix and is_new:
            self._note(step, f'the store has its own "{entry.id}", so this is "{path.id}".')
        values = await trial.values(path) or {}
        self._counts |= {Variant(path.id, sku): held for sku, held in _stock_of(entry, values).items()}
        address = self._redirects.site.routing.address(path.locale, path.collection, path.id, values)
        if address and values.get("status") != "draft":
            # Where the store has a page of its own, that page keeps the address.
            kept = address.removesuffix(suffix) if suffix else None
            await self._redirect(
                step, [each for each in step.old_addresses if each.rstrip("/") != kept], address
            )

    async def _redirect(self, step: ImportStep, sources: list[str], address: str) -> None:
        for source in sources:
            if source.rstrip("/") == address:
                continue
            try:
                await self._redirects.stage(Redirect.parse({"from": source, "redirect": address}))
            except ApiError as error:
                if error.status >= 500:
                    raise
                self._note(step, f"an old address is not redirected. {error.message}")
