"""Serves a store's files on its site."""

from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response

from storewright.content.files.names import named_file
from storewright.core.space import View
from storewright.errors import ApiError
from storewright.web.backend import Backend
from storewright.web.common.blob_responses import blob_response
from storewright.web.common.fitted_photos import fitted_response, wanted_width

# A function's response is capped, so storage serves anything larger itself.
MAX_RELAYED_BYTES = 8 * 2**20
_FOR_EVER = "public, max-age=31536000, immutable"


async def serve_file(backend: Backend, view: View, path: str, request: Request) -> Response:
    missing = PlainTextResponse("There is no such file.", 404)
    try:
        name = named_file(path.removeprefix("files/"))
    except ApiError:
        return missing
    file = await view.stored(name)
    if file is None or file.get("private"):
        return missing
    blobs = backend.blobs
    blob = f"{view.space.store_id}/{file['blob']}"
    width = wanted_width(request, file)
    headers = {
        "ETag": f'"{file["blob"]}-{width}"' if width else f'"{file["blob"]}"',
        "Cache-Control": _FOR_EVER if file.get("permanent") else "no-cache",
    }
    if view.space.env == "prod":
        # Or a font would not load in a sandboxed frame, or in a mail.
        headers["Access-Control-Allow-Origin"] = "*"
    if headers["ETag"] in request.headers.get("if-none-match", ""):
        return Response(status_code=304, headers=headers)
    try:
        if width and (fitted := await fitted_response(blobs, blob, width, headers)):
            return fitted
        if blobs.is_remote and file["size"] > MAX_RELAYED_BYTES and request.method == "GET":
            link = await blobs.read_link(blob, file["contentType"])
            return RedirectResponse(link, 302, {"Cache-Control": "no-cache"})
        return await blob_response(request, blobs, blob, file["size"], file["contentType"], headers)
    except FileNotFoundError:
        return missing
