"""The console's pinned menu and overview widgets."""

from typing import Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from storewright.api.contracts.route import Route, StoreBody, WriteBody, Written
from storewright.content.settings.records import OverviewWidget, PinnedItem
from storewright.jsontext import Json


# The rows are checked by `content.settings.console`, whose messages say what each kind takes.
class MenuBody(WriteBody):
    rev: int | None = Field(default=None, ge=0)
    items: list[Json]


class OverviewBody(WriteBody):
    rev: int | None = Field(default=None, ge=0)
    widgets: list[Json]


class PinnedMenu(TypedDict):
    items: list[PinnedItem]
    rev: int


class OverviewWidgets(TypedDict):
    widgets: list[OverviewWidget]
    rev: int


class ConsoleVocabulary(TypedDict):
    """What the rows may hold. Each kind lists the keys that it needs."""

    pages: list[str]
    itemKinds: dict[str, list[str]]
    widgetKinds: dict[str, list[str]]
    days: list[int]


class ConsoleSettings(TypedDict):
    vocabulary: ConsoleVocabulary
    menu: PinnedMenu
    overview: OverviewWidgets


class WrittenConsoleSetting(Written):
    rev: int
    changeId: str
    unchanged: NotRequired[Literal[True]]


READ = Route(
    "/project/console/read",
    "Read the pinned menu and the overview.",
    StoreBody,
    ConsoleSettings,
    needs="store.read",
)
WRITE_MENU = Route(
    "/project/console/menu",
    "Replace the pinned menu.",
    MenuBody,
    WrittenConsoleSetting,
    needs="settings.write",
)
WRITE_OVERVIEW = Route(
    "/project/console/overview",
    "Replace the overview's widgets.",
    OverviewBody,
    WrittenConsoleSetting,
    needs="settings.write",
)
