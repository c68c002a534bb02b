"""How a look travels: from core to the browser function, and from there to the site. It is not public API."""

# The browser function takes a `LookOrder` here, and answers with `Seen`.
ORDER_PATH = "/look"
# Before each path that a look asks of the site, so that no cache can take it for a visitor's request.
SITE_PREFIX = "/_sw/look"
PASS_HEADER = "x-storewright-pass"
# Where the site keeps a verified pass's claims, in a request's scope.
CLAIMS_KEY = "storewright.look"
# On the site's answer to a request that would have had an effect.
REFUSED_HEADER = "x-storewright-refused"
