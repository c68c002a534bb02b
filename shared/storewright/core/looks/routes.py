"""Sends the browser to a page of one view of a store."""

from storewright.api.contracts import looks
from storewright.api.contracts.looks import BrowserStatus, LookBody, LookOptions, LookOrder, Seen
from storewright.api.contracts.route import StoreBody
from storewright.api.rights import OPERATOR
from storewright.core.calls import Call, implements
from storewright.core.looks.line import turn_to_look
from storewright.core.looks.passes import make_pass
from storewright.core.past.pins import load_pins
from storewright.core.routing.domain_lists import origins_of
from storewright.core.space import Space, View


async def look_at(call: Call, space: Space, options: LookOptions, proposed: str | None = None) -> Seen:
    """With `proposed`, a release or a client's link, it shows the live site with those changes."""
    if proposed:
        await load_pins(call.documents, space.store_id, proposed)
        space = Space(space.store_id, "prod")
    view = View(call.documents, space)
    await view.root()
    origins = await origins_of(view, call.hosts)
    if own := call.hosts.origin_of(space):
        origins.append(own)
    async with turn_to_look(call.documents, space.store_id):
        order = LookOrder(
            options=options,
            site_pass=make_pass(call.signer, space, proposed),
            origins=list(dict.fromkeys(origins)),
        )
        return await call.browser().look(order)


async def whole_page(
    call: Call, space: Space, address: str, width: int = 1280, proposed: str | None = None
) -> Seen:
    """A picture of all of a page, with no checks."""
    options = LookOptions(address=address, width=width, whole_page=True, checks=False)
    return await look_at(call, space, options, proposed)


@implements(looks.LOOK)
async def look(call: Call, body: LookBody) -> Seen:
    options = LookOptions(**{name: getattr(body, name) for name in LookOptions.model_fields})
    return await look_at(call, Space(body.store_id, body.env), options, body.proposed)


@implements(looks.READ_BROWSER)
async def read_browser(call: Call, body: StoreBody) -> BrowserStatus:
    status = call.browser().status()
    if call.caller != OPERATOR:
        status.pop("url", None)
    return status
