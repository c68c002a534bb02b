"""The uploads function: starts and finishes uploads. With blobs in a folder, it stands in for storage too."""

from typing import Any
from urllib.parse import urlsplit

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from storewright.content.documents.limits import check_json
from storewright.core.files.upload_finish import FinishBody, find_upload, finish
from storewright.core.files.upload_links import PAGE_PATH, UploadLink
from storewright.core.files.upload_start import StartBody, UploadOptions, start
from storewright.errors import ApiError
from storewright.jsontext import Json
from storewright.web.backend import Backend
from storewright.web.common import checkup
from storewright.web.common.http import bearer_token, json_response, read_json
from storewright.web.uploads import folder_storage
from storewright.web.uploads.drop_page.app import drop_page


def routes(backend: Backend) -> list[Route]:
    core, settings = backend.core, backend.settings
    own = (settings.url(f"STOREWRIGHT_{name}_URL") for name in ("ADMIN", "UPLOADS"))
    origins = {_origin_of(url) for url in (*own, *settings.items("STOREWRIGHT_ALLOWED_ORIGINS")) if url}

    def allowed_origin(request: Request) -> str | None:
        origin = request.headers.get("origin")
        if origin is None or origin in origins or origin.partition("://")[2] == request.headers.get("host"):
            return origin
        raise ApiError("forbidden", "This page's origin is not in STOREWRIGHT_ALLOWED_ORIGINS.")

    async def link_of(request: Request) -> UploadLink:
        return await UploadLink.signed_as(backend.documents, backend.signer, bearer_token(request))

    async def started(request: Request) -> Response:
        caller = await core.authenticate(bearer_token(request))
        body = StartBody.parse(await _body(request))
        caller.require_store(body.store_id)
        return json_response(await start(core.acting_as(caller), body, allowed_origin(request)))

    async def finished(request: Request) -> Response:
        call, body = core.acting_as(await core.authenticate(bearer_token(request))), await _body(request)
        upload = await find_upload(call, body.get("uploadId"))
        where = {"storeId": upload["storeId"], "env": upload["env"]}
        return json_response(await finish(call, FinishBody.parse(where | body)))

    async def page(request: Request) -> Response:
        return drop_page(backend.blobs.uploads_url)

    async def drop_described(request: Request) -> Response:
        link = await link_of(request)
        root = await core.acting_as(link.caller).view(UploadOptions.parse(link.options)).root()
        kind = "bundle" if link.options.get("bundle") else "image" if link.options.get("field") else "file"
        return json_response({"store": root["name"], "kind": kind, "live": link.options["env"] == "prod"})

    async def drop_started(request: Request) -> Response:
        link, asked = await link_of(request), await _body(request)
        file = {"name": f"{link.folder}/{asked.get('name') or ''}", "size": asked.get("size")}
        body = StartBody.parse(link.options | file)
        return json_response(
            await start(core.acting_as(link.caller), body, allowed_origin(request), link.change_id)
        )

    async def drop_finished(request: Request) -> Response:
        link, asked = await link_of(request), await _body(request)
        call = core.acting_as(link.caller)
        upload = await find_upload(call, asked.get("uploadId"))
        if upload["changeId"] != link.change_id:
            raise ApiError("not_found", "This link did not start that upload.")
        body = {key: upload[key] for key in ("storeId", "env")} | {"via": "link"}
        body |= {key: asked.get(key) for key in ("uploadId", "crc32c")}
        return json_response(await finish(call, FinishBody.parse(body)))

    return [
        Route("/admin/upload/start", started, methods=["POST"]),
        Route("/admin/upload/finish", finished, methods=["POST"]),
        Route(PAGE_PATH, page),
        Route(f"{PAGE_PATH}/describe", drop_described, methods=["POST"]),
        Route(f"{PAGE_PATH}/start", drop_started, methods=["POST"]),
        Route(f"{PAGE_PATH}/finish", drop_finished, methods=["POST"]),
        checkup.check_route(backend, "uploads"),
        *([] if backend.blobs.is_remote else folder_storage.routes(backend)),
    ]


async def _body(request: Request) -> Json:
    body: Any = await read_json(request)
    check_json(body)
    if not isinstance(body, dict):
        raise ApiError("invalid", "Send a JSON object.")
    return body


def _origin_of(url: str) -> str:
    return "{0.scheme}://{0.netloc}".format(urlsplit(url))
