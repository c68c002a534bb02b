"""What `storewright doctor` asks of each function: to try its own settings and rights.

The admin function leaves a probe in the database and the bucket, and signs a ticket for it. A function
that takes the ticket and finds the probe shares all three with the admin.
"""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable

from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from storewright.api.contracts import health
from storewright.api.contracts.health import CheckupReport, CheckupTicket
from storewright.api.contracts.operation import Function
from storewright.errors import ApiError
from storewright.ids import new_id
from storewright.storage.records import Put, Shelf, get
from storewright.web.backend import Backend
from storewright.web.common.bindings import ApiRequest, Bindings
from storewright.web.common.http import STREAM_HEADERS, bearer_token, json_response

STREAM_GAP_SECONDS = 0.5
_PROBES = Shelf("probes")
_TICKET_SECONDS = 600
# Where abandoned uploads are, so that whatever removes those removes these.
_FOLDER = "_uploads"
_log = logging.getLogger(__name__)


def routes(backend: Backend, function: Function) -> list[Route]:
    bindings = Bindings(backend)

    @bindings.serves(health.CHECKS[function])
    async def check(request: ApiRequest) -> CheckupReport | Response:
        try:
            probe = _probe_of(backend, request)
        except ApiError as refusal:
            # The site would answer it as it answers a visitor.
            return json_response(refusal.body(), refusal.status)
        return await _report(backend, function, probe)

    if function in health.GET_TICKET.functions:
        site_ip = backend.settings.optional("STOREWRIGHT_SITE_IP")
        certificate_record = backend.settings.optional("STOREWRIGHT_CERTIFICATE_RECORD")

        @bindings.serves(health.GET_TICKET)
        async def ticket(request: ApiRequest) -> CheckupTicket:
            return await _ticket(backend, site_ip, certificate_record)

    if function in health.CHECK_STREAM.functions:

        @bindings.serves(health.CHECK_STREAM)
        async def stream(request: ApiRequest) -> Response:
            _probe_of(backend, request)
            return StreamingResponse(_ticks(), headers=STREAM_HEADERS, media_type="text/event-stream")

    return bindings.routes()


async def _ticket(backend: Backend, site_ip: str | None, certificate_record: str | None) -> CheckupTicket:
    probe = new_id(f"up_{int(time.time()):010x}")
    await _leave(backend, probe)
    await backend.blobs.put(f"{_FOLDER}/{probe}", probe.encode())
    return {
        "ticket": backend.signer.sign("checkup", {"probe": probe}, _TICKET_SECONDS),
        "siteDomain": backend.hosts.domain,
        "siteIp": site_ip,
        "certificateRecord": certificate_record,
    }


async def _report(backend: Backend, function: Function, probe: str) -> CheckupReport:
    trials = {"database": _database, "signed reads": _signed_read}
    if function != "site":
        trials["uploads"] = _upload
    report: CheckupReport = {
        "faults": {name: await _fault_of(trial, backend, probe) for name, trial in trials.items()}
    }
    if function == "agent":
        try:
            await backend.providers.look_up()
            report["model"] = backend.providers.driver().model
        except ApiError as no_key:
            report["noModel"] = no_key.message
    return report


async def _ticks() -> AsyncIterator[bytes]:
    for number in range(3):
        await asyncio.sleep(STREAM_GAP_SECONDS if number else 0)
        yield b"data: %d\n\n" % number


def _probe_of(backend: Backend, request: Request) -> str:
    if (claims := backend.signer.verify("checkup", bearer_token(request))) is None:
        raise ApiError("unauthorized", "The ticket is old, or STOREWRIGHT_SECRET_KEY is not the admin's.")
    return str(claims["probe"])


async def _leave(backend: Backend, probe: str) -> None:
    await backend.documents.commit([Put(_PROBES.key(probe), {}, expires=time.time() + _TICKET_SECONDS)])


async def _database(backend: Backend, probe: str) -> str | None:
    if await get(backend.documents, _PROBES.key(probe)) is None:
        return (
            "It is not the admin's. Check STOREWRIGHT_FIRESTORE_PROJECT and STOREWRIGHT_FIRESTORE_DATABASE."
        )
    await _leave(backend, new_id(probe))
    return None


async def _signed_read(backend: Backend, probe: str) -> str | None:
    is_found = await backend.blobs.get(f"{_FOLDER}/{probe}") == probe.encode()
    return None if is_found else "Its files are not the admin's. Check STOREWRIGHT_BUCKET."


async def _upload(backend: Backend, probe: str) -> None:
    name = f"{_FOLDER}/{new_id(probe)}"
    await backend.blobs.put(name, b"probe")
    await backend.blobs.delete(name)


async def _fault_of(
    trial: Callable[[Backend, str], Awaitable[str | None]], backend: Backend, probe: str
) -> str | None:
    try:
        return await trial(backend, probe)
    except ApiError as error:
        return error.message
    # Whatever the cause, it is what the operator has come to learn.
    except Exception as error:
        _log.exception("A check failed")
        return f"{type(error).__name__}: {str(error)[:300]}"
