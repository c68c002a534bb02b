import asyncio
import json
import re

import pytest
from playwright.async_api import expect

from storewright.core.mail.delivery import ATTEMPTS
from tests.core.commerce.buying import BUYER, buy, orders
from tests.fakes.smtp import running_mail_server
from tests.support.backups import back_up, restore
from tests.support.command import Command
from tests.support.console import Console
from tests.support.due import due_work, tick
from tests.support.install import running_install
from tests.support.marks import on_both_back_ends
from tests.support.waiting import until
from tests.web.site.test_forms import GOOD, entries, send

STUDIO = "studio@example.com"
HOUR = 3601


@pytest.fixture
async def smtp(caplog):
    async with running_mail_server() as server:
        yield server
    ours = [each.getMessage() for each in caplog.get_records("call") if each.name.startswith("storewright")]
    assert "@example.com" not in "".join(ours)


@pytest.fixture
async def shop(storage_env, smtp):
    """Its site cannot reach the admin function, as if it were killed after each commit: only a tick sends."""
    async with running_install(storage_env | smtp.env | {"STOREWRIGHT_ADMIN_URL": ""}) as install:
        yield install


async def notify(shop, *addresses):
    await shop.write("setup/web", {"notify": addresses}, env="prod")


@on_both_back_ends
async def test_an_orders_mail_outlives_the_site_and_is_sent_once(shop, smtp):
    await notify(shop, STUDIO)
    for _ in range(2):
        await buy(shop, key="k" * 16)
    assert smtp.inbox == []
    await asyncio.gather(tick(shop), tick(shop))
    await tick(shop, HOUR)
    (to_buyer, mail), (to_shop, copy) = sorted(smtp.inbox, key=lambda each: each[0])
    assert (to_buyer, to_shop) == ([BUYER["email"]], [STUDIO])
    assert mail["Subject"] == "Galet: Order 1001 is confirmed"
    assert "Total €36.00" in mail.get_body(["plain"]).get_content()
    assert mail["Message-ID"] != copy["Message-ID"]
    link = re.search(r'href="[^"]*(/cart/order/[^"]+)"', mail.get_body(["html"]).get_content())[1]
    assert "Order 1001" in (await shop.page(link)).text


async def test_a_slow_server_holds_no_visitor_and_mail_needs_no_tick(storage_env, smtp):
    smtp.is_answering.clear()
    async with running_install(storage_env | smtp.env) as shop:
        await notify(shop, STUDIO)
        assert ((await buy(shop)).status_code, (await send(shop, GOOD)).status_code) == (200, 303)
        await until(lambda: len(smtp.offered) == 3)
        await tick(shop)
        smtp.is_answering.set()

        async def is_all_done():
            return not await due_work(shop, "mail")

        await until(is_all_done)
    assert len(smtp.offered) == len(smtp.inbox) == 3


async def test_a_notice_keeps_a_visitors_text_as_text(shop, smtp):
    await notify(shop, STUDIO)
    await shop.write("templates/store/form-notice", {"subject": "{{values.message}}"}, env="prod")
    await send(shop, GOOD | {"message": "Hé & <b>\nBcc: b@example.com"})
    await tick(shop)
    ((recipients, mail),) = smtp.inbox
    assert (recipients, mail["Reply-To"], mail["Bcc"]) == ([STUDIO], GOOD["email"], None)
    assert mail["Subject"] == "Hé & <b> Bcc: b@example.com"
    assert "Hé &amp; &lt;b&gt;" in mail.get_body(("html",)).get_content()
    assert "Hé & <b>" in mail.get_body(("plain",)).get_content()


async def test_a_notice_shows_an_options_label(shop, smtp):
    await notify(shop, STUDIO)
    option = {"label": "About an order", "value": "t1"}
    await shop.write("en/pages/contact", {"contact.fields.2.options.0": option}, env="prod")
    await send(shop, GOOD | {"topic": "t1"})
    await tick(shop)
    ((_, mail),) = smtp.inbox
    assert "About an order" in mail.get_body(("plain",)).get_content()


