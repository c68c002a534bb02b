"""Which model a turn runs, and on whose key."""

from storewright.ai.providers.fitting import FittingDriver
from storewright.ai.providers.registry import Providers
from storewright.ai.tools.kit.tool import ToolContext
from storewright.ai.turns.hosting import Hosting
from storewright.ai.turns.records import StoredTurn
from storewright.api.contracts.turns import TurnRequest
from storewright.frozen import frozen


@frozen
class Chosen:
    # With a `credential_id` these are the person's own, and must be closed when the turn ends.
    providers: Providers
    driver: FittingDriver
    credential_id: str | None
    warning: str | None


async def choose(
    hosting: Hosting, context: ToolContext, request: TurnRequest, mode: str, previous: StoredTurn | None
) -> Chosen:
    """The request's choice; else that of the turn which it goes on with; else the person's default."""
    name = request.model
    credential_id = request.credential_id
    if previous and name is None and not credential_id:
        name = previous["model"]
        credential_id = previous.get("credentialId")
    providers = hosting.providers
    if credential_id or not name:
        keyring = hosting.keyring(context.store.store_id, context.caller.subject)
        keys = await keyring.load()
        default = keys["defaults"].get(mode) or keys["defaults"].get("code")
        if default and not credential_id:
            name = default["modelId"]
            credential_id = default["credentialId"]
        if credential_id:
            providers = providers.only(keyring.endpoint(keys, credential_id, providers.gateways), name)
    await providers.look_up(name)
    model = providers.model(name)
    driver = FittingDriver(providers.driver(model.id), model.provider.allowance, hosting.blobs.get)
    is_unknown = name and not credential_id and not providers.knows(name)
    warning = f'There is no model "{name}", so {model.id} runs.' if is_unknown else None
    return Chosen(providers, driver, credential_id, warning)
