"""The route that gives the kit of sections to a store that was made without it."""

from pydantic import Field
from typing_extensions import TypedDict

from storewright.api.contracts.route import Route, WriteBody


class AddKitBody(WriteBody):
    pages: list[str] = Field(
        default_factory=list,
        max_length=50,
        description="The ids of pages with a template or fields of their own that should hold sections too.",
    )


class AddedKit(TypedDict):
    changeId: str
    # Empty if the store had everything.
    written: list[str]


ADD_KIT = Route(
    "/project/kit/add",
    "Add the sections that the store lacks, and let its pages hold and show them.",
    AddKitBody,
    AddedKit,
    needs="templates.write",
    writes_documents=True,
)
