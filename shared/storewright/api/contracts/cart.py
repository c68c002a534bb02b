"""The site's cart as JSON, for a shop's own scripts. The same paths take the cart page's forms."""

from storewright.api.contracts.commerce import Cart, Checkout, PlacedOrder, PricedCart
from storewright.api.contracts.operation import Operation

PRICE_CART = Operation(
    "POST", "/cart", "Price a cart.", functions=("site",), admits="visitor", body=Cart, answer=PricedCart
)
CHECK_OUT = Operation(
    "POST",
    "/cart/checkout",
    "Place an order.",
    functions=("site",),
    admits="visitor",
    body=Checkout,
    answer=PlacedOrder,
)
