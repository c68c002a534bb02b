"""Signed links that let a person without a token add files to one folder, in the asker's name."""

import secrets
from typing import NotRequired, Self, TypedDict, cast

from storewright.api.contracts import files
from storewright.api.contracts.files import IssuedUploadLink, UploadLinkBody
from storewright.api.contracts.uploads import DROP_PAGE
from storewright.api.rights import Caller, Capability
from storewright.content.documents.paths import Env
from storewright.content.files.names import named_file
from storewright.core.access.makers import LinkClaims, link_claims, link_rights
from storewright.core.calls import Call, implements
from storewright.core.files.records import authorise_file
from storewright.core.files.upload_start import checked_field
from storewright.crypto import Signer
from storewright.errors import ApiError
from storewright.frozen import frozen
from storewright.ids import new_id
from storewright.storage.records import DocumentStore

LINK_SECONDS = 3600


class LinkOptions(TypedDict):
    """The `UploadOptions` that each upload through a link gets. Those at their default are left out."""

    storeId: str
    env: Env
    private: NotRequired[bool]
    bundle: NotRequired[bool]
    schemaId: NotRequired[str]
    field: NotRequired[str]


@implements(files.MAKE_UPLOAD_LINK)
async def make_link(call: Call, body: UploadLinkBody) -> IssuedUploadLink:
    await checked_field(call, body)
    if not call.blobs.uploads_url:
        raise ApiError(
            "unavailable",
            "No uploads function is served. Run `storewright dev`, or set STOREWRIGHT_UPLOADS_URL.",
        )
    wanted = (body.folder or f"uploads/{secrets.token_hex(3)}").strip("/").removeprefix("files/")
    folder = named_file(wanted)
    authorise_file(call.caller, folder, "")
    claims = {
        "options": _options_of(body),
        "folder": folder.id,
        "subject": call.caller.subject,
        "change": new_id("chg"),
        **link_claims(call.caller, body.store_id),
    }
    # In the fragment, which reaches no server's log.
    url = f"{call.blobs.uploads_url}{DROP_PAGE.path}#{call.signer.sign('upload-link', claims, LINK_SECONDS)}"
    link: IssuedUploadLink = {"url": url, "expiresIn": LINK_SECONDS}
    if not body.bundle:
        link["folder"] = f"{folder}/"
    return link


def _options_of(body: UploadLinkBody) -> LinkOptions:
    options: LinkOptions = {"storeId": body.store_id, "env": body.env}
    if body.private:
        options["private"] = True
    if body.bundle:
        options["bundle"] = True
    if body.schema_id is not None:
        options["schemaId"] = body.schema_id
    if body.field is not None:
        options["field"] = body.field
    return options


@frozen
class UploadLink:
    caller: Caller
    options: LinkOptions
    folder: str
    change_id: str

    @classmethod
    async def signed_as(cls, documents: DocumentStore, signer: Signer, key: str) -> Self:
        if (claims := signer.verify("upload-link", key)) is None:
            raise ApiError("forbidden", "This link has expired, or was not copied whole. Ask for a new one.")
        options: LinkOptions = claims["options"]
        rights: frozenset[Capability] = frozenset({"files.write", "styles.write", "publish"})
        if options.get("bundle"):
            rights = rights.union(["templates.write", "scripts.write"])
        rights &= await link_rights(documents, cast(LinkClaims, claims))
        if "files.write" not in rights or (options["env"] == "prod" and "publish" not in rights):
            raise ApiError("forbidden", "This link has ended with its maker's access. Ask for a new one.")
        caller = Caller(claims["subject"], "editor", rights, options["storeId"])
        return cls(caller, options, claims["folder"], claims["change"])
