"""Runs a service's route for a token's holder, who is also shown its log and why it failed."""

import base64
import json
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Literal
from urllib.parse import quote

from storewright.api.contracts import services
from storewright.api.contracts.services import CallServiceBody, ServiceAnswer
from storewright.content.documents.limits import MAX_READ_BYTES, check_json
from storewright.content.services.declarations import SAFE_METHODS
from storewright.core.calls import Call, implements
from storewright.core.commits.receipts import Receipt
from storewright.errors import ApiError
from storewright.jsontext import size_of
from storewright.storage.records import Contended, Delete

if TYPE_CHECKING:
    from storewright.core.services.running import ServiceResponse

_LOG_BYTES = 16_000
_UNKNOWN = "This call was started before, and may or may not have gone through. Check with readServiceLogs."


@implements(services.CALL_SERVICE)
async def call_service(call: Call, body: CallServiceBody) -> ServiceAnswer:
    if body.method in SAFE_METHODS:
        return await _run(call, body)
    call.caller.require_in(body.env, "Calling a live service")
    if not body.idempotency_key and not body.replay_only:
        return await _run(call, body)
    # Its effects are outside any commit, so an empty receipt goes first, and is filled in afterwards.
    receipt = Receipt.of(call.caller, body)
    if earlier := await receipt.earlier_answer(call.view(body), ServiceAnswer):
        return earlier
    try:
        (claim,) = await call.documents.commit([receipt.saving({})])
    except Contended:
        raise ApiError("outcome_unknown", _UNKNOWN) from None
    try:
        answer = await _run(call, body)
    except ApiError:
        await call.documents.commit([Delete(claim)])
        raise
    await call.documents.commit([replace(receipt.saving(answer), over=claim)])
    return answer


async def _run(call: Call, body: CallServiceBody) -> ServiceAnswer:
    from storewright.core.services.running import Platform, ServiceRequest, run_service

    if body.body and body.method in SAFE_METHODS:
        raise ApiError("invalid", f'A {body.method} has no body. Give the "method".')
    headers = {name.lower(): value for name, value in body.headers.items()}
    if body.body:
        is_json = body.body.lstrip().startswith(("{", "["))
        headers.setdefault("content-type", "application/json" if is_json else "text/plain")
    target = quote(body.path, safe="/?&=%:@+,;!$'()*")
    request = ServiceRequest("admin", body.method, target, list(headers.items()), (body.body or "").encode())
    platform = Platform(call.signer, call.hosts, call.fetcher)
    return _shown(await run_service(platform, await call.edition(body), body.id, request))


def _shown(response: "ServiceResponse") -> ServiceAnswer:
    lines = list(response.lines)
    while size_of(lines) > _LOG_BYTES:
        del lines[0]
    answer: ServiceAnswer = {"status": response.status, "version": response.version, "logs": lines}
    if response.failure:
        answer["failure"] = response.failure
        return answer
    answer["headers"] = dict(response.headers)
    room = MAX_READ_BYTES - size_of(answer)
    key: Literal["body", "bodyBase64"]
    try:
        text = response.body.decode()
        key = "body"
    except UnicodeDecodeError:
        text = base64.b64encode(response.body).decode()
        key = "bodyBase64"
    answer[key] = _cut_to(room, text)
    if answer[key] != text:
        answer["truncated"] = True
        answer["size"] = len(response.body)
    elif key == "body" and "json" in answer["headers"].get("content-type", ""):
        with suppress(ValueError, RecursionError, ApiError):
            parsed = json.loads(text)
            check_json(parsed)
            answer["body"] = parsed
    return answer


def _cut_to(room: int, text: str) -> str:
    """Cuts the text until its JSON fits, to a multiple of four characters so that base64 still decodes."""
    while (size := size_of(text)) > room:
        length = len(text) * room // size
        text = text[: length - length % 4]
    return text
