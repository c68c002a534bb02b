"""The routes that show one order, its invoice, and the templates of its papers."""

from storewright.api.contracts import orders
from storewright.api.contracts.orders import Invoice, OneOrderBody, OrderTemplate, OrderTemplates, ShownOrder
from storewright.api.contracts.route import StoreBody
from storewright.content.documents.paths import DocPath
from storewright.core.calls import Call, implements
from storewright.core.commerce.orders import addressed, find_order, order_in, order_link_key, release_lapsed
from storewright.core.commerce.papers.built_in import TEMPLATE_IDS, built_in
from storewright.core.commerce.papers.rendering import invoice
from storewright.core.commerce.refunds import amount_text, refundable
from storewright.core.render.values import text_of
from storewright.core.routing.domain_lists import domains_of
from storewright.core.space import View


async def _origin(call: Call, view: View) -> str:
    return call.hosts.origin_of(view.space, await domains_of(view, call.hosts)) or ""


@implements(orders.READ_ORDER)
async def read_order(call: Call, body: OneOrderBody) -> ShownOrder:
    view = call.view(body)
    await release_lapsed(view)
    order = order_in(await find_order(view, body.id))
    origin = await _origin(call, view)
    url = addressed(order, origin, order_link_key(call.signer, view.space, body.id))["url"]
    left = amount_text(refundable(order), order["currency"])
    return {"order": order, "url": url if origin else None, "refundable": left}


@implements(orders.READ_INVOICE)
async def read_invoice(call: Call, body: OneOrderBody) -> Invoice:
    view = await call.edition(body)
    await release_lapsed(view)
    order = order_in(await find_order(view, body.id))
    origin = await _origin(call, view)
    paper = await invoice(
        view, origin, addressed(order, origin, order_link_key(call.signer, view.space, body.id))
    )
    return {"title": paper.subject, "html": paper.html}


@implements(orders.LIST_ORDER_TEMPLATES)
async def list_templates(call: Call, body: StoreBody) -> OrderTemplates:
    view = await call.edition(body)
    await view.root()
    templates: list[OrderTemplate] = []
    for template_id in TEMPLATE_IDS:
        own = await view.values(DocPath("templates/store", template_id))
        values = (built_in(template_id) or {}) | (own or {})
        templates.append(
            {
                "id": template_id,
                "name": text_of(values["name"]),
                "subject": text_of(values["subject"]),
                "data": text_of(values["data"]),
                "sample": values["sample"] or {},
                "isBuiltIn": own is None,
            }
        )
    return {"templates": templates}
