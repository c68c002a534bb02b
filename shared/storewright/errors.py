"""The one exception for failures that a caller can act on."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal

ErrorCode = Literal[
    "invalid",
    "nothing_pending",
    "unauthorized",
    "no_credit",
    "spend_cap",
    "forbidden",
    "not_found",
    "method_not_allowed",
    "conflict",
    "busy",
    "not_run",
    "needs_approval",
    "too_large",
    "internal",
    "unavailable",
    "disk_full",
    # Why a tool's call failed.
    "denied",
    "needs_confirmation",
    "outcome_unknown",
    "editor_error",
    # Why a model's step failed.
    "provider_error",
    "provider_auth",
    "provider_billing",
    "context_overflow",
    "max_tokens",
    "refusal",
    # A provider has no key, or no model that fits.
    "model_unavailable",
    "gemini_unavailable",
    "claude_unavailable",
    "openai_unavailable",
    "openrouter_unavailable",
    "ollama_unavailable",
    "compatible_unavailable",
    # OAuth's own codes.
    "invalid_request",
    "invalid_client",
    "invalid_client_metadata",
    "invalid_grant",
    "invalid_redirect_uri",
    "invalid_target",
    "unsupported_grant_type",
    "unsupported_response_type",
]

# Every other code is a 400.
_STATUS: dict[ErrorCode, int] = {
    "unauthorized": 401,
    "no_credit": 402,
    "spend_cap": 402,
    "forbidden": 403,
    "not_found": 404,
    "method_not_allowed": 405,
    "conflict": 409,
    "busy": 409,
    "not_run": 409,
    "needs_approval": 409,
    "too_large": 413,
    "internal": 500,
    "unavailable": 503,
    "model_unavailable": 503,
    "gemini_unavailable": 503,
    "claude_unavailable": 503,
    "openai_unavailable": 503,
    "openrouter_unavailable": 503,
    "ollama_unavailable": 503,
    "compatible_unavailable": 503,
    "disk_full": 507,
}
# No room on the device, in the user's quota, or under the limit on a file's size.
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class ApiError(Exception):
    """A refusal with a stable code. Its message is safe to show to a person or a model."""

    def __init__(self, code: ErrorCode, message: str, **details: Any) -> None:
        super().__init__(message)
        self.code: ErrorCode = code
        self.message = message
        self.details = details

    @property
    def status(self) -> int:
        return _STATUS.get(self.code, 400)

    def body(self) -> dict[str, Any]:
        return {"error": self.code, "message": self.message, **self.details}


def disk_full() -> ApiError:
    return ApiError(
        "disk_full",
        "The disk is full, so this write was not saved. What was saved before it is whole. "
        "Try again once space has been freed.",
    )


@contextmanager
def naming_a_full_disk() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in _NO_ROOM:
            raise disk_full() from error
        raise
