from tests.support.stripe_shop import shop, smtp, stripe

__all__ = ["shop", "smtp", "stripe"]
