"""Fixtures: the sample shop, connected to a fake Stripe and a mail server, both on loopback."""

import pytest

from storewright.core.payments.stripe import client
from tests.fakes.smtp import running_mail_server
from tests.fakes.stripe import SECRET_KEY, WEBHOOK_SECRET, running_stripe, signed_event
from tests.support.due import tick
from tests.support.install import running_install

STUDIO = "studio@example.com"


@pytest.fixture
def stripe(monkeypatch):
    with running_stripe() as fake:
        monkeypatch.setattr(client, "API", f"{fake.url}/v1")
        yield fake
        assert fake.malformed == []


@pytest.fixture
async def smtp():
    async with running_mail_server() as server:
        yield server


def environment(stripe, smtp):
    """The site cannot reach the admin function, so only a tick sends mail."""
    return smtp.env | {"STOREWRIGHT_EGRESS_ALLOW": stripe.address, "STOREWRIGHT_ADMIN_URL": ""}


async def connect(shop):
    await shop.api("/project/payments/stripe/connect", secretKey=SECRET_KEY, webhookSecret=WEBHOOK_SECRET)
    await shop.write("setup/commerce", {"payment.provider": "stripe"}, env="prod")


@pytest.fixture
async def shop(storage_env, stripe, smtp):
    async with running_install(storage_env | environment(stripe, smtp)) as install:
        await connect(install)
        await install.write("setup/web", {"notify": [STUDIO]}, env="prod")
        await install.ok("setStock", {"product": "everyday-bowl", "sku": "BOWL-M", "count": 5}, env="prod")
        yield install


async def send_event(shop, kind, subject, **options):
    return (
        await shop.http.post(f"{shop.site_url}/_sw/stripe", **signed_event(kind, subject, **options))
    ).status_code


async def new_mail(shop, smtp):
    """The messages that a tick sends, by their recipient's address and then their subject."""
    await tick(shop)
    arrived = sorted(smtp.inbox, key=lambda each: (each[0], each[1]["Subject"]))
    smtp.inbox.clear()
    return [message for _, message in arrived]


def text_of(message):
    return message.get_body(["plain"]).get_content()
