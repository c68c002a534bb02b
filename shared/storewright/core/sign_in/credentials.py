"""The one sign-in: an invitation, a token or an ID token in; who that is, and where, out."""

from storewright.api.rights import OPERATOR, Caller
from storewright.core.access import browser_sessions, invites
from storewright.core.access.members import described_invite
from storewright.core.gateway import Core
from storewright.crypto import Signer
from storewright.errors import ApiError
from storewright.jsontext import Json

_OPERATOR_PREFIX = "swo_"
_OPERATOR_LINK_SECONDS = 12 * 3600


def operator_link(core: Core, admin_url: str) -> str:
    """Signs the operator in. Unlike their token, it is of no use to whoever finds it in an old log."""
    code = Signer(core.operator_token).sign("sign-in", {}, _OPERATOR_LINK_SECONDS)
    return f"{admin_url}/#{_OPERATOR_PREFIX}{code}"


async def sign_in(core: Core, credential: str, *, as_session: bool = False) -> Json:
    """The answer's `token` is what to send from then on. An invitation is spent by this."""
    lasting = await _token_for(core, credential)
    callers = await core.identities(lasting)
    token = await browser_sessions.begin(core.documents, lasting) if as_session else lasting
    stores = []
    for caller in callers:
        rights = {"role": caller.role, "capabilities": sorted(caller.capabilities)}
        for store in (await core.call(caller, "/project/stores/list", {}))["stores"]:
            own = token if caller is callers[0] else f"{store['storeId']}~{token}"
            stores.append({"storeId": store["storeId"], "name": store["name"], "token": own, **rights})
    answer = {
        "token": token,
        "subject": callers[0].subject,
        "operator": callers[0] is OPERATOR,
        "stores": stores,
    }
    is_invitation = _code_in(credential).startswith(invites.PREFIX)
    return answer | ({"accessToken": lasting} if is_invitation else {})


async def preview_invite(core: Core, link: str) -> Json:
    """Does not spend it, so a mail scanner that opens the link does no harm."""
    invite = (await invites.find(core.documents, _code_in(link))).data
    guest = Caller(invite["subject"], invite["role"], frozenset(), invite["storeId"])
    (store,) = (await core.call(guest, "/project/stores/list", {}))["stores"]
    return described_invite(invite) | {"storeId": store["storeId"], "storeName": store["name"]}


async def _token_for(core: Core, credential: str) -> str:
    code = _code_in(credential)
    if code.startswith(invites.PREFIX):
        return await invites.accept(core.documents, code)
    if not code.startswith(_OPERATOR_PREFIX):
        return credential
    if Signer(core.operator_token).verify("sign-in", code.removeprefix(_OPERATOR_PREFIX)) is None:
        raise ApiError("unauthorized", "This link has expired. Start storewright dev again for a new one.")
    return core.operator_token


def _code_in(link: str) -> str:
    return link.rpartition("#")[2]
