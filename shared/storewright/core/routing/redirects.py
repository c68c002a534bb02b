"""The routes that set redirects, and retire former addresses."""

import asyncio
from collections.abc import Mapping
from dataclasses import replace
from typing import cast

from storewright.api.contracts import routing
from storewright.api.contracts.routing import (
    RedirectResult,
    RedirectResults,
    RetireAddressBody,
    RetiredAddress,
    SetRedirectsBody,
)
from storewright.api.contracts.routing_shapes import Redirect
from storewright.content.documents.paths import DocPath
from storewright.content.documents.spelling import composed
from storewright.content.routing.addresses import RESERVED_SEGMENTS
from storewright.content.routing.records import RedirectRule
from storewright.content.routing.redirects import (
    WILDCARD,
    Address,
    origin_in,
    parse_source,
    parse_target,
    without_origin,
)
from storewright.core.calls import Call, implements
from storewright.core.commits.commit import commit_request
from storewright.core.commits.draft import Draft
from storewright.core.commits.permissions import authorise
from storewright.core.documents.site_reader import StoreReader
from storewright.core.render.resolving import MAX_HOPS, answer_at, follow
from storewright.core.render.site import Site, path_of
from storewright.core.routing.addresses import answers_at, in_each_locale, unprefixed
from storewright.core.routing.domain_lists import origins_of
from storewright.core.space import View
from storewright.core.stored import document_in
from storewright.errors import ApiError
from storewright.frozen import frozen
from storewright.jsontext import Json
from storewright.storage.records import Query

_AT_ONCE = 100


@frozen
class RedirectStager:
    """Stages redirects one by one. `site` shows what is staged so far."""

    draft: Draft
    site: Site
    origins: list[str]

    async def prefetch(self, wanted: Redirect) -> None:
        """Reads ahead what the checks will need. Run for a whole batch at once, it saves round trips."""
        for text in (wanted.source, wanted.redirect or "/"):
            try:
                source = parse_source(text)
            except ApiError:
                return
            await answers_at(self.site, source)

    async def stage(self, wanted: Redirect) -> Address:
        """Stages the redirect, and gives its address. One that is refused leaves nothing staged."""
        staged = dict(self.draft.changed)
        try:
            source = await self._as_stored(parse_source(wanted.source))
            await self._stage(source, wanted)
        except ApiError:
            self.draft.changed = staged
            raise
        return source

    async def result(self, wanted: Redirect) -> RedirectResult:
        try:
            source = await self.stage(wanted)
        except ApiError as error:
            code = error.code
            if code not in ("invalid", "conflict", "not_found"):
                raise
            return {"from": wanted.source, "ok": False, "error": code, "message": error.message}
        answers = await answers_at(self.site, source)
        result: RedirectResult = {
            "from": str(source),
            "ok": True,
            "path": str(source.rule_path),
            "locales": answers,
        }
        if not wanted.clear and not source.is_wildcard and (warning := await self._dead_end(source)):
            result["warning"] = warning
        return result

    async def _dead_end(self, source: Address) -> str | None:
        """Warns if, in any locale, the redirect ends at a 404."""
        for url in in_each_locale(self.site, source).values():
            chain = await follow(self.site, url) or []
            if len(chain) > 1 and chain[-1].kind == "none":
                return f"{url} leads to a 404. {chain[-1].target.reason}"
        return None

    async def _as_stored(self, source: Address) -> Address:
        """Gives the address in the Unicode form of the rule that it already has, if it has one."""
        for spelling in source.spellings():
            if await self.draft.values(spelling.rule_path) is not None:
                return spelling
        return source

    async def _stage(self, source: Address, wanted: Redirect) -> None:
        if [bool(wanted.redirect), bool(wanted.redirects), wanted.clear].count(True) != 1:
            raise ApiError("invalid", 'Give exactly one of "redirect", "redirects" and "clear".')
        if wanted.clear:
            if await self.draft.values(source.rule_path) is None:
                raise ApiError(
                    "not_found", f'No redirect is set from "{source}". List "redirects" to see them.'
                )
            await self.draft.stage(source.rule_path, None)
            return
        await self._check_source(source)
        await self._check_pages(source, wanted)
        rule = self._rule(source, wanted)
        await self.draft.stage(source.rule_path, dict(rule))
        await self._check_loops(source, rule)

    def _rule(self, source: Address, wanted: Redirect) -> RedirectRule:
        rule: RedirectRule = {"from": str(source)}
        if wanted.redirect:
            rule["redirect"] = self._target(wanted.redirect, source)
        if wanted.redirects:
            rule["redirects"] = {locale: self._target(to, source) for locale, to in wanted.redirects.items()}
        if wanted.temporary:
            rule["temporary"] = True
        if wanted.override_page and not source.is_wildcard:
            rule["overridePage"] = True
        return rule

    def _target(self, text: str, source: Address) -> str:
        target = parse_target(text, source)
        return without_origin(target) if origin_in(target) in self.origins else target

    async def _check_source(self, source: Address) -> None:
        routes = self.site.routing.routes
        rest = "/".join(unprefixed(self.site, source).segments)
        if source.segments and source.segments[0] in RESERVED_SEGMENTS - {"files"}:
            raise ApiError("invalid", f'The site answers "/{source.segments[0]}" itself.')
        if source.query:
            return
        if source.segments and not rest:
            raise ApiError("invalid", f'"{source}" is a language\'s prefix. Redirect "/" with "redirects".')
        holders = [name for name, route in routes.items() if composed(route) == rest]
        former = await self.site.reader.former_collection(rest)
        if holders:
            held_as = f'the route of "{holders[0]}"'
        elif former in routes:
            held_as = f'a former route of "{former}"'
        else:
            return
        raise ApiError(
            "invalid",
            f'"{source}" is {held_as}. '
            f'Change routes with registerCollection, or redirect what is below it with "{source}/*".',
        )

    async def _check_pages(self, source: Address, wanted: Redirect) -> None:
        urls = in_each_locale(self.site, source)
        if unknown := sorted(set(wanted.redirects or ()) - urls.keys()):
            raise ApiError("invalid", f'"redirects" names "{unknown[0]}". Here it takes: {", ".join(urls)}.')
        if wanted.override_page or source.query or source.is_wildcard:
            return
        for locale in wanted.redirects or urls:
            if entry := (await self.site.resolve(urls[locale])).entry:
                raise ApiError(
                    "conflict",
                    f"{urls[locale]} shows {path_of(entry)}. Change its slug, which leaves a redirect by "
                    'itself; to hide the page behind this redirect, send "overridePage": true.',
                )

    async def _check_loops(self, source: Address, rule: RedirectRule) -> None:
        await _refuse_loops(self.site, [source])
        for target in _local_targets(rule):
            if target.endswith(WILDCARD):
                await self._check_loops_under(target.removesuffix(WILDCARD))

    async def _check_loops_under(self, prefix: str) -> None:
        """A narrower rule under a wildcard's target could lead back for its own address alone."""
        # There may be too many such rules to guard one by one.
        await self.draft.guard_everything()
        saved = await self.draft.saved()
        rules = [rule for rule in self.draft.changed.values() if rule]
        query = Query(saved.space.folder("redirects"), limit=_AT_ONCE)
        while True:
            site = await Site.load(StoreReader(_WithStaged(saved, self.draft.changed)))
            narrower = (cast(RedirectRule, rule) for rule in rules if rule["from"].startswith(prefix))
            await _refuse_loops(
                site, [Address.parse(rule["from"]) for rule in narrower if _local_targets(rule)]
            )
            if not (records := await saved.documents.query(query)):
                return
            rules = [document_in(record)["values"] for record in records]
            query = replace(query, after=records[-1].position)


