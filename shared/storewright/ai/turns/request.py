"""The body of `POST /agent/{env}`."""

from typing import Self

from pydantic import Field, model_validator

from storewright.ai.loop.gate import Approval
from storewright.ai.loop.opening import Answer
from storewright.ai.turns.attachments import MAX_ATTACHMENTS, Attachment
from storewright.api.shapes import Shape
from storewright.jsontext import Json, size_of

MAX_MESSAGE_CHARACTERS = 200_000
_MAX_CTX_BYTES = 200_000


class TurnRequest(Shape):
    store_id: str = Field(max_length=100)
    mode: str = "code"
    message: str | None = Field(default=None, max_length=MAX_MESSAGE_CHARACTERS)
    session_id: str | None = Field(default=None, min_length=1, max_length=100)
    model: str | None = Field(default=None, max_length=200)
    # One of the caller's own keys, on which the whole turn then runs.
    credential_id: str | None = Field(default=None, max_length=100)
    attachments: list[Attachment] = Field(default_factory=list, max_length=MAX_ATTACHMENTS)
    ctx: Json = Field(default_factory=dict)
    approval: Approval = Field(default_factory=Approval)
    answer: Answer | None = None
    request_id: str | None = Field(default=None, min_length=1, max_length=200)
    # The model may try to write, and is refused.
    read_only: bool = False
    # For the modes site and content: the caller will answer tool requests.
    editor: bool | None = None

    @property
    def text(self) -> str | None:
        if self.message and self.message.strip():
            return self.message
        return "(attached)" if self.attachments else None

    @model_validator(mode="after")
    def _is_one_request(self) -> Self:
        if self.text and self.answer:
            raise ValueError('Send a "message" or an "answer", not both')
        if self.mode not in ("site", "content") and size_of(self.ctx) > _MAX_CTX_BYTES:
            raise ValueError(f'"ctx" is at most {_MAX_CTX_BYTES // 1000} KB')
        return self
