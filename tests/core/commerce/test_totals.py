"""Lines, discount, shipping and tax always add up, in currencies of 0, 2 and 3 decimals."""

from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from storewright.content.commerce.pricing import LineAmount, Terms, rounded, sums_of

PLACES = {"JPY": 0, "EUR": 2, "KWD": 3}
amounts = st.decimals(0, 500, places=4).map(float) | st.decimals(0, 10**9, places=3).map(float)
percents = st.decimals(0, 100, places=3)
lines = st.lists(st.tuples(amounts, st.integers(1, 999), st.booleans()), max_size=25)
discounts = (
    st.just({})
    | st.fixed_dictionaries({"percent": percents.map(float)})
    | st.fixed_dictionaries({"amount": amounts})
)
shippings = st.fixed_dictionaries({"price": amounts}, optional={"freeFrom": amounts})


@pytest.mark.parametrize("currency", PLACES)
@settings(max_examples=120)
@given(lines, discounts, shippings, percents, st.booleans())
def test_the_sums_add_up(currency, wanted, discount, shipping, rate, is_included):
    priced = [LineAmount(rounded(price, currency) * count, is_exempt) for price, count, is_exempt in wanted]
    sums = sums_of(priced, currency, Terms(discount, shipping, rate, is_included))
    half_unit = Fraction(1, 2 * 10 ** PLACES[currency])

    for amount in sums:
        assert amount >= 0
        assert len(str(amount).partition(".")[2]) == PLACES[currency]
        assert "E" not in str(amount)
    assert sums.subtotal == sum(line.amount for line in priced)
    assert sums.discount <= sums.subtotal
    assert sums.total == sums.subtotal - sums.discount + sums.shipping + (0 if is_included else sums.tax)
    if "percent" in discount:
        exact = Fraction(sums.subtotal) * Fraction(str(discount["percent"])) / 100
        assert abs(Fraction(sums.discount) - exact) <= half_unit
    if all(line.is_tax_exempt for line in priced):
        assert sums.tax == 0
    elif not any(line.is_tax_exempt for line in priced):
        net = Fraction(sums.total - sums.tax)
        assert abs(Fraction(sums.tax) - net * Fraction(rate) / 100) <= 2 * half_unit


def test_the_discount_and_the_shipping_are_taxed_as_the_goods_are():
    goods = [LineAmount(Decimal("75.00"), False), LineAmount(Decimal("25.00"), True)]
    sums = sums_of(goods, "EUR", Terms({"amount": 20}, {"price": 8, "freeFrom": 100}, Decimal(20), False))
    assert list(map(str, sums)) == ["100.00", "20.00", "8.00", "13.20", "101.20"]