async def test_passing_failures_are_retried_under_one_message_id(shop, smtp):
    smtp.answers_to[BUYER["email"]] = [450]
    smtp.answers = [451, "drop", 421]
    smtp.drops_at_goodbye = True
    await buy(shop)
    for hours in range(7):
        await tick(shop, hours * HOUR)
    assert (len(smtp.offered), len(smtp.inbox)) == (4, 1)
    assert len({mail["Message-ID"] for mail in smtp.offered}) == 1
    assert "unsentMail" not in (await orders(shop))[0]


@pytest.mark.parametrize(
    "url",
    ["smtp://127.0.0.1:{port}", "smtp://nobody:wrong@127.0.0.1:{port}", ""],
    ids=["sender", "sign-in", "none"],
)
async def test_mail_waits_while_the_operator_mends_the_set_up(shop, smtp, storage_env, url):
    smtp.answers_to_sender = [530, 553]
    await buy(shop)
    url = url.format(port=smtp.env["STOREWRIGHT_SMTP_URL"].rpartition(":")[2])
    async with running_install(
        storage_env | smtp.env | {"STOREWRIGHT_SMTP_URL": url}, store="plain"
    ) as faulty:
        for hours in range(2):
            await tick(faulty, hours * HOUR)
    assert ([work["attempts"] for work in await due_work(shop, "mail")], smtp.inbox) == ([2], [])
    smtp.answers_to_sender = []
    await tick(shop, 2 * HOUR)
    assert (len(smtp.inbox), "unsentMail" in (await orders(shop))[0]) == (1, False)


async def test_a_restored_store_shows_waiting_mail_and_sends_it_with_its_own_links(shop, smtp, tmp_path):
    await notify(shop, STUDIO)
    await buy(shop)
    await send(shop, GOOD)
    await back_up(shop, tmp_path / "a.zip")
    copy, _ = await restore(shop, tmp_path / "a.zip", "copy")
    await copy.api("/project/domains/write", domains=["moved.example"])
    await tick(shop)
    assert (len(smtp.inbox), "unsentMail" in (await orders(shop))[0]) == (3, False)
    (order,) = await orders(copy)
    assert [unsent["to"] for unsent in order["unsentMail"]] == ["buyer", "shop"]
    assert [unsent["to"] for unsent in (await entries(copy))[0]["unsentMail"]] == ["shop"]
    await copy.api("/project/customers/resend", kind="orders", id=order["id"])
    await tick(shop)
    texts = [mail.get_body(["html"]).get_content() for _, mail in smtp.inbox[3:]]
    assert ['href="https://moved.example/cart/order/' in text for text in texts] == [True, True]


async def test_each_of_the_shops_addresses_gets_a_notice_once(shop, smtp):
    await notify(shop, STUDIO, "full@example.com", "typo@example.com")
    smtp.answers_to = {"full@example.com": [452], "typo@example.com": [550]}
    await send(shop, GOOD)
    for hours in range(3):
        await tick(shop, hours * HOUR)
    (entry,) = await entries(shop)
    assert [unsent["to"] for unsent in entry["unsentMail"]] == ["shop"]
    await notify(shop, STUDIO, "full@example.com", "right@example.com")
    await shop.api("/project/customers/resend", id=entry["id"])
    await tick(shop)
    assert [to for to, _ in smtp.inbox] == [[STUDIO], ["full@example.com"], ["right@example.com"]]


