"""What a store's site serves. The host name chooses the store and the environment."""

from dataclasses import replace
from typing import get_args

from typing_extensions import TypedDict

from storewright.api.contracts.operation import ANY_FILE, FORM, HTML, Method, Operation

# Where a store's own services answer.
SERVICES_PREFIX = "/fn/"


class PreviewQuery(TypedDict):
    key: str


class ClientLinkQuery(TypedDict, total=False):
    """The review's own links give these."""

    group: str
    path: str
    whole: str
    pages: str
    cursor: str
    # An address to browse from, which sets the cookie.
    open: str
    # A file, on that side of the changes.
    before: str
    after: str


class SitemapQuery(TypedDict, total=False):
    # As the index gives it, such as "2-of-8".
    part: str


class Received(TypedDict):
    received: bool


ENTER_PREVIEW = Operation(
    "GET",
    "/_sw/preview",
    "Open a preview link, which sets the cookie that demo asks for.",
    functions=("site",),
    admits="signature",
    query=PreviewQuery,
    status=303,
)
CLIENT_LINK = Operation(
    "GET",
    "/_sw/review/{key}",
    "A client's link: the review of chosen changes, and the way into their preview.",
    functions=("site",),
    admits="signature",
    query=ClientLinkQuery,
    sends=HTML,
)
SPECIMEN = Operation(
    "GET",
    "/_sw/design/{id}",
    "A design preview's specimen.",
    functions=("site",),
    admits="visitor",
    sends=HTML,
)
ROBOTS = Operation(
    "GET", "/robots.txt", "What crawlers may read.", functions=("site",), admits="anyone", sends="text/plain"
)
SITEMAP = Operation(
    "GET",
    "/sitemap.xml",
    "The addresses of the site or, for a large one, an index of the parts that hold them.",
    functions=("site",),
    admits="visitor",
    query=SitemapQuery,
    sends="application/xml",
)
FAVICON = Operation(
    "GET", "/favicon.ico", "A redirect to the site's icon.", functions=("site",), admits="visitor", status=302
)
FILE = Operation(
    "GET", "/files/{name:path}", "A public file.", functions=("site",), admits="visitor", sends=ANY_FILE
)
_SERVICE = Operation(
    "GET",
    SERVICES_PREFIX + "{rest:path}",
    "A route of one of the store's own services.",
    functions=("site",),
    admits="visitor",
    sends=ANY_FILE,
)
SERVICE = tuple(replace(_SERVICE, method=method) for method in get_args(Method))
CART_PAGE = Operation("GET", "/cart", "The cart.", functions=("site",), admits="visitor", sends=HTML)
CART_STEP = Operation(
    "GET",
    "/cart/{rest:path}",
    "The checkout, or an order's page or invoice. An order's address is its key.",
    functions=("site",),
    admits="visitor",
    sends=HTML,
)
POST_CART_STEP = Operation(
    "POST",
    "/cart/{rest:path}",
    "Post the checkout's form, or start an order's payment.",
    functions=("site",),
    admits="visitor",
    body=dict[str, str],
    body_type=FORM,
    status=303,
)
STRIPE_WEBHOOK = Operation(
    "POST",
    "/_sw/stripe",
    "Take one of Stripe's events, signed in `Stripe-Signature`.",
    functions=("site",),
    admits="signature",
    body=dict[str, object],
    answer=Received,
)
PAGE = Operation("GET", "/{path:path}", "A page.", functions=("site",), admits="visitor", sends=HTML)
POST_FORM = Operation(
    "POST",
    "/{path:path}",
    "Post one of a page's forms.",
    functions=("site",),
    admits="visitor",
    body=dict[str, str],
    body_type=FORM,
    sends=HTML,
)
