"""The forms' entries as a spreadsheet."""

import csv
import io

from storewright.core.orders import form_routes
from tests.support.marks import on_both_back_ends
from tests.web.site.test_forms import GOOD, send


@on_both_back_ends
async def test_the_export_has_every_field_of_every_page_as_text(shop, monkeypatch):
    monkeypatch.setattr(form_routes, "_EXPORTED_AT_ONCE", 1)
    await send(shop, GOOD | {"name": "=1+1"})
    fields = (await shop.values("en/pages/contact"))["contact"]["fields"]
    fields += [{"key": "zip"}, {"key": "agrees", "kind": "boolean"}]
    await shop.write("en/pages/contact", {"contact.name": "contact-2", "contact.fields": fields}, env="prod")
    await send(shop, GOOD | {"zip": "01234", "agrees": "on"})
    assert (await shop.api("/project/forms/list"))["forms"] == [
        {"form": "contact", "entries": 1},
        {"form": "contact-2", "entries": 1},
    ]

    async def exported(**options):
        pages = [await shop.api("/project/forms/export", **options)]
        while cursor := pages[-1].get("cursor"):
            pages.append(
                await shop.api("/project/forms/export", cursor=cursor, fields=pages[-1]["fields"], **options)
            )
        return list(csv.DictReader(io.StringIO(pages[-1]["header"] + "".join(each["csv"] for each in pages))))

    first, second = await exported()
    assert (first["name"], first["message"], first["form name"]) == (
        "'=1+1",
        "Two\nlines <b>&</b>",
        "contact",
    )
    assert (second["name"], second["zip"], second["agrees"]) == (GOOD["name"], "'01234", "yes")
    (only,) = await exported(form="contact")
    assert "zip" not in only
