"""An authenticated request, and the context in which its tools run."""

from storewright.ai.tools.kit.tool import ToolContext
from storewright.api.rights import Caller
from storewright.api.seam import CoreApi, StoreClient, WriteTicket
from storewright.content.documents.paths import Env
from storewright.frozen import frozen
from storewright.web.backend import Backend
from storewright.web.billing import WalletMeter
from storewright.web.common.bindings import ApiRequest
from storewright.web.common.http import bearer_token


def check_tool_settings(backend: Backend) -> None:
    """Reads them at start-up, so that a wrong one stops the function, and not somebody's call."""
    _ = backend.facilities, backend.billing, backend.browser_url


@frozen
class Access:
    backend: Backend
    caller: Caller
    api: CoreApi

    @classmethod
    async def of(cls, backend: Backend, token: str) -> "Access":
        caller = await backend.core.authenticate(token)
        return cls(backend, caller, backend.core.api(token, caller))

    @classmethod
    def of_request(cls, backend: Backend, request: ApiRequest) -> "Access":
        return cls(backend, request.caller, backend.core.api(bearer_token(request), request.caller))

    def context(self, store_id: str, env: Env, ticket: WriteTicket) -> ToolContext:
        store = StoreClient(self.api, store_id, env, ticket)
        meter = WalletMeter(self.backend.billing, store_id, self.caller, ticket.via)
        return ToolContext(store, self.caller, self.backend.facilities, meter)
