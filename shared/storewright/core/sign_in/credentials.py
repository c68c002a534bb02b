"""The one sign-in: an invitation, a link, a token or an ID token in; who that is, and where, out."""

from functools import partial

from storewright.api.contracts.sign_in import InvitationPreview, SignedIn, SignedInStore
from storewright.api.contracts.stores import LIST as LIST_STORES
from storewright.api.rights import OPERATOR, Caller
from storewright.api.seam import call_route
from storewright.core.access import browser_sessions, invites
from storewright.core.access.records import invitation_in
from storewright.core.gateway import Core
from storewright.core.sign_in import mailed_links
from storewright.crypto import Signer
from storewright.errors import ApiError

_OPERATOR_PREFIX = "swo_"
_OPERATOR_LINK_SECONDS = 12 * 3600


def operator_link(core: Core, admin_url: str) -> str:
    """Signs the operator in. Unlike their token, it is of no use to whoever finds it in an old log."""
    code = Signer(core.operator_token).sign("sign-in", {}, _OPERATOR_LINK_SECONDS)
    return f"{admin_url}/#{_OPERATOR_PREFIX}{code}"


async def sign_in(core: Core, credential: str, *, as_session: bool = False) -> SignedIn:
    """The answer's `token` is what to send from then on. An invitation or a mailed link is spent by this."""
    lasting = await _token_for(core, credential)
    callers = await core.identities(lasting)
    # What a mailed link gives is never handed out, so signing out ends it.
    as_session = as_session or _code_in(credential).startswith(mailed_links.PREFIX)
    token = await browser_sessions.begin(core.documents, lasting) if as_session else lasting
    stores: list[SignedInStore] = []
    for caller in callers:
        for store_id, name in await _store_names(core, caller):
            stores.append(
                {
                    "storeId": store_id,
                    "name": name,
                    "token": token if caller is callers[0] else f"{store_id}~{token}",
                    "role": caller.role,
                    "capabilities": sorted(caller.capabilities),
                }
            )
    answer: SignedIn = {
        "token": token,
        "subject": callers[0].subject,
        "operator": callers[0] is OPERATOR,
        "stores": stores,
    }
    if _code_in(credential).startswith(invites.PREFIX):
        answer["accessToken"] = lasting
    return answer


async def preview_invite(core: Core, link: str) -> InvitationPreview:
    """The invitation is not spent, so a mail scanner that opens the link does no harm."""
    invitation = invitation_in(await invites.find(core.documents, _code_in(link)))
    guest = Caller(invitation["subject"], invitation["role"], frozenset(), invitation["storeId"])
    store_id, name = (await _store_names(core, guest))[0]
    return {**invites.summary(invitation), "storeId": store_id, "storeName": name}


async def _store_names(core: Core, caller: Caller) -> list[tuple[str, str]]:
    """The id and the name of each of the caller's stores."""
    listed = await call_route(partial(core.call, caller), LIST_STORES)
    return [(store["storeId"], store["name"]) for store in listed["stores"]]


async def _token_for(core: Core, credential: str) -> str:
    code = _code_in(credential)
    if code.startswith(invites.PREFIX):
        return await invites.accept(core.documents, code)
    if code.startswith(mailed_links.PREFIX):
        return await mailed_links.spend(core, code)
    if not code.startswith(_OPERATOR_PREFIX):
        return credential
    if Signer(core.operator_token).verify("sign-in", code.removeprefix(_OPERATOR_PREFIX)) is None:
        raise ApiError("unauthorized", "This link has expired. Start storewright dev again for a new one.")
    return core.operator_token


def _code_in(link: str) -> str:
    return link.rpartition("#")[2]
