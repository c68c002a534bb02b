"""The owners' routes to what visitors leave. No tool calls them, and no document path leads there."""

from dataclasses import replace
from datetime import UTC
from typing import Annotated, Literal

from pydantic import AwareDatetime, Field

from storewright.api.contracts.route import StoreBody
from storewright.api.cursors import Cursors
from storewright.content.documents.limits import MAX_BATCH
from storewright.content.documents.paths import Env
from storewright.core.calls import Call, Route, Routes
from storewright.core.commerce.orders import freeing, release_lapsed
from storewright.core.form_entries import customer_shelf
from storewright.core.space import View
from storewright.jsontext import Json
from storewright.storage.guarded import GuardedStore, guarding
from storewright.storage.records import Delete, Position, Query

Name = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,64}$")]


class CustomersBody(StoreBody):
    env: Env = "prod"
    kind: Literal["forms", "orders"] = "forms"


class ListBody(CustomersBody):
    form: Name | None = None
    since: AwareDatetime | None = None
    limit: int = Field(default=25, ge=1, le=MAX_BATCH)
    cursor: str | None = None


class DeleteBody(CustomersBody):
    ids: list[Name] = Field(min_length=1, max_length=MAX_BATCH)


async def list_entries(call: Call, body: ListBody) -> Json:
    """Newest first."""
    view = call.view(body)
    await view.root()
    if body.kind == "orders":
        await release_lapsed(view)
    query = Query(customer_shelf(view.space, body.kind), "at", descending=True, limit=body.limit + 1)
    if body.form:
        query = replace(query, field="formAt").starting_with(f"{body.form} ")
    if body.since:
        query = replace(
            query, low=(query.low or "") + body.since.astimezone(UTC).isoformat(timespec="microseconds")
        )
    cursors = Cursors(body.env, body.kind, body.form)
    after = Position(*cursors.place(body.cursor, 2)) if body.cursor else None
    records = await call.documents.query(replace(query, after=after))
    shown = records[: body.limit]
    answer = {"entries": [record.data for record in shown], "total": await call.documents.count(query)}
    return answer | ({"cursor": cursors.at(*shown[-1].position)} if records[body.limit :] else {})


async def delete_entries(call: Call, body: DeleteBody) -> Json:
    """For good: nothing of an entry is journaled. An unpaid order's goods return to stock."""
    space = call.view(body).space
    shelf = customer_shelf(space, body.kind)

    async def attempt(documents: GuardedStore) -> Json:
        found = await documents.get_many([shelf.key(each) for each in dict.fromkeys(body.ids)])
        records = [record for record in found if record]
        orders = [record.data for record in records if body.kind == "orders"]
        freed = await freeing(View(documents, space), orders)
        if records:
            await documents.commit([*map(Delete, records), *freed])
        return {"deleted": [record.key.id for record in records]}

    return await guarding(call.documents, attempt)


ROUTES: Routes = {
    "/project/customers/list": Route(ListBody, "settings.write", list_entries),
    "/project/customers/delete": Route(DeleteBody, "settings.write", delete_entries),
}
