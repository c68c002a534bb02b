"""Which model a turn runs, and on whose key."""

from dataclasses import dataclass

from storewright.ai.providers.fitting import FittingDriver
from storewright.ai.providers.registry import Providers
from storewright.ai.tools.kit.tool import ToolContext
from storewright.ai.turns.hosting import Hosting
from storewright.ai.turns.request import TurnRequest
from storewright.jsontext import Json


@dataclass(frozen=True)
class Chosen:
    # With a `credential_id` these are the person's own, and must be closed when the turn ends.
    providers: Providers
    driver: FittingDriver
    credential_id: str | None
    warning: str | None


async def choose(
    hosting: Hosting, context: ToolContext, request: TurnRequest, mode: str, previous: Json
) -> Chosen:
    """The request's choice; else that of the turn which it goes on with; else the person's default."""
    name, credential_id = request.model, request.credential_id
    keyring = hosting.keyring(context.store.store_id, context.caller.subject)
    if previous and not name and not credential_id:
        name, credential_id = previous["model"], previous.get("credentialId")
    ring = await keyring.load() if credential_id or not name else {}
    if (
        not name
        and not credential_id
        and (default := ring["defaults"].get(mode) or ring["defaults"].get("code"))
    ):
        name, credential_id = default["modelId"], default["credentialId"]
    providers = hosting.providers
    if credential_id:
        providers = providers.only(keyring.endpoint(ring, credential_id, providers.gateways), name)
    await providers.look_up(name)
    model = providers.model(name)
    driver = FittingDriver(providers.driver(model.id), model.provider.allowance, hosting.blobs.get)
    is_unknown = name and not credential_id and not providers.knows(name)
    warning = f'There is no model "{name}", so {model.id} runs.' if is_unknown else None
    return Chosen(providers, driver, credential_id, warning)
