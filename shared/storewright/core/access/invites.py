"""Invitations: a link that makes a member, once, and gives them a token of their own."""

from storewright.api.contracts.sign_in import InvitationSummary
from storewright.clock import iso_time
from storewright.core.access.entitlements import has_expired, rights_of
from storewright.core.access.makers import maker_keys, makers_stand
from storewright.core.access.members import admission
from storewright.core.access.records import INVITES, Grant, Invitation, invitation_in, token_put
from storewright.core.access.tokens import new_token
from storewright.errors import ApiError
from storewright.ids import digest
from storewright.storage.guarded import guarding
from storewright.storage.records import Delete, DocumentStore, Record, get

PREFIX = "swi_"
_TOKEN_SECONDS = 365 * 24 * 3600


def summary(invitation: Invitation) -> InvitationSummary:
    return {
        "inviteId": invitation["inviteId"],
        "subject": invitation["subject"],
        "role": invitation["role"],
        "invitedBy": invitation["invitedBy"],
        "publish": "publish" in rights_of(invitation),
        "expiresAt": iso_time(invitation["expires"]),
    }


async def find(documents: DocumentStore, code: str) -> Record:
    if record := await get(documents, INVITES.key(digest(code))):
        invitation = invitation_in(record)
        makers = await documents.get_many(maker_keys(invitation))
        if not has_expired(invitation) and makers_stand(invitation, makers):
            return record
    raise ApiError(
        "unauthorized", "This invitation was used, has expired or was withdrawn. Ask an owner for another."
    )


async def accept(documents: DocumentStore, code: str) -> str:
    """Spends the invitation, and returns the member's token."""

    async def attempt(guarded: DocumentStore) -> str:
        record = await find(guarded, code)
        invitation = invitation_in(record)
        member, writes = await admission(guarded, invitation)
        # The token is bounded by the membership alone, so that it follows a promotion too.
        grant = Grant(
            storeId=invitation["storeId"], subject=invitation["subject"], role="owner", publish=True
        )
        secret, token = new_token(grant, member, _TOKEN_SECONDS)
        await guarded.commit([Delete(record), *writes, token_put(digest(secret), token)])
        return secret

    return await guarding(documents, attempt)
