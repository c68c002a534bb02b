"""What a browser's session holds for a person who has proved an e-mail address. It never leaves a server."""

import re
import time

from storewright.api.rights import Caller
from storewright.core.access import members
from storewright.crypto import Signer
from storewright.errors import ApiError
from storewright.storage.records import DocumentStore

# As before an ID token, "{storeId}~" picks one of the person's stores.
CREDENTIAL = re.compile(r"(?:(?P<store>[a-z0-9-]{1,50})~)?swm_(?P<signed>[\w.-]+)", re.ASCII)
_PURPOSE = "proved address"
_SECONDS = 30 * 24 * 3600


def credential_for(signer: Signer, email: str) -> str:
    return "swm_" + signer.sign(_PURPOSE, {"email": email, "at": time.time()}, _SECONDS)


async def identities(
    documents: DocumentStore, signer: Signer, signed: str, store_id: str | None
) -> list[Caller]:
    """The memberships that the address had when it was proved: joining again brings no session back."""
    if claims := signer.verify(_PURPOSE, signed):
        callers = await members.memberships_now(documents, [claims["email"]], store_id)
        if standing := [caller for caller in callers if caller.makers[-1].since <= claims["at"]]:
            return standing
    raise ApiError("unauthorized", "This session has ended. Sign in again.")
