"""The tool for the groups under which the console lists collections."""

from pydantic import Field

from storewright.ai.tools.documents.collections import take_unexpected_warning
from storewright.ai.tools.kit.rewrite import rewrite
from storewright.ai.tools.kit.tool import Result, ToolContext, tool
from storewright.api.shapes import Shape
from storewright.content.documents.paths import REGISTRY
from storewright.content.routing.addresses import PAGES, slug_from
from storewright.content.routing.records import RegistryGroup, RegistryRow, groups_of, rows_of
from storewright.errors import ApiError
from storewright.jsontext import Json


class Group(Shape):
    id: str | None = Field(
        default=None, description="Keep it when renaming. A new group's is made from its name."
    )
    name: str
    members: list[str] | None = Field(
        default=None, description="Exactly these collections. Left out, they stay."
    )


class WriteDataGroups(Shape):
    groups: list[Group] = Field(max_length=50, description="The whole list, in order.")


class _FilledGroup(RegistryGroup):
    members: list[str]


@tool("writeDataGroups", "write", "schemas.write", toolset="routing", rehearsable=True)
async def write_data_groups(ctx: ToolContext, args: WriteDataGroups) -> Result:
    """Replace the groups under which the console lists collections. A group that is left out is removed,
    and its collections stay."""
    groups: list[_FilledGroup] = []

    def regrouped(registry: Json) -> Json:
        identified = _identified(args.groups, groups_of(registry))
        rows = _rows_with_members(registry, args.groups)
        groups.clear()
        for group, wanted in zip(identified, args.groups, strict=True):
            members = wanted.members
            if members is None:
                members = [row["key"] for row in rows if group["id"] in (row.get("groups") or ())]
            groups.append({**group, "members": members})
        return {"collections": [_placed_in(groups, row) for row in rows], "groups": identified}

    written = await rewrite(ctx.store, str(REGISTRY), regrouped)
    warning = take_unexpected_warning(written)
    result: Result = {"groups": groups, **written}
    if warning:
        result["warning"] = warning
    return result


def _rows_with_members(registry: Json, wanted: list[Group]) -> list[RegistryRow]:
    """The registry's rows, which must include each member. Only the pages are registered unasked."""
    rows = {row["key"]: row for row in rows_of(registry)}
    members = {key for group in wanted for key in group.members or ()}
    if PAGES in members:
        rows.setdefault(PAGES, {"key": PAGES, "label": "Pages"})
    if unknown := sorted(members - rows.keys()):
        raise ApiError("not_found", f'"{unknown[0]}" is not registered. listCollections shows what is.')
    return list(rows.values())


def _placed_in(groups: list[_FilledGroup], row: RegistryRow) -> RegistryRow:
    placed = row.copy()
    placed.pop("groups", None)
    if ids := [group["id"] for group in groups if row["key"] in group["members"]]:
        placed["groups"] = ids
    return placed


def _identified(wanted: list[Group], stored: list[RegistryGroup]) -> list[RegistryGroup]:
    """Gives each group its id. One that has none is the stored group of that name, or else new."""
    taken = {group.id for group in wanted}
    stored_ids = {each["id"] for each in stored}
    groups: list[RegistryGroup] = []
    for group in wanted:
        name = group.name.strip()
        group_id = group.id
        if not group_id:
            stem = slug_from(name, 40) or "group"
            same = [each["id"] for each in stored if each["name"] == name]
            fresh = [stem, *(f"{stem}-{n}" for n in range(2, len(wanted) + len(stored) + 2))]
            unused = [each for each in fresh if each not in stored_ids]
            group_id = next(each for each in same + unused if each not in taken)
            taken.add(group_id)
        groups.append({"id": group_id, "name": name})
    return groups
