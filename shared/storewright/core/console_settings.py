"""A store's pinned menu and overview widgets.

Both environments use the one copy, which is kept with demo's documents so that it is journaled and undone
like them. No path from outside leads to it.
"""

from pydantic import Field

from storewright.api.contracts.route import StoreBody, WriteBody
from storewright.content.documents.paths import REGISTRY, DocPath
from storewright.content.routing.addresses import PAGES
from storewright.content.settings.console import MENU, OVERVIEW, VOCABULARY, Setting
from storewright.core.calls import Call, Route, Routes
from storewright.core.commits.commit import commit
from storewright.core.commits.draft import Draft
from storewright.core.commits.receipts import Receipt
from storewright.core.documents.writes import check_rev
from storewright.core.journal import ChangeSet
from storewright.errors import ApiError
from storewright.jsontext import Json


class _SettingBody(WriteBody):
    rev: int | None = Field(default=None, ge=0)


class MenuBody(_SettingBody):
    items: list[Json]


class OverviewBody(_SettingBody):
    widgets: list[Json]


def _path(setting: Setting) -> DocPath:
    return DocPath("store", f"console/{setting.name}")


async def read(call: Call, body: StoreBody) -> Json:
    view = call.view(body, "demo")
    await view.root()
    answer: Json = {"vocabulary": VOCABULARY}
    for setting in (MENU, OVERVIEW):
        record = await view.record(view.space.document(_path(setting)))
        stored: Json = record.data if record else {"rev": 0, "values": {setting.key: list(setting.default)}}
        answer[setting.name] = {**stored["values"], "rev": stored["rev"]}
    return answer


async def write_menu(call: Call, body: MenuBody) -> Json:
    return await _replace(call, body, MENU, MENU.checked(body.items))


async def write_overview(call: Call, body: OverviewBody) -> Json:
    return await _replace(call, body, OVERVIEW, OVERVIEW.checked(body.widgets))


async def _replace(call: Call, body: _SettingBody, setting: Setting, rows: list[Json]) -> Json:
    async def plan(draft: Draft) -> Json:
        path = _path(setting)
        await check_rev(draft, path, body.rev)
        await draft.stage(path, {setting.key: [await _resolved(draft, row) for row in rows]})
        answer = {"rev": await draft.rev(path), "changeId": draft.change.id}
        return answer if draft.changed else answer | {"unchanged": True}

    change = ChangeSet.of(call.caller, body, "demo")
    return await commit(call.documents, change, plan, receipt=Receipt.of(call.caller, body))


async def _resolved(draft: Draft, row: Json) -> Json:
    """The row, once what it points at is known to exist."""
    if "path" in row:
        path = await draft.path(row["path"])
        if await draft.values(path) is None:
            raise ApiError("invalid", f"Nothing was saved: there is no {path} to pin.")
        return row | {"path": str(path)}
    registered = (await draft.values(REGISTRY) or {}).get("collections", [])
    if row.get("collection", PAGES) not in (PAGES, *(other["key"] for other in registered)):
        raise ApiError(
            "invalid", f'Nothing was saved: "{row["collection"]}" is not a collection. See listCollections.'
        )
    return row


ROUTES: Routes = {
    "/project/console/read": Route(StoreBody, "store.read", read),
    "/project/console/menu": Route(MenuBody, "settings.write", write_menu),
    "/project/console/overview": Route(OverviewBody, "settings.write", write_overview),
}
