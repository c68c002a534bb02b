"""Times compare, sort and show as the moments that they name."""

import random
from datetime import UTC, datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import pytest

from tests.core.documents.test_reads import fill, listed
from tests.fakes.providers import Reply
from tests.support import services
from tests.support.marks import on_both_back_ends

PARIS = ZoneInfo("Europe/Paris")


def at(hours, offset=None):
    """That many hours from now, written with that offset; with none, as a clock in Tokyo shows it."""
    moment = datetime.now(UTC) + timedelta(hours=hours)
    if offset is None:
        return moment.astimezone(ZoneInfo("Asia/Tokyo")).replace(tzinfo=None).isoformat()
    return moment.astimezone(timezone(timedelta(hours=offset))).isoformat()


async def shown(store, html):
    """What a page with this template shows."""
    await store.ok("writeWebTemplate", {"schemaId": "general/pages/home", "html": f"<p>[{html}]</p>"})
    await store.ok("publishSite")
    return (await store.page("/")).text.partition("<p>[")[2].partition("]</p>")[0]


async def test_a_listing_shows_the_running_promotion(store):
    await fill(
        store,
        {
            "running": {"starts": at(-1, 14), "ends": at(1, -11)},
            "expired": {"starts": at(-3, -11), "ends": at(-2, 14)},
            "coming": {"starts": at(2, -11), "ends": at(3, 14)},
        },
    )
    listing = '{{#list "notes" (where "starts" "<=" @now) (where "ends" ">" @now)}}{{@id}}{{/list}}'
    compared = '{{#list "notes" order="starts"}} {{@id}}:{{lt starts @now}}{{/list}}'
    assert await shown(store, listing + compared) == "running expired:true running:true coming:false"


@on_both_back_ends
async def test_any_mix_of_spellings_pages_in_the_order_of_its_moments(store):
    await store.write("setup/web", {"timeZone": "Europe/Paris"})
    rng = random.Random(3)
    # The clocks go back in this fortnight, so that one hour comes twice.
    start = datetime(2027, 10, 24, tzinfo=UTC)
    texts = ["2027-10-30"] * 9 + ["2027-10-31T02:30:00+02:00", "2027-10-31T02:10:00+01:00", "9999-12-31"]
    for _ in range(38):
        moment = start + timedelta(minutes=rng.randrange(14 * 24 * 60))
        local = moment.astimezone(PARIS).replace(tzinfo=None)
        abroad = moment.astimezone(timezone(timedelta(hours=rng.choice([-12, -5, 5.5, 14]))))
        texts.append(rng.choice([str(local), local.isoformat(), str(local.date()), abroad.isoformat()]))
    rng.shuffle(texts)
    documents = {f"n{n:02}": {"starts": text} for n, text in enumerate(texts)}
    await fill(store, documents | {"undated": {"title": "x"}})

    def moment(name):
        written = datetime.fromisoformat(documents[name]["starts"])
        return written.astimezone(PARIS) if written.tzinfo else written.replace(tzinfo=PARIS)

    ordered = sorted(documents, key=lambda name: (moment(name).timestamp(), name))
    assert await listed(store, orderBy="starts", limit=4) == [*ordered, "undated"]
    assert await listed(store, orderBy="starts desc", limit=5) == [*ordered[::-1], "undated"]
    for where, keep in [
        ({">=": "2027-10-29", "<=": "2027-10-31"}, lambda m: m.month == 10 and m.day >= 29),
        ("2027-10-30", lambda m: (m.month, m.day) == (10, 30)),
        ({">": "2027-11-02T23:59:59.9+01:00"}, lambda m: (m.month, m.day) > (11, 2)),
    ]:
        kept = [name for name in ordered if keep(moment(name))]
        assert await listed(store, where={"starts": where}, limit=6) == sorted(kept)
        assert await listed(store, where={"starts": where}, orderBy="starts", limit=6) == kept
        assert await listed(store, where={"starts": where}, orderBy="-starts", limit=6) == kept[::-1]


async def test_one_moment_is_equal_however_it_is_written(store):
    await fill(store, {"a": {"starts": "2027-03-01T00:30:00+01:00"}, "b": {"starts": "2027-03-01T00:30:00Z"}})
    for test in ("2027-02-28T23:30Z", {"in": ["2027-02-28T18:30:00.000-05:00"]}, {"!=": "2027-03-01 00:30"}):
        assert await listed(store, where={"starts": test}) == ["a"]


async def test_a_time_with_no_offset_is_in_the_stores_zone(store):
    await store.write("en/pages/due", {"title": "Due", "status": "scheduled", "publishAt": at(-1)})
    await store.write("en/pages/later", {"title": "Later", "status": "scheduled", "publishAt": at(1)})
    await store.write("setup/web", {"timeZone": "Asia/Tokyo"})
    assert await shown(store, '{{#list "pages"}}{{@id}} {{/list}}') == "due home "
    assert [(await store.page(address)).status_code for address in ("/due", "/later")] == [200, 404]
    assert "/due" in (await store.page("/sitemap.xml")).text


@pytest.mark.parametrize(
    ("zone", "expected"),
    [
        ("America/Los_Angeles", "28 Feb 15:30|1 Mar 09:00|March 1, 2027|true"),
        ("Asia/Tokyo", "1 Mar 08:30|1 Mar 09:00|March 1, 2027|true"),
        (None, "1 Mar 00:30|1 Mar 09:00|March 1, 2027|true"),
    ],
)
async def test_times_are_shown_in_the_stores_zone(store, zone, expected):
    await store.write("setup/web", {"timeZone": zone})
    today = datetime.now(ZoneInfo(zone or "UTC")).date()
    html = (
        '{{date "2027-03-01T00:30:00+01:00" format="d MMM HH:mm"}}|'
        '{{date "2027-03-01T09:00" format="d MMM HH:mm"}}|{{date "2027-03-01"}}|'
        f'{{{{gte "{today}" @now}}}}'
    )
    assert await shown(store, html) == expected


async def test_mail_services_and_the_agent_use_the_zone(chat, fake):
    await chat.write("setup/web", {"timeZone": "Asia/Tokyo"})
    mail = {"templateId": "reminder", "subject": '{{date at format="d MMM HH:mm"}}', "data": "<p>Soon</p>"}
    await chat.ok("writeStoreTemplate", mail | {"sample": {"at": "2027-02-28T23:30:00Z"}})
    assert (await chat.api("/project/render/template", templateId="reminder"))["subject"] == "1 Mar 08:30"

    await fill(chat, {"a": {"starts": "2027-03-01T01:00Z"}, "b": {"starts": "2027-03-01T09:00"}})
    listing = 'env.content.list("en/notes", {where: {%s: "2027-03-01"}, orderBy: "starts"})'
    ids = f"{listing % 'starts'}.then((entries) => entries.map(({{id}}) => id))"
    refusal = f"{listing % 'strats'}.catch((error) => error.code)"
    assert await services.evaluated(chat, f"await Promise.all([{ids}, {refusal}])") == [["b", "a"], "invalid"]

    fake.play(Reply("Hello."))
    await chat.turn("Hello")
    assert "Asia/Tokyo" in str(fake.requests[0])


@pytest.mark.parametrize("name", ["Paris", "+01:00", "../../etc/passwd", "Europe", "localtime", 1])
async def test_a_zone_must_be_one(store, name):
    write = {"path": "setup/web", "values": {"timeZone": name}}
    assert "IANA" in await store.refused("invalid", "updateStoreDocument", write)
