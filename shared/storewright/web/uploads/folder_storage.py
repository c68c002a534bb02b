"""A folder's signed URLs, answered as Cloud Storage answers its own."""

import base64

from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from storewright.errors import ApiError
from storewright.net.resumable import LOCAL_SESSIONS
from storewright.storage.blobs import is_passive
from storewright.storage.folder_blobs import LOCAL_READS
from storewright.storage.folder_sessions import FolderSession
from storewright.web.backend import Backend
from storewright.web.common.blob_responses import blob_response
from storewright.web.common.http import json_response

_CANCELLED = 499


def routes(backend: Backend) -> list[Route]:
    blobs = backend.blobs

    async def session(request: Request) -> Response:
        upload = FolderSession.signed_as(blobs, backend.signer, request.path_params["key"])
        if request.method == "DELETE":
            await upload.cancel()
            return Response(status_code=_CANCELLED)
        length = int(request.headers["content-length"]) if "content-length" in request.headers else None
        try:
            held = await upload.put(request.headers.get("content-range"), length, request.stream())
        except ClientDisconnect:
            return Response(status_code=_CANCELLED)
        if held == upload.size and (facts := await blobs.facts(upload.name)):
            md5, crc32c = (
                base64.b64encode(bytes.fromhex(each)).decode() for each in (facts.md5, facts.crc32c)
            )
            return json_response({"size": str(facts.size), "md5Hash": md5, "crc32c": crc32c})
        headers = {"Access-Control-Expose-Headers": "Range"} | (
            {"Range": f"bytes=0-{held - 1}"} if held else {}
        )
        return Response(status_code=308, headers=headers)

    async def read(request: Request) -> Response:
        if (claims := backend.signer.verify("blob-read", request.path_params["key"])) is None:
            raise ApiError("forbidden", "This link is altered or has expired.")
        if (facts := await blobs.facts(claims["name"])) is None:
            raise ApiError("not_found", "There is no such file.")
        headers = {"Cache-Control": "private, no-store"}
        # In `dev`, this origin is the admin's.
        headers |= {} if is_passive(claims["type"]) else {"Content-Disposition": "attachment"}
        return await blob_response(request, blobs, claims["name"], facts.size, claims["type"], headers)

    return [
        Route(LOCAL_SESSIONS + "{key}", session, methods=["PUT", "DELETE"]),
        Route(LOCAL_READS + "{key}", read),
    ]
