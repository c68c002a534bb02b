"""A store's pinned menu and overview widgets.

Both environments use the one copy, which is kept with demo's documents so that it is journaled and undone
like them. No path from outside leads to it.
"""

from typing import cast

from storewright.api.contracts import console_settings as routes
from storewright.api.contracts.console_settings import (
    ConsoleSettings,
    ConsoleVocabulary,
    MenuBody,
    OverviewBody,
    OverviewWidgets,
    PinnedMenu,
    WrittenConsoleSetting,
)
from storewright.api.contracts.route import StoreBody
from storewright.content.documents.paths import REGISTRY, DocPath
from storewright.content.routing.addresses import PAGES
from storewright.content.routing.records import rows_of
from storewright.content.settings.console import MENU, OVERVIEW, VOCABULARY, Setting
from storewright.core.calls import Call, implements
from storewright.core.commits.commit import commit
from storewright.core.commits.draft import Draft
from storewright.core.commits.receipts import Receipt
from storewright.core.documents.staging import check_rev
from storewright.core.journal.change_set import ChangeSet
from storewright.core.space import View
from storewright.errors import ApiError
from storewright.jsontext import Json


def _path(setting: Setting) -> DocPath:
    return DocPath("store", f"console/{setting.name}")


@implements(routes.READ)
async def read(call: Call, body: StoreBody) -> ConsoleSettings:
    view = call.view(body, "demo")
    await view.root()
    return {
        "vocabulary": cast(ConsoleVocabulary, VOCABULARY),
        "menu": cast(PinnedMenu, await _stored(view, MENU)),
        "overview": cast(OverviewWidgets, await _stored(view, OVERVIEW)),
    }


async def _stored(view: View, setting: Setting) -> Json:
    """The setting's rows under its key, with its `rev`."""
    document = await view.document(_path(setting))
    if document is None:
        return {setting.key: list(setting.default), "rev": 0}
    return {**document["values"], "rev": document["rev"]}


@implements(routes.WRITE_MENU)
async def write_menu(call: Call, body: MenuBody) -> WrittenConsoleSetting:
    return await _replace(call, body, MENU, MENU.checked(body.items))


@implements(routes.WRITE_OVERVIEW)
async def write_overview(call: Call, body: OverviewBody) -> WrittenConsoleSetting:
    return await _replace(call, body, OVERVIEW, OVERVIEW.checked(body.widgets))


async def _replace(
    call: Call, body: MenuBody | OverviewBody, setting: Setting, rows: list[Json]
) -> WrittenConsoleSetting:
    async def plan(draft: Draft) -> WrittenConsoleSetting:
        path = _path(setting)
        await check_rev(draft, path, body.rev)
        await draft.stage(path, {setting.key: [await _resolved(draft, row) for row in rows]})
        answer = WrittenConsoleSetting(rev=await draft.rev(path), changeId=draft.change.id)
        if not draft.changed:
            answer["unchanged"] = True
        return answer

    change = ChangeSet.of(call.caller, body, "demo")
    return await commit(call, change, plan, receipt=Receipt.of(call.caller, body))


async def _resolved(draft: Draft, row: Json) -> Json:
    """The row, once what it points at is known to exist."""
    if "path" in row:
        path = await draft.path(row["path"])
        if await draft.values(path) is None:
            raise ApiError("invalid", f"Nothing was saved: there is no {path} to pin.")
        return row | {"path": str(path)}
    registered = rows_of(await draft.values(REGISTRY))
    if row.get("collection", PAGES) not in (PAGES, *(other["key"] for other in registered)):
        raise ApiError(
            "invalid", f'Nothing was saved: "{row["collection"]}" is not a collection. See listCollections.'
        )
    return row
