"""Builds the store side from the settings. Each part is imported only by a function that uses it."""

from functools import cached_property
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from storewright.core.catalogue.catalogues import Catalogues
from storewright.core.hosts import DomainChecks, Hosts
from storewright.crypto import Signer
from storewright.net.fetch import Fetcher
from storewright.storage.blobs import BlobStore
from storewright.storage.records import DocumentStore
from storewright.web.settings import Settings

if TYPE_CHECKING:
    from storewright.ai.providers.registry import Providers
    from storewright.ai.tools.kit.facilities import Facilities
    from storewright.ai.turns.service import Turns
    from storewright.core.access.oidc import Oidc
    from storewright.core.calls import Call
    from storewright.core.gateway import Core
    from storewright.core.looks.browser import Browser
    from storewright.web.billing import Billing


class Backend:
    """One process's connections, shared by its apps. It belongs to one event loop."""

    def __init__(self, settings: Settings, documents: DocumentStore | None = None) -> None:
        self.settings = settings
        self.documents = documents or _documents(settings)
        self.signer = Signer(settings.secret("STOREWRIGHT_SECRET_KEY", "the key that signs links"))
        self.blobs = _blobs(settings, self.signer)
        kept_bytes = int(settings.number("STOREWRIGHT_CATALOGUES_MIB", 200) * 2**20)
        self.catalogues = Catalogues(self.documents, self.blobs, kept_bytes)
        self.fetcher = Fetcher.from_env(settings.env)
        self.hosts = Hosts(
            settings.url("STOREWRIGHT_SITE_URL"),
            settings.optional("STOREWRIGHT_DEFAULT_STORE") or "sample",
            lambda: self.domain_checks,
            (settings.optional("STOREWRIGHT_SITE_DOMAIN") or "").lower().rstrip(".") or None,
            settings.url("STOREWRIGHT_DEMO_URL"),
        )

    @cached_property
    def domain_checks(self) -> DomainChecks:
        from storewright.net.dns import Resolver

        functions = ("ADMIN", "AGENT", "MCP", "UPLOADS", "SITE", "DEMO")
        hosts = (urlsplit(self.settings.url(f"STOREWRIGHT_{name}_URL")).hostname for name in functions)
        resolver = Resolver.at(self.settings.optional("STOREWRIGHT_DNS_RESOLVER"))
        return DomainChecks(frozenset(host.rstrip(".") for host in hosts if host), resolver.txt)

    @cached_property
    def core(self) -> "Core":
        from storewright.core.access.oidc import Oidc

        operator_token = self.settings.secret("STOREWRIGHT_OWNER_TOKEN", "the operator's token")
        return self._core(operator_token, Oidc.from_env(self.settings.env))

    @cached_property
    def own_call(self) -> "Call":
        """A call with every right, for the site function, which is not given the operator's token."""
        from secrets import token_urlsafe

        from storewright.api.rights import OPERATOR

        return self._core(token_urlsafe(), None).acting_as(OPERATOR)

    def _core(self, operator_token: str, oidc: "Oidc | None") -> "Core":
        from storewright.core.gateway import Core

        return Core(
            self.documents,
            self.blobs,
            self.catalogues,
            self.signer,
            self.hosts,
            self.fetcher,
            lambda: self.browser,
            operator_token,
            oidc,
        )

    @cached_property
    def browser_url(self) -> str:
        return self.settings.url("STOREWRIGHT_BROWSER_URL")

    @cached_property
    def browser(self) -> "Browser":
        from storewright.web.browsers import browser_of

        return browser_of(self)

    @cached_property
    def providers(self) -> "Providers":
        from storewright.ai.providers.registry import Providers

        return Providers.from_env(self.settings.env)

    @cached_property
    def facilities(self) -> "Facilities":
        from storewright.ai.tools.kit.facilities import Facilities

        return Facilities(self.providers, fetcher=self.fetcher)

    @cached_property
    def billing(self) -> "Billing":
        from storewright.web.billing import Billing

        return Billing.of(self.settings, self.documents)

    @cached_property
    def turns(self) -> "Turns":
        from storewright.web.turn_host import hosted_turns

        return hosted_turns(
            self.settings, self.billing, self.providers, self.blobs, self.signer, self.fetcher
        )

    async def aclose(self) -> None:
        if "turns" in self.__dict__:
            await self.turns.drain()
        if "browser" in self.__dict__:
            await self.browser.aclose()
        if "providers" in self.__dict__:
            await self.providers.aclose()
        await self.catalogues.aclose()
        await self.blobs.aclose()
        await self.documents.aclose()


def _blobs(settings: Settings, signer: Signer) -> BlobStore:
    uploads_url = settings.url("STOREWRIGHT_UPLOADS_URL")
    if bucket := settings.optional("STOREWRIGHT_BUCKET"):
        from storewright.storage.gcs_blobs import GcsBlobs

        return GcsBlobs(bucket, uploads_url)
    from storewright.storage.folder_blobs import FolderBlobs

    return FolderBlobs(settings.data / "blobs", signer, uploads_url)


def _documents(settings: Settings) -> DocumentStore:
    if project := settings.optional("STOREWRIGHT_FIRESTORE_PROJECT"):
        from storewright.storage.firestore import FirestoreStore

        return FirestoreStore(project, settings.optional("STOREWRIGHT_FIRESTORE_DATABASE") or "(default)")
    from storewright.storage.sqlite import SqliteStore

    return SqliteStore(settings.data / "storewright.db")
