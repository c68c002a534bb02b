"""The route that says what uses a document."""

import asyncio

from storewright.api.contracts import uses
from storewright.api.contracts.uses import ListUsersBody, User, UsersPage
from storewright.api.cursors import Cursors
from storewright.content.documents.limits import MAX_READ_BYTES
from storewright.content.documents.paths import DocPath
from storewright.content.guards.uses import Thing, entry_thing, thing_at
from storewright.content.routing.addresses import HOME
from storewright.core.calls import Call, implements
from storewright.core.commits.users_of import UnsavedWrites, Uses, own_hosts
from storewright.core.space import View
from storewright.errors import ApiError
from storewright.jsontext import size_of

_COUNTED_AT_ONCE = 1000
_TITLE_CHARACTERS = 120


@implements(uses.LIST_USERS)
async def list_users(call: Call, body: ListUsersBody) -> UsersPage:
    edition = await call.edition(body)
    path = await edition.path(body.path)
    thing = entry_thing(path.collection, path.id) if path.is_content else thing_at(path)
    if thing is None:
        raise ApiError(
            "invalid", f"Nothing names {path}. Ask about a file, element, entry, schema, template or service."
        )
    cursors = Cursors("used by", str(thing))
    after = DocPath(*cursors.place(body.cursor, 2)) if body.cursor else DocPath("", "")
    hosts = await own_hosts(edition, call.hosts) if thing.entry else []
    users = await Uses(edition, await edition.routing(), UnsavedWrites(), hosts).users_of(thing)
    page: UsersPage = {"usedBy": [], "total": 0}
    room = MAX_READ_BYTES
    for user in users:
        page["total"] += 1
        if page["total"] % _COUNTED_AT_ONCE == 0:
            await asyncio.sleep(0)
        if "cursor" in page or user <= after:
            continue
        if len(page["usedBy"]) == body.limit or room < 0:
            page["cursor"] = cursors.at(after.folder, after.id)
            continue
        page["usedBy"].append(await _described(edition.only(()), user))
        room -= size_of(page["usedBy"][-1])
        after = user
    if notes := await _notes(edition, path, thing):
        page["note"] = " ".join(notes)
    return page


async def _described(view: View, path: DocPath) -> User:
    values = await view.stored(path) or {}
    if path.is_content:
        title = values.get("title")
    else:
        title = values.get("from" if path.folder == "redirects" else "name")
    user: User = {"path": str(path)}
    if title and isinstance(title, str):
        user["title"] = title[:_TITLE_CHARACTERS]
    return user


async def _notes(edition: View, path: DocPath, thing: Thing) -> list[str]:
    notes = []
    family = list(map(path.in_locale, await edition.locales())) if path.is_content else [path]
    # Otherwise a misspelt path would look like something that is safe to delete.
    if not any(await edition.fetch(map(edition.space.document, family))):
        notes.append(f"There is no {path}.")
    if thing == Thing("page", HOME):
        notes.append('As the front page, it is also at the address "/".')
    return notes
