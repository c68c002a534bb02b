"""The tool for the groups under which the console lists collections."""

from pydantic import Field

from storewright.ai.tools.documents.collections import unexpected_warning
from storewright.ai.tools.kit.rewrite import rewrite
from storewright.ai.tools.kit.tool import ToolContext, tool
from storewright.api.shapes import Shape
from storewright.content.documents.paths import REGISTRY
from storewright.content.routing.addresses import PAGES, slug_from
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


@tool("writeDataGroups", "write", "schemas.write", toolset="routing", rehearsable=True)
async def write_data_groups(ctx: ToolContext, args: WriteDataGroups) -> Json:
    """Replace the groups under which the console lists collections. A group that is left out is removed,
    and its collections stay."""
    groups: list[Json] = []

    def regrouped(registry: Json) -> Json:
        groups[:] = _identified(args.groups, registry.get("groups") or [])
        rows = {row["key"]: row for row in registry.get("collections", [])}
        members = {key for group in args.groups for key in group.members or ()}
        if PAGES in members:
            rows.setdefault(PAGES, {"key": PAGES, "label": "Pages"})
        if unknown := sorted(members - rows.keys()):
            raise ApiError("not_found", f'"{unknown[0]}" is not registered. listCollections shows what is.')
        for group, wanted in zip(groups, args.groups, strict=True):
            present = [key for key, row in rows.items() if group["id"] in (row.get("groups") or ())]
            group["members"] = present if wanted.members is None else wanted.members
        collections = []
        for key, row in rows.items():
            ids = [group["id"] for group in groups if key in group["members"]]
            collections.append(
                {name: row[name] for name in row if name != "groups"} | ({"groups": ids} if ids else {})
            )
        return {"collections": collections, "groups": [{"id": g["id"], "name": g["name"]} for g in groups]}

    written = await rewrite(ctx, str(REGISTRY), regrouped)
    warning = unexpected_warning(written)
    return {"groups": groups, **written} | ({"warning": warning} if warning else {})


def _identified(wanted: list[Group], stored: list[Json]) -> list[Json]:
    """A group with no id is the stored one of that name, or else new."""
    taken = {group.id for group in wanted}
    groups = []
    for group in wanted:
        name, group_id = group.name.strip(), group.id
        if not group_id:
            stem = slug_from(name, 40) or "group"
            same = [each["id"] for each in stored if each["name"] == name]
            fresh = [stem, *(f"{stem}-{n}" for n in range(2, len(wanted) + len(stored) + 2))]
            unused = [each for each in fresh if all(each != other["id"] for other in stored)]
            group_id = next(each for each in (*same, *unused) if each not in taken)
            taken.add(group_id)
        groups.append({"id": group_id, "name": name})
    return groups
