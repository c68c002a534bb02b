"""`/public/service`: runs a route for a token's holder, who is also shown its log and why it failed."""

import base64
import json
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING
from urllib.parse import quote

from storewright.api.contracts.route import WriteBody
from storewright.api.contracts.services import ServiceCall
from storewright.content.documents.limits import MAX_READ_BYTES, check_json
from storewright.content.services.declarations import SAFE_METHODS
from storewright.core.calls import Call
from storewright.core.commits.receipts import Receipt
from storewright.errors import ApiError
from storewright.jsontext import Json, size_of
from storewright.storage.records import Contended, Delete

if TYPE_CHECKING:
    from storewright.core.services.running import ServiceResponse

_LOG_BYTES = 16_000
_UNKNOWN = "This call was started before, and may or may not have gone through. Check with readServiceLogs."


class CallBody(ServiceCall, WriteBody):
    pass


async def call_service(call: Call, body: CallBody) -> Json:
    if body.method in SAFE_METHODS:
        return await _run(call, body)
    call.caller.require_in(body.env, "Calling a live service")
    if not body.idempotency_key and not body.replay_only:
        return await _run(call, body)
    # Its effects are outside any commit, so an empty receipt goes first, and is filled in afterwards.
    receipt = Receipt.of(call.caller, body)
    if earlier := await receipt.earlier_answer(call.view(body), dict):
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


async def _run(call: Call, body: CallBody) -> Json:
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
    return _shown(await run_service(platform, call.view(body), body.id, request))


def _shown(response: "ServiceResponse") -> Json:
    lines = list(response.lines)
    while size_of(lines) > _LOG_BYTES:
        del lines[0]
    answer: Json = {"status": response.status, "version": response.version, "logs": lines}
    if response.failure:
        return answer | {"failure": response.failure}
    answer["headers"] = dict(response.headers)
    room = MAX_READ_BYTES - size_of(answer)
    try:
        key, text = "body", response.body.decode()
    except UnicodeDecodeError:
        key, text = "bodyBase64", base64.b64encode(response.body).decode()
    if (size := size_of(text)) > room:
        while size > room:
            size = size_of(text := text[: len(text) * room // size // 4 * 4])
        return answer | {key: text, "truncated": True, "size": len(response.body)}
    if key == "body" and "json" in answer["headers"].get("content-type", ""):
        with suppress(ValueError, RecursionError, ApiError):
            check_json(parsed := json.loads(text))
            return answer | {key: parsed}
    return answer | {key: text}
