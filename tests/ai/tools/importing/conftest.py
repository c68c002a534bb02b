from tests.support.online_shop import shop, web

__all__ = ["shop", "web"]
