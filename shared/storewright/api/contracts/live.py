"""The one route that an open tab polls."""

from typing import Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from storewright.api.contracts.route import Route, StoreBody
from storewright.api.shapes import Shape

# What can change, beside the working copy's documents. Files and the site's settings are documents.
Topic = Literal["published", "jobs", "releases", "chats", "orders", "forms", "settings"]


class Whereabouts(Shape):
    path: str = Field(max_length=500)
    field: str | None = Field(default=None, max_length=300)


class PollBody(StoreBody):
    since: str | None = Field(default=None, max_length=1000, description="The last answer's `cursor`.")
    topics: list[Topic] = Field(default_factory=list, max_length=20, description="Those to hear of.")
    tab: str | None = Field(default=None, max_length=100, description="The tab's own random id.")
    at: Whereabouts | None = Field(default=None, description="With `tab`: where the person is, if anywhere.")


class PresentPerson(TypedDict):
    subject: str
    # It is the caller, in another tab.
    own: bool
    path: str
    field: NotRequired[str]


class News(TypedDict):
    cursor: str
    # The documents that have been written or deleted since.
    paths: list[str]
    # Any document may have changed: there was no `since`, or too much has happened to list.
    everything: bool
    # Those of the topics that have changed, or that the last poll did not ask about.
    topics: list[Topic]
    unpublished: int
    others: list[PresentPerson]


POLL = Route(
    "/project/live",
    "Ask what has changed since the last call, and who else is editing.",
    PollBody,
    News,
    needs="store.read",
)
