"""Signed links that let a person without a token add files to one folder, in the asker's name."""

import secrets
from dataclasses import dataclass
from typing import Self

from pydantic import Field

from storewright.api.rights import Caller
from storewright.content.files.names import named_file
from storewright.core.access.makers import link_claims, link_rights
from storewright.core.calls import Call, Route, Routes
from storewright.core.files.records import authorise_file
from storewright.core.files.upload_start import UploadOptions, checked_field
from storewright.crypto import Signer
from storewright.errors import ApiError
from storewright.ids import new_id
from storewright.jsontext import Json
from storewright.storage.records import DocumentStore

PAGE_PATH = "/admin/upload/drop"
LINK_SECONDS = 3600


class LinkBody(UploadOptions):
    folder: str | None = Field(default=None, max_length=100)


async def make_link(call: Call, body: LinkBody) -> Json:
    await checked_field(call, body)
    if not call.blobs.uploads_url:
        raise ApiError(
            "unavailable",
            "No uploads function is served. Run `storewright dev`, or set STOREWRIGHT_UPLOADS_URL.",
        )
    wanted = (body.folder or f"uploads/{secrets.token_hex(3)}").strip("/").removeprefix("files/")
    folder = named_file(wanted)
    authorise_file(call.caller, folder, "")
    options = body.model_dump(by_alias=True, exclude={"folder"}, exclude_defaults=True) | {"env": body.env}
    claims = {
        "options": options,
        "folder": folder.id,
        "subject": call.caller.subject,
        "change": new_id("chg"),
        **link_claims(call.caller, body.store_id),
    }
    # In the fragment, which reaches no server's log.
    url = f"{call.blobs.uploads_url}{PAGE_PATH}#{call.signer.sign('upload-link', claims, LINK_SECONDS)}"
    return {"url": url, "expiresIn": LINK_SECONDS} | ({} if body.bundle else {"folder": f"{folder}/"})


@dataclass(frozen=True)
class UploadLink:
    caller: Caller
    # Those of `UploadOptions` that each of its uploads gets.
    options: Json
    folder: str
    change_id: str

    @classmethod
    async def signed_as(cls, documents: DocumentStore, signer: Signer, key: str) -> Self:
        ended = ApiError("forbidden", "This link has expired, or was not copied whole. Ask for a new one.")
        if (claims := signer.verify("upload-link", key)) is None:
            raise ended
        subject, options = claims["subject"], claims["options"]
        rights = frozenset({"files.write", "styles.write", "publish"})
        rights |= {"templates.write", "scripts.write"} if options.get("bundle") else set()
        rights &= await link_rights(documents, claims)
        if "files.write" not in rights or (options["env"] == "prod" and "publish" not in rights):
            raise ApiError("forbidden", "This link has ended with its maker's access. Ask for a new one.")
        caller = Caller(subject, "editor", rights, options["storeId"])
        return cls(caller, options, claims["folder"], claims["change"])


ROUTES: Routes = {"/project/uploads/link": Route(LinkBody, "files.write", make_link)}
