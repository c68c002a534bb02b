"""The templates that serve until a store has its own. Each is a whole document, which a store can copy."""

from functools import cache
from importlib.resources import files
from string import Template
from typing import NamedTuple

from storewright.jsontext import Json


class _Paper(NamedTuple):
    name: str
    title: str
    # Handlebars, where `$sums` stands for the file `parts/sums.html`.
    content: str
    # The `state` of its sample.
    state: str


def _title(word: str) -> str:
    return '{{t "order.' + word + '" number=number}}'


_PAPERS = {
    "invoice": _Paper(
        "Invoice",
        _title("invoiceTitle"),
        '<p style="margin-top: 4px; color: #59636e">{{date date}}</p>\n$state$seller$customer$sums$paying',
        "due",
    ),
    "order-confirmation": _Paper(
        "Mail: order placed",
        _title("placedSubject"),
        '<p>{{t "order.placed"}}</p>\n$sums$paying$link$customer$seller',
        "due",
    ),
    "order-processing": _Paper(
        "Mail: payment on its way",
        _title("processingSubject"),
        '<p>{{t "order.processing"}}</p>\n$sums$link$customer$seller',
        "processing",
    ),
    "order-paid": _Paper(
        "Mail: order paid",
        _title("paidSubject"),
        '<p>{{t "order.paid"}}{{#if oversold}} {{t "order.oversold"}}{{/if}}</p>\n'
        "$test$sums$link$customer$seller",
        "paid",
    ),
    "order-shipped": _Paper(
        "Mail: order shipped",
        _title("shippedSubject"),
        '<p>{{t "order.shipped"}}{{#if shipment.carrier}} ({{shipment.carrier}}){{/if}}</p>\n'
        '{{#if shipment.trackingUrl}}<p><a href="{{shipment.trackingUrl}}">'
        '{{t "order.track"}}</a></p>{{/if}}\n'
        "$test$sums$paying$link$customer$seller",
        "paid",
    ),
    "order-cancelled": _Paper(
        "Mail: order cancelled",
        _title("cancelledSubject"),
        '<p>{{#if (eq status "lapsed")}}{{t "order.paymentFailed"}} {{/if}}{{t "order.cancelled"}}</p>\n'
        "$sums$link$seller",
        "cancelled",
    ),
    "order-refunded": _Paper(
        "Mail: refund",
        _title("refundedSubject"),
        '<p>{{t "order.refunded" amount=(money refund.amount)}}</p>\n$test$sums$link$seller',
        "refunded",
    ),
    "order-notice": _Paper(
        "Mail to the shop: new order",
        '{{t "order.noticeSubject" number=number name=customer.name}}',
        "$state$customer"
        '{{#if customer.note}}<p><strong>{{t "cart.Note"}}</strong><br>{{customer.note}}</p>{{/if}}\n'
        '$sums<p>{{t "order.reply"}}</p>\n'
        '<p><a href="{{url}}">{{t "cart.Order"}} {{number}}</a></p>',
        "paid",
    ),
}
TEMPLATE_IDS = tuple(_PAPERS)
_SAMPLE: Json = {
    "number": 1042,
    "date": "2026-03-20",
    "url": "/cart",
    "customer": {
        "name": "Example Customer",
        "email": "customer@example.com",
        "address": "1 Example Street\nExampletown",
        "addressLines": ["1 Example Street", "Exampletown"],
        "note": "",
    },
    "seller": {"name": "Example Shop", "addressLines": ["2 Example Road"], "email": "", "taxId": ""},
    "howToPay": ["By bank transfer, within 14 days."],
    "lines": [
        {"title": "Example item", "sku": "ITEM-1", "options": {}, "quantity": 2, "price": 30, "amount": 60}
    ],
    "subtotal": 60,
    "hasDiscount": True,
    "discount": 6,
    "code": "WELCOME",
    "shipping": 6,
    "taxRate": 20,
    "taxIncluded": True,
    "tax": 10,
    "total": 60,
    "shipment": {"carrier": "Example Post", "trackingUrl": "https://example.com/track"},
    "refund": {"amount": 60},
}


@cache
def parts() -> dict[str, str]:
    folder = files("storewright.core.commerce.papers") / "parts"
    return {file.name.removesuffix(".html"): file.read_text("utf-8") for file in folder.iterdir()}


def built_in(template_id: str) -> Json | None:
    """The values of a store template, if one of this id is built in."""
    if (paper := _PAPERS.get(template_id)) is None:
        return None
    content = Template(paper.content).substitute(parts()).rstrip()
    return {
        "name": paper.name,
        "subject": "{{@site.name}}: " + paper.title,
        "data": Template(parts()["frame"]).substitute(title=paper.title, content=content),
        "sample": _SAMPLE | {"state": paper.state, "stateWord": f"order.state-{paper.state}"},
    }
