"""Whole numbers, limits of dates, and options that have a label."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from tests.web.site.test_forms import GOOD, entries, send

PEOPLE = {"key": "people", "kind": "integer", "min": 0.5, "max": 6}
DAY = {"key": "day", "kind": "date", "min": "today", "max": "today+30"}
ROOM = {"key": "room", "kind": "select", "options": [{"label": "Sea & sky", "value": "sea"}, "Any"]}


async def ask_for(shop, *inputs, locale="en"):
    path = f"{locale}/pages/contact"
    rev = (await shop.api("/admin/read", env="prod", path=path))["rev"]
    await shop.write(path, {"contact.fields": list(inputs)}, rev, env="prod")


async def test_a_booking_is_for_whole_people_and_an_offered_room(shop):
    await ask_for(shop, PEOPLE, ROOM)
    page = (await shop.page("/contact")).text
    assert 'min="1" max="6" step="1"' in page
    assert '<option value="sea">Sea &amp; sky</option>' in page
    for answers, words in [
        ({"people": "1.5"}, "a whole number"),
        ({"people": "7"}, "The most is 6"),
        ({"room": "Sea & sky"}, "one of the options"),
    ]:
        refused = await send(shop, answers)
        assert (refused.status_code, words in refused.text) == (422, True)
    assert '<option value="sea" selected>' in (await send(shop, {"people": "0", "room": "sea"})).text
    await send(shop, {"people": "2.0", "room": "sea"})
    (entry,) = await entries(shop)
    assert repr(entry["values"]) == repr({"people": 2, "room": "sea"})
    report = await shop.ok("readReport", {"report": "forms", "by": "choice"}, env="prod")
    assert [row["choice"] for row in report["rows"]] == ["sea"]


# At any hour, one of these has another day than UTC.
@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "Pacific/Pago_Pago"])
async def test_today_is_the_stores(shop, zone):
    await shop.write("setup/web", {"timeZone": zone}, env="prod")
    await ask_for(shop, DAY)
    today = datetime.now(ZoneInfo(zone)).date()
    assert f'min="{today}" max="{today + timedelta(30)}"' in (await shop.page("/contact")).text
    for days, status in [(-1, 422), (0, 303), (30, 303), (31, 422)]:
        assert (await send(shop, {"day": str(today + timedelta(days))})).status_code == status


async def test_a_refused_day_is_explained_in_the_visitors_language(shop):
    await ask_for(shop, DAY | {"min": "2021-03-01"}, locale="fr")
    assert "à partir du 1 mars 2021" in (await send(shop, {"day": "2020-01-01"}, "/fr/contact")).text


async def test_a_faulty_limit_or_option_is_not_saved(shop):
    for field, words in [
        (DAY | {"min": "yesterday"}, "must be a day"),
        (DAY | {"min": "today+31"}, "is later than"),
        (PEOPLE | {"min": "today"}, "must be a number"),
        (ROOM | {"options": [{"label": "Sea"}]}, "to choose from"),
    ]:
        write = {"path": "en/pages/contact", "values": {"contact.fields.3": field}}
        assert words in await shop.refused("invalid", "updateStoreDocument", write)


@pytest.mark.parametrize("address", ["/contact", "/fr/contact"])
async def test_the_sample_takes_its_own_order_numbers(shop, address):
    for number in ("1001", "#1001"):
        assert (await send(shop, GOOD | {"order": number}, address)).status_code == 303
