"""All that must be saved for a chat to go on, in any process."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from storewright.ai.loop.history import calls_in, open_step, response_part, responses_in
from storewright.ai.providers.types import Content, FunctionCall, Part
from storewright.ai.tools.finding import call_meant
from storewright.api.contracts.events import Card, EditorRequest
from storewright.content.documents.readings import Readings, joined
from storewright.frozen import frozen
from storewright.ids import new_id
from storewright.jsontext import Json

# An import writes thousands, and the state is saved as one record.
_WRITTEN_KEPT = 100
# How much of the earlier messages' work a new message keeps track of.
_READINGS_KEPT = 500
_CHANGES_KEPT = 100


@frozen
class OpenCall:
    """A call with no result yet. `id` names it in events and cards, and is its write's idempotency key."""

    id: str
    # As the model made it, and as the history keeps it.
    call: FunctionCall
    # What is run. A call that stands for another is that other.
    name: str
    args: Json

    @classmethod
    def of(cls, call_id: str, call: FunctionCall, added_args: Json) -> "OpenCall":
        name, args = call_meant(call["name"], call["args"])
        return cls(call_id, call, name, args | added_args if added_args else args)


@dataclass
class ChatState:
    """A chat's history, and where its turn stands."""

    contents: list[Content] = field(default_factory=list)
    # One change set for a message and all that follows it: answers to cards, and Continue.
    change_id: str = field(default_factory=lambda: new_id("chg"))
    # What History calls it: the message, cut short.
    change_title: str | None = None
    # How many model steps that change set has had.
    steps: int = 0
    # The paths that it has written, or the latest of them.
    written: list[str] = field(default_factory=list)
    first_write_seen: bool = False
    # The card that is waiting for an answer.
    pending: Card | None = None
    # The call that the person has just allowed.
    allowed_call: str | None = None
    # The ids of the reasons on the waiting card, and of those that the person has allowed for its call.
    asked: list[str] = field(default_factory=list)
    confirmed: list[str] = field(default_factory=list)
    # What the first open call runs with besides the model's arguments: the id of its card's review.
    added_args: Json = field(default_factory=dict)
    # What has brought strangers' text into this chat: tools by name, and attachments.
    outside_sources: list[str] = field(default_factory=list)
    # The call with outside effects that has started and not yet been answered.
    call_in_flight: str | None = None
    # What the model must be told when it next runs.
    notes: list[str] = field(default_factory=list)
    # What the person had open when they last wrote.
    editor: Json = field(default_factory=dict)
    # What the editor has been asked, and has not answered yet.
    tool_request: EditorRequest | None = None
    # Pictures that came with this step's results. They follow the last of them.
    pictures: list[Part] = field(default_factory=list)
    # What the model has read. It stays in the history, so it counts in later messages too.
    read: Readings = field(default_factory=dict)
    # The change sets of earlier messages. What they wrote is no news to the model.
    earlier_changes: list[str] = field(default_factory=list)
    # What this step's results show. Its calls were all made before the model saw any of that.
    read_in_step: Readings = field(default_factory=dict)

    def open_calls(self) -> list[OpenCall]:
        index = open_step(self.contents)
        if index is None:
            return []
        answered = len(responses_in(self.contents[-1]))
        calls = list(enumerate(calls_in(self.contents[index])))[answered:]
        return [
            OpenCall.of(
                f"{self.change_id}:{self.steps}:{place}", call, self.added_args if place == answered else {}
            )
            for place, call in calls
        ]

    def answer(
        self, call: OpenCall, result: Json, shows: Readings | None = None, pictures: Sequence[Part] = ()
    ) -> None:
        """Records the result of the first open call, and the documents and pictures that it shows."""
        earlier = self.contents.pop()["parts"] if self.contents[-1]["role"] == "user" else []
        self.contents.append({"role": "user", "parts": [*earlier, response_part(call.call, result)]})
        self.pictures = [*self.pictures, *(part | {"resultOf": len(earlier)} for part in pictures)]
        self._forget_call()
        self.read_in_step = joined(self.read_in_step, shows or {})
        if not self.open_calls():
            self.contents[-1]["parts"] += self.pictures
            self.pictures = []
            self.read = joined(self.read, self.read_in_step)
            self.read_in_step = {}

    def start_change(self) -> None:
        """Starts the change set of a new message."""
        if self.written:
            self.earlier_changes = [*self.earlier_changes, self.change_id][-_CHANGES_KEPT:]
        self.read = dict(list(self.read.items())[-_READINGS_KEPT:])
        self.change_id = new_id("chg")
        self.change_title = None
        self.steps = 0
        self.written = []

    def note_written(self, paths: list[str]) -> None:
        """Adds paths that this change set has written."""
        self.written = list(dict.fromkeys([*self.written, *paths]))[-_WRITTEN_KEPT:]

    def drop_open_step(self) -> None:
        if (index := open_step(self.contents)) is not None:
            del self.contents[index:]
        self._forget_call()
        self.pictures = []
        self.read_in_step = {}

    def allow(self, call: OpenCall) -> None:
        """Records that the person has allowed what the waiting card showed."""
        self.pending = None
        self.allowed_call = call.id
        self.first_write_seen = True
        self.confirmed = [*self.confirmed, *self.asked]

    def _forget_call(self) -> None:
        self.pending = None
        self.allowed_call = None
        self.call_in_flight = None
        self.tool_request = None
        self.added_args = {}
        self.asked = []
        self.confirmed = []
