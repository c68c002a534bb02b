"""The forms that one page shows, and what a visitor has just sent to one of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from storewright.content.forms.answers import Answers
from storewright.content.forms.records import FormDefinition
from storewright.frozen import frozen

FORM_INPUT = "_form"
# People never see it, so only a robot fills it in.
HONEYPOT = "_leave_empty"


@frozen
class Received:
    """What was posted to a form. `id` tells apart two forms of one `name` on a page."""

    id: str
    name: str
    definition: FormDefinition
    answers: Answers


@dataclass
class Forms:
    """A page's forms. Each is posted to its own page, and so is checked against what that page shows."""

    action: str = ""
    posted: Mapping[str, str] = field(default_factory=dict)
    # The form whose thanks are shown.
    sent: str = ""
    shown: list[str] = field(default_factory=list)
    received: Received | None = None

    def new_id(self, name: str) -> str:
        self.shown.append(name)
        count = self.shown.count(name)
        return name if count == 1 else f"{name}.{count}"