@pytest.mark.parametrize(("answers", "tries"), [([554], 1), ([451] * ATTEMPTS, ATTEMPTS)])
async def test_a_mail_that_is_given_up_is_shown_and_can_be_sent_again(shop, smtp, answers, tries):
    smtp.answers = list(answers)
    await buy(shop)
    for hours in range(tries + 2):
        await tick(shop, hours * HOUR)
    (order,) = await orders(shop)
    (unsent,) = order["unsentMail"]
    assert (len(smtp.offered), unsent["to"], str(answers[0]) in unsent["problem"]) == (tries, "buyer", True)
    again = [await shop.api("/project/customers/resend", kind="orders", id=order["id"]) for _ in range(2)]
    await tick(shop)
    assert (again, len(smtp.inbox)) == ([{"to": ["buyer"]}, {"to": []}], 1)
    assert "unsentMail" not in (await orders(shop))[0]


async def test_no_fault_in_sending_quotes_an_address(shop, monkeypatch, caplog):
    def fail(*args, **options):
        raise IndexError(BUYER["email"])

    monkeypatch.setattr("smtplib.SMTP", fail)
    await buy(shop)
    await tick(shop)
    assert "IndexError" in caplog.text
    assert BUYER["email"] not in json.dumps(await due_work(shop, "mail"))


async def test_unusual_addresses_are_sent_to_or_given_up_at_once(shop, smtp):
    for address in ("josé@müller.example", "o'hara+mugs@example.com"):
        assert (await buy(shop, customer=BUYER | {"email": address})).status_code == 200
    await tick(shop)
    assert [to for to, _ in smtp.inbox] == [["o'hara+mugs@example.com"]]
    assert ["unsentMail" in order for order in await orders(shop)] == [False, True]


async def test_due_work_holds_nothing_personal_and_a_deleted_orders_mail_is_not_sent(shop, smtp):
    await notify(shop, STUDIO)
    order = (await buy(shop)).json()
    await send(shop, GOOD)
    assert not re.search("Caf|example.com|Street|lines", json.dumps(await due_work(shop, "mail")))
    await shop.api("/project/customers/delete", kind="orders", ids=[order["id"]])
    await shop.api("/project/customers/delete", ids=[(await entries(shop))[0]["id"]])
    await tick(shop)
    assert (smtp.offered, await due_work(shop, "mail")) == ([], [])


async def test_the_owner_is_told_once_of_a_payment_for_a_deleted_order(shop, smtp):
    await notify(shop, STUDIO)
    code = """export default {
      async fetch(request, env) { return Response.json(await env.orders.markPaid("ord_gone", "pay_1")); },
    };"""
    service = {"id": "pay", "code": code, "publish": True, "routes": [{"method": "POST", "path": "/webhook"}]}
    assert (await shop.ok("writeService", service, env="prod"))["errors"] == []
    await shop.write("setup/commerce", {"payment": {"service": "pay"}}, env="prod")
    for _ in range(2):
        await shop.http.post(f"{shop.site_url}/fn/pay/webhook")
    await tick(shop)
    (entry,) = await entries(shop)
    assert (entry["form"], entry["values"]["reference"]) == ("payment-without-order", "pay_1")
    ((_, mail),) = smtp.inbox
    assert "ord_gone" in mail.get_body(["plain"]).get_content()


async def test_the_console_shows_unsent_mail_and_sends_it_again(shop, smtp, tab):
    await notify(shop, STUDIO)
    smtp.answers = [550] * 3
    await buy(shop)
    await send(shop, GOOD)
    await tick(shop)
    console = await Console.signed_in(shop, tab)
    order = f"orders/{(await orders(shop))[0]['id']}"
    for screen, shown in ((order, "Mail to the buyer failed"), ("forms", "Mail to you failed")):
        await console.go(screen)
        await expect(tab.get_by_text(shown)).to_be_visible()
        await console.click("Send again")
        await expect(tab.get_by_text(shown)).to_be_hidden()
    await tick(shop)
    assert len(smtp.inbox) == 3


async def test_dev_sends_what_a_killed_process_left(shop, smtp, tmp_path):
    await buy(shop)
    run = Command(tmp_path, smtp.env | {"STOREWRIGHT_DATA": str(shop.backend.settings.data)})
    with run.dev():
        await until(lambda: smtp.inbox)
    assert await due_work(shop, "mail") == []