class _WithStaged(View):
    """Shows what is staged, over what another view's store has."""

    def __init__(self, saved: View, staged: Mapping[DocPath, Json | None]) -> None:
        super().__init__(saved.documents, saved.space)
        self._staged = staged

    async def values(self, path: DocPath) -> Json | None:
        return self._staged[path] if path in self._staged else await self.stored(path)


def _local_targets(rule: RedirectRule) -> list[str]:
    targets = (rule.get("redirect", ""), *rule.get("redirects", {}).values())
    return [target for target in targets if target.startswith("/")]


async def _refuse_loops(site: Site, starts: list[Address]) -> None:
    urls = [url for start in starts for url in in_each_locale(site, start).values()]
    chains = await asyncio.gather(*(follow(site, url) for url in urls))
    if None in chains:
        raise ApiError(
            "conflict",
            f"This would make a loop: from {urls[chains.index(None)]}, {MAX_HOPS} redirects reach "
            "no page. resolveAddress shows each step.",
        )


@implements(routing.SET_REDIRECTS)
async def set_redirects(call: Call, body: SetRedirectsBody) -> RedirectResults:
    async def plan(draft: Draft) -> RedirectResults:
        # A model's write takes a further right, even if every redirect in it is refused.
        authorise(draft.change, Address(()).rule_path)
        origins = await origins_of(draft, call.hosts)
        stager = RedirectStager(draft, await Site.load(StoreReader(draft)), origins)
        await asyncio.gather(*map(stager.prefetch, body.redirects))
        results = [await stager.result(wanted) for wanted in body.redirects]
        if len(results) > 1:
            for result in results:
                result.pop("locales", None)
        answer: RedirectResults = {"results": results}
        if draft.changed:
            answer["changeId"] = draft.change.id
        return answer

    return await commit_request(call, body, plan, "redirects")


@implements(routing.RETIRE_ADDRESS)
async def retire(call: Call, body: RetireAddressBody) -> RetiredAddress:
    address = Address(parse_source(body.address).segments)

    async def plan(draft: Draft) -> RetiredAddress:
        site = await Site.load(StoreReader(draft))
        answer = await answer_at(site, address.path)
        if answer.kind == "redirect":
            raise ApiError("invalid", f'{address} is a redirect that was set. Use setRedirect with "clear".')
        if answer.target.entry is None:
            raise ApiError("not_found", f"{address} is not a former address: it is a 404 already.")
        if answer.kind != "moved":
            raise ApiError(
                "conflict",
                f"{address} is live: it belongs to {path_of(answer.target.entry)}. Only a former address "
                "can be retired.",
            )
        await draft.stage(address.retirement_path, {"address": address.path, "retired": True})
        return {
            "address": address.path,
            "ledTo": answer.location,
            "path": str(address.retirement_path),
            "changeId": draft.change.id,
        }

    return await commit_request(call, body, plan, "redirects")
