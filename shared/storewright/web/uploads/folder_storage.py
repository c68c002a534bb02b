"""A folder's signed URLs, answered as Cloud Storage answers its own."""

import base64

from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from storewright.api.contracts import uploads
from storewright.api.contracts.uploads import ArrivedBlob
from storewright.errors import ApiError
from storewright.storage.blobs import is_passive
from storewright.storage.folder_sessions import FolderSession
from storewright.web.backend import Backend
from storewright.web.common.bindings import ApiRequest, Bindings
from storewright.web.common.blob_responses import blob_response


def routes(backend: Backend) -> list[Route]:
    blobs = backend.blobs
    bindings = Bindings(backend)

    def upload_of(request: Request) -> FolderSession:
        return FolderSession.signed_as(blobs, backend.signer, request.path_params["key"])

    @bindings.serves(uploads.PUT_BYTES)
    async def put(request: ApiRequest[bytes]) -> ArrivedBlob | Response:
        upload = upload_of(request)
        length = int(request.headers["content-length"]) if "content-length" in request.headers else None
        try:
            held = await upload.put(request.headers.get("content-range"), length, request.stream())
        except ClientDisconnect:
            return Response(status_code=uploads.CANCEL.status)
        if held == upload.size and (facts := await blobs.facts(upload.name)):
            return {"size": str(facts.size), "md5Hash": _base64(facts.md5), "crc32c": _base64(facts.crc32c)}
        headers = {"Access-Control-Expose-Headers": "Range"}
        if held:
            headers["Range"] = f"bytes=0-{held - 1}"
        return Response(status_code=308, headers=headers)

    @bindings.serves(uploads.CANCEL)
    async def cancel(request: ApiRequest) -> Response:
        await upload_of(request).cancel()
        return Response(status_code=uploads.CANCEL.status)

    @bindings.serves(uploads.READ_BLOB)
    async def read(request: ApiRequest) -> Response:
        if (claims := backend.signer.verify("blob-read", request.path_params["key"])) is None:
            raise ApiError("forbidden", "This link is altered or has expired.")
        if (facts := await blobs.facts(claims["name"])) is None:
            raise ApiError("not_found", "There is no such file.")
        headers = {"Cache-Control": "private, no-store"}
        if not is_passive(claims["type"]):
            # In `dev`, this origin is the admin's.
            headers["Content-Disposition"] = "attachment"
        return await blob_response(request, blobs, claims["name"], facts.size, claims["type"], headers)

    return bindings.routes()


def _base64(hexadecimal: str) -> str:
    return base64.b64encode(bytes.fromhex(hexadecimal)).decode()
