"""The store of a request whose path and body name none."""

from storewright.api.contracts.models import StoreQuery
from storewright.api.contracts.route import StoreBody
from storewright.web.backend import Backend
from storewright.web.common.bindings import ApiRequest


def store_of(backend: Backend, request: ApiRequest[object, StoreQuery]) -> str:
    """The store is ?storeId=, else the token's, else the default one. Raises if it is not the caller's."""
    named = request.read_query().get("storeId") or request.caller.store_id or backend.hosts.default_store
    request.caller.require_store(named)
    return StoreBody.parse({"storeId": named}).store_id
