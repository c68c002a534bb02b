"""Why a step failed, whether to try again, and what to tell the person."""

import math
import re
import time
from collections.abc import Mapping
from dataclasses import dataclass
from email.utils import parsedate_to_datetime

from storewright.ai.providers.catalog import Provider
from storewright.ai.providers.types import Stop
from storewright.errors import ErrorCode

_DETAIL_LIMIT = 400
_TOO_LONG = re.compile(
    r"prompt is too long|context (window|limit|length|size)|input token count.*exceeds", re.I
)
_BAD_KEY = re.compile(r"API[ _]key", re.I)
_NO_CREDIT = re.compile(r"credit balance|enable billing", re.I)


@dataclass(eq=False)
class Failure(Exception):
    """Why an attempt failed. It is raised inside a driver, which makes it a retry or a `Step`."""

    # Completes a sentence that starts with the provider's name.
    cause: str
    advice: str = "Try again, or choose another model."
    # The provider's own words.
    detail: str = ""
    code: ErrorCode = "provider_error"
    stop: Stop = "error"
    retry: bool = False
    retry_after: float = 0.0
    status: int | None = None

    def message(self, provider: Provider, key: str) -> str:
        # A gateway may quote the request's headers. Scrub before cutting, or half a key could stay.
        detail = self.detail.replace(key, "[key]") if key else self.detail
        detail = " ".join(detail.split())[:_DETAIL_LIMIT].rstrip(".")
        cause = f"{self.cause}: {detail}" if detail else self.cause
        return f"{provider.label} {cause}. {self.advice}"


def cut_off() -> Failure:
    return Failure(
        "reached its output limit before it finished, so nothing of this step was run",
        "Ask for less at a time.",
        code="max_tokens",
        stop="max_tokens",
    )


def refused(detail: str) -> Failure:
    return Failure(
        "declined to answer",
        "Reword the request, or choose another model.",
        detail,
        code="refusal",
        stop="refusal",
    )


def context_overflow(detail: str = "") -> Failure:
    return Failure(
        "cannot take a chat this long",
        "Start a new chat, or attach less.",
        detail,
        code="context_overflow",
    )


def ended_early() -> Failure:
    return Failure("stopped sending before its answer was complete", retry=True)


def unreadable() -> Failure:
    return Failure("sent an answer that could not be read", retry=True)


def unknown_ending(reason: str) -> Failure:
    return Failure("ended its answer for an unexpected reason", detail=reason)


def rejected(provider: Provider, status: int, detail: str, retry_after: float = 0.0) -> Failure:
    """The failure for an HTTP status, or for the status that an error inside a 200 stream stands for."""
    if status in (401, 403) or (status == 400 and _BAD_KEY.search(detail)):
        advice = f"Check {provider.credential_variables}."
        return Failure("did not accept the key", advice, detail, code="provider_auth")
    if status == 402 or (status == 400 and _NO_CREDIT.search(detail)):
        advice = "Add credit to the provider account, or choose another model."
        return Failure("wants payment", advice, detail, code="provider_billing")
    if status == 413 or (status == 400 and _TOO_LONG.search(detail)):
        return context_overflow(detail)
    if status == 404:
        advice = f"Choose another model, or check {provider.url_variable} if it is set."
        return Failure("does not serve this model", advice, detail, status=status)
    if status in (408, 409, 429, 499) or status >= 500:
        cause = "is limiting requests" if status == 429 else "is overloaded or failing"
        when = f"in {math.ceil(retry_after)} s" if retry_after else "shortly"
        advice = f"Try again {when}, or choose another model."
        return Failure(f"{cause} ({status})", advice, detail, retry=True, retry_after=retry_after)
    advice = "Start a new chat, or choose another model."
    return Failure(f"rejected the request ({status})", advice, detail, status=status)


def retry_after(headers: Mapping[str, str]) -> float:
    """The wait that a Retry-After header asks for, as seconds or as a date; 0 without a usable one."""
    value = headers.get("retry-after", "")
    try:
        seconds = float(value)
    except ValueError:
        try:
            seconds = parsedate_to_datetime(value).timestamp() - time.time()
        except ValueError:
            return 0.0
    return seconds if 0 < seconds < math.inf else 0.0
