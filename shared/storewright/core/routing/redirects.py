"""The routes that set redirects, and retire former addresses."""

import asyncio
from dataclasses import dataclass

from pydantic import Field

from storewright.api.contracts.route import WriteBody
from storewright.api.contracts.routing import Redirect
from storewright.content.documents.spelling import composed
from storewright.content.fields.selection import sort_key
from storewright.content.routing.addresses import RESERVED_SEGMENTS
from storewright.content.routing.redirects import (
    MAX_ADDRESS,
    WILDCARD,
    Address,
    origin_in,
    parse_source,
    parse_target,
    without_origin,
)
from storewright.core.calls import Call, Route, Routes
from storewright.core.commits.commit import commit_request
from storewright.core.commits.draft import Draft
from storewright.core.commits.permissions import authorise
from storewright.core.documents.site_reader import StoreReader
from storewright.core.render.resolving import MAX_HOPS, answer_at, follow
from storewright.core.render.site import Site, path_of
from storewright.core.routing.addresses import answers_at, in_each_locale, unprefixed
from storewright.core.routing.domains import origins_of
from storewright.errors import ApiError
from storewright.jsontext import Json
from storewright.storage.records import Query

MAX_REDIRECTS = 200


class RetireBody(WriteBody):
    address: str = Field(max_length=MAX_ADDRESS)


class RedirectsBody(WriteBody):
    redirects: list[Redirect] = Field(min_length=1, max_length=MAX_REDIRECTS)


@dataclass(frozen=True)
class _Redirecting:
    """Stages redirects one by one. `site` shows what is staged so far."""

    draft: Draft
    site: Site
    origins: list[str]

    async def warm(self, wanted: Redirect) -> None:
        """Run for a whole batch at once, this makes its checks cost few round trips."""
        for text in (wanted.source, wanted.redirect or "/"):
            try:
                source = parse_source(text)
            except ApiError:
                return
            await answers_at(self.site, source)

    async def result(self, wanted: Redirect) -> Json:
        staged = dict(self.draft.changed)
        try:
            source = await self._as_stored(parse_source(wanted.source))
            await self._stage(source, wanted)
        except ApiError as error:
            if error.code not in ("invalid", "conflict", "not_found"):
                raise
            self.draft.changed = staged
            return {"from": wanted.source, "ok": False, "error": error.code, "message": error.message}
        answers = await answers_at(self.site, source)
        result = {"from": str(source), "ok": True, "path": str(source.rule_path), "locales": answers}
        for url in [] if wanted.clear or source.is_wildcard else in_each_locale(self.site, source).values():
            if (chain := await follow(self.site, url) or [])[1:] and chain[-1].kind == "none":
                return result | {"warning": f"{url} leads to a 404. {chain[-1].target.reason}"}
        return result

    async def _as_stored(self, source: Address) -> Address:
        """In the Unicode form of the rule that it already has, if it has one."""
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
        rule = {
            "from": str(source),
            "redirect": wanted.redirect and self._target(wanted.redirect, source),
            "redirects": {code: self._target(to, source) for code, to in (wanted.redirects or {}).items()},
            "temporary": wanted.temporary,
            "overridePage": wanted.override_page and not source.is_wildcard,
        }
        await self.draft.stage(source.rule_path, {key: value for key, value in rule.items() if value})
        await self._check_loops(source, rule)

    def _target(self, text: str, source: Address) -> str:
        target = parse_target(text, source)
        return without_origin(target) if origin_in(target) in self.origins else target

    async def _check_source(self, source: Address) -> None:
        routing, rest = self.site.routing, "/".join(unprefixed(self.site, source).segments)
        if source.segments and source.segments[0] in RESERVED_SEGMENTS - {"files"}:
            raise ApiError("invalid", f'The site answers "/{source.segments[0]}" itself.')
        if source.query:
            return
        if source.segments and not rest:
            raise ApiError("invalid", f'"{source}" is a language\'s prefix. Redirect "/" with "redirects".')
        holders = [name for name, route in routing.routes.items() if composed(route) == rest]
        former = await self.site.reader.former_collection(rest)
        if holders or former in routing.routes:
            raise ApiError(
                "invalid",
                f'"{source}" is {"the" if holders else "a former"} route of "{[*holders, former][0]}". '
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

    async def _check_loops(self, source: Address, rule: Json) -> None:
        starts = [source]
        for target in (rule["redirect"] or "", *rule["redirects"].values()):
            if target.startswith("/") and target.endswith(WILDCARD):
                # A narrower rule under the target could lead back for its own address alone.
                below = Query(self.draft.space.folder("redirects"), "from", limit=MAX_REDIRECTS)
                stored = await self.draft.documents.query(below.starting_with(str(sort_key(target[:-1]))))
                staged = [values for values in self.draft.changed.values() if values]
                others = (each["from"] for each in (*(record.data["values"] for record in stored), *staged))
                starts += [Address.parse(other) for other in others if other.startswith(target[:-1])]
        urls = [url for start in starts for url in in_each_locale(self.site, start).values()]
        chains = await asyncio.gather(*(follow(self.site, url) for url in urls))
        if None in chains:
            raise ApiError(
                "conflict",
                f"This would make a loop: from {urls[chains.index(None)]}, {MAX_HOPS} redirects reach "
                "no page. resolveAddress shows each step.",
            )


async def set_redirects(call: Call, body: RedirectsBody) -> Json:
    """One commit holds every redirect that is accepted."""

    async def plan(draft: Draft) -> Json:
        authorise(draft.change, Address(()).rule_path)
        origins = await origins_of(draft, call.hosts)
        redirecting = _Redirecting(draft, await Site.load(StoreReader(draft)), origins)
        await asyncio.gather(*map(redirecting.warm, body.redirects))
        results = [await redirecting.result(wanted) for wanted in body.redirects]
        if len(results) > 1:
            results = [{key: value for key, value in each.items() if key != "locales"} for each in results]
        return {"results": results} | ({"changeId": draft.change.id} if draft.changed else {})

    return await commit_request(call, body, plan, "redirects")


async def retire(call: Call, body: RetireBody) -> Json:
    address = Address(parse_source(body.address).segments)

    async def plan(draft: Draft) -> Json:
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
        retired = {"address": address.path, "ledTo": answer.location, "path": str(address.retirement_path)}
        return retired | {"changeId": draft.change.id}

    return await commit_request(call, body, plan, "redirects")


ROUTES: Routes = {
    "/project/redirects/set": Route(RedirectsBody, "store.read", set_redirects),
    "/project/redirects/retire": Route(RetireBody, "store.read", retire),
}
