"""Looks up TXT records."""

from ipaddress import ip_address
from typing import Self
from urllib.parse import urlsplit

from storewright.errors import ApiError
from storewright.frozen import frozen

_SECONDS = 5


@frozen
class Resolver:
    # Without an address, it asks the machine's own resolver.
    address: str | None = None
    port: int = 53

    @classmethod
    def at(cls, setting: str | None) -> Self:
        if setting is None:
            return cls()
        try:
            parts = urlsplit(f"//{setting}")
            return cls(str(ip_address(parts.hostname or "")), parts.port or 53)
        except ValueError:
            raise ApiError(
                "unavailable",
                "STOREWRIGHT_DNS_RESOLVER must be an IP address with an optional port, such as 192.0.2.53 or "
                f'[2001:db8::53]:5353, not "{setting}".',
            ) from None

    async def txt(self, name: str) -> list[str]:
        """Gives the name's TXT records. Raises `unavailable` if it cannot tell whether there are any."""
        import dns.asyncresolver
        import dns.exception
        import dns.name
        import dns.resolver

        try:
            resolver = dns.asyncresolver.Resolver(configure=self.address is None)
            if self.address:
                resolver.port = self.port
                resolver.nameservers = [self.address]
            answer = await resolver.resolve(f"{name}.", "TXT", lifetime=_SECONDS)
        except (dns.resolver.NXDOMAIN, dns.resolver.NoAnswer, dns.name.NameTooLong):
            return []
        except dns.exception.DNSException:
            raise ApiError("unavailable", f"DNS gave no answer for {name}. Try again shortly.") from None
        return [b"".join(record.strings).decode(errors="replace").strip() for record in answer]
