"""Refusals that a visitor may meet, which the site words in the visitor's language."""

from storewright.content.words.table import built_in_word, filled
from storewright.errors import ApiError, ErrorCode


class VisitorError(ApiError):
    """A refusal whose `reason` is a key of `problem.json`. Its own message is in English."""

    def __init__(self, code: ErrorCode, reason: str, **values: object) -> None:
        super().__init__(
            code, filled(built_in_word("en", f"problem.{reason}") or reason, values), reason=reason
        )
        self.values = values
