"""The uploads function: starts and finishes uploads. With blobs in a folder, it stands in for storage too."""

from typing import Any, Literal

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from storewright.api.contracts import uploads
from storewright.api.contracts.files import (
    FinishUploadBody,
    StartedUpload,
    StartUploadBody,
    UploadedFile,
    UploadOptions,
)
from storewright.api.contracts.uploads import DropDescription, DroppedFile, DropToFinish
from storewright.content.documents.limits import check_json
from storewright.core.files.upload_links import UploadLink
from storewright.core.files.upload_start import start
from storewright.errors import ApiError
from storewright.jsontext import Json
from storewright.web.backend import Backend
from storewright.web.common import checkup
from storewright.web.common.bindings import ApiRequest, Bindings
from storewright.web.common.http import bearer_token, origin_of, read_json
from storewright.web.uploads import folder_storage
from storewright.web.uploads.drop_page.app import drop_page


def routes(backend: Backend) -> list[Route]:
    core = backend.core
    settings = backend.settings
    bindings = Bindings(backend)
    own = (settings.url(f"STOREWRIGHT_{name}_URL") for name in ("ADMIN", "UPLOADS"))
    origins = {origin_of(url) for url in (*own, *settings.items("STOREWRIGHT_ALLOWED_ORIGINS")) if url}

    def allowed_origin(request: Request) -> str | None:
        origin = request.headers.get("origin")
        if origin is None or origin in origins or origin.partition("://")[2] == request.headers.get("host"):
            return origin
        raise ApiError("forbidden", "This page's origin is not in STOREWRIGHT_ALLOWED_ORIGINS.")

    async def link_of(request: Request) -> UploadLink:
        return await UploadLink.signed_as(backend.documents, backend.signer, bearer_token(request))

    @bindings.serves(uploads.START)
    async def started(request: ApiRequest[StartUploadBody]) -> StartedUpload:
        body = request.parse_body(await _body(request))
        request.caller.require_store(body.store_id)
        return await start(core.acting_as(request.caller), body, allowed_origin(request))

    @bindings.serves(uploads.FINISH)
    async def finished(request: ApiRequest[FinishUploadBody]) -> UploadedFile:
        # Starting an upload needs none of what commits.
        from storewright.core.files.upload_finish import find_upload, finish

        call = core.acting_as(request.caller)
        given = await _body(request)
        upload = await find_upload(call, given.get("uploadId"))
        body = request.parse_body({"storeId": upload["storeId"], "env": upload["env"], **given})
        return await finish(call, body)

    @bindings.serves(uploads.DROP_PAGE)
    async def page(request: ApiRequest) -> Response:
        return drop_page(backend.blobs.uploads_url)

    @bindings.serves(uploads.DESCRIBE_DROP)
    async def drop_described(request: ApiRequest) -> DropDescription:
        link = await link_of(request)
        options = UploadOptions.parse(link.options)
        root = await core.acting_as(link.caller).view(options).root()
        return {"store": root["name"], "kind": _kind_of(options), "live": options.env == "prod"}

    @bindings.serves(uploads.START_DROP)
    async def drop_started(request: ApiRequest[DroppedFile]) -> StartedUpload:
        link = await link_of(request)
        given = await _body(request)
        name = f"{link.folder}/{given.get('name') or ''}"
        body = StartUploadBody.parse({**link.options, "name": name, "size": given.get("size")})
        return await start(core.acting_as(link.caller), body, allowed_origin(request), link.change_id)

    @bindings.serves(uploads.FINISH_DROP)
    async def drop_finished(request: ApiRequest[DropToFinish]) -> UploadedFile:
        from storewright.core.files.upload_finish import find_upload, finish

        link = await link_of(request)
        given = await _body(request)
        call = core.acting_as(link.caller)
        upload = await find_upload(call, given.get("uploadId"))
        if upload["changeId"] != link.change_id:
            raise ApiError("not_found", "This link did not start that upload.")
        body = {
            "storeId": upload["storeId"],
            "env": upload["env"],
            "via": "link",
            "uploadId": given.get("uploadId"),
            "crc32c": given.get("crc32c"),
        }
        return await finish(call, FinishUploadBody.parse(body))

    served = [*bindings.routes(), *checkup.routes(backend, "uploads")]
    if not backend.blobs.is_remote:
        served += folder_storage.routes(backend)
    return served


def _kind_of(options: UploadOptions) -> Literal["bundle", "image", "file"]:
    if options.bundle:
        return "bundle"
    return "image" if options.field else "file"


async def _body(request: Request) -> Json:
    body: Any = await read_json(request)
    check_json(body)
    if not isinstance(body, dict):
        raise ApiError("invalid", "Send a JSON object.")
    return body
