"""Countries by their codes of ISO 3166, and addresses as they are written on an envelope."""

from collections.abc import Mapping
from functools import cache, lru_cache

from anyascii import anyascii

# CLDR has these beside the countries: unions, test regions, and parts that ISO 3166 only reserves.
_NOT_COUNTRIES = frozenset(
    {"AC", "CP", "CQ", "DG", "EA", "EU", "EZ", "IC", "QO", "TA", "UN", "XA", "XB", "ZZ"}
)
# Where the postcode follows the town.
_POSTCODE_LAST = frozenset({"AU", "CA", "GB", "IE", "IN", "NZ", "US", "ZA"})
# Where no parcel arrives without one.
NEED_POSTCODE = frozenset(
    {"AT", "AU", "BE", "BR", "CA", "CH", "CZ", "DE", "DK", "ES", "FI", "FR", "GB", "IN", "IT", "JP", "LU"}
    | {"MX", "NL", "NO", "NZ", "PL", "PT", "SE", "US"}
)


@cache
def country_codes() -> frozenset[str]:
    from babel import Locale

    return frozenset(code for code in map(str, Locale("en").territories) if code.isalpha()) - _NOT_COUNTRIES


@lru_cache(maxsize=32)
def country_names(locale: str) -> Mapping[str, str]:
    """Each country's name in the locale's language, in the order of those names."""
    from babel import Locale, localedata

    language = locale.partition("-")[0]
    names = Locale(language if localedata.exists(language) else "en").territories
    named = {code: names.get(code, code) for code in country_codes()}
    return dict(sorted(named.items(), key=lambda pair: anyascii(pair[1]).lower()))


def address_text(address: Mapping[str, str], locale: str) -> str:
    country = address["country"]
    if country in _POSTCODE_LAST:
        town = [" ".join((address["city"], address["region"], address["postalCode"]))]
    else:
        town = [f"{address['postalCode']} {address['city']}", address["region"]]
    lines = (address["line1"], address["line2"], *town, country_names(locale).get(country, country))
    return "\n".join(" ".join(line.split()) for line in lines if line.strip())
