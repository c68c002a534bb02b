"""The Schemas, Elements and Mail templates screens, and the builder of forms."""

from playwright.async_api import expect

from storewright.content.fields.declarations import FIELD_KINDS
from tests.fakes.providers import Call, Reply
from tests.support.script import step

CARD = "elements/card"


async def test_renaming_a_field_or_changing_its_kind_carries_the_values(console, shop):
    tab, dialog = console.tab, console.dialog
    fields = [{"key": key, "kind": "text"} for key in ("title", "bio", "age")]
    rows = {"key": "rows", "kind": "list", "fields": [{"key": "day", "kind": "text", "own": 1}]}
    await shop.ok("writeSchema", {"id": "team", "fields": [*fields, rows]})
    await shop.ok("registerCollection", {"key": "team"})
    await shop.write(
        "en/team/ann", {"title": "Ann", "bio": "Throws pots", "age": "old", "rows": [{"day": "Mon"}]}
    )
    await shop.write("fr/team/ann", {"title": "Ann", "bio": "Tourne"})
    await console.go("schemas/team")
    await expect(tab.get_by_text("Schema assistant")).to_be_visible()

    await console.click("Edit Bio")
    offered = (
        await dialog.get_by_label("Kind").locator("option").evaluate_all("all => all.map(each => each.value)")
    )
    assert {*offered, "list"} == set(FIELD_KINDS)
    await dialog.get_by_label("Name", exact=True).fill("Life story")
    await dialog.get_by_label("Name in templates").fill("story")
    await dialog.get_by_label("Kind").select_option("Formatted text")
    assert await console.serious_findings() == []
    # A colleague changes another field while the dialog is open.
    await shop.write("schemas/team", {"fields.0.label": "Full name"})
    await console.click("Save field")
    await expect(tab.get_by_role("listitem").filter(has_text="Life story")).to_contain_text("Formatted text")
    await expect(tab.get_by_role("button", name="Edit Full name")).to_be_visible()
    assert (await shop.values("fr/team/ann"))["story"] == {"type": "html", "value": "<p>Tourne</p>"}

    await console.click("Edit Age")
    await dialog.get_by_label("Kind").select_option("Number")
    await console.click("Save field")
    refusal = dialog.get_by_role("alert")
    await expect(refusal).to_contain_text("“Ann”: “Age” must be a number")
    await expect(refusal).not_to_contain_text("/")
    await dialog.get_by_label("Kind").select_option("Choice")
    await expect(dialog.get_by_label("Options")).to_have_value("old")
    await console.click("Cancel", dialog)

    await console.click("Edit Day")
    await dialog.get_by_label("Name in templates").fill("weekday")
    await console.click("Save field")
    await expect(tab.get_by_role("button", name="Edit Weekday")).to_be_visible()
    await console.click("Add a field")
    await dialog.get_by_label("Name", exact=True).fill("Größe der Töpfe")
    await dialog.get_by_label("Kind").select_option("Choice")
    await dialog.get_by_label("Options").fill("Small, round\nLarge")
    await dialog.get_by_label("Several values").check()
    await dialog.get_by_label("Private").check()
    await console.click("Add field")
    await console.click("Move Größe der Töpfe up")
    await expect(tab.get_by_role("button", name="Move Größe der Töpfe down")).to_have_attribute(
        "aria-disabled", "false"
    )
    await expect(tab.get_by_role("button", name="Move Größe der Töpfe up")).to_be_focused()
    sizes = {"kind": "list", "of": {"kind": "select", "options": ["Small, round", "Large"]}, "private": True}
    assert (await shop.values("schemas/team"))["fields"][3:] == [
        {"key": "grosseDerTopfe", "label": "Größe der Töpfe", **sizes},
        rows | {"fields": [{"key": "weekday", "kind": "text", "own": 1}]},
    ]
    ann = await shop.values("en/team/ann")
    assert (ann["age"], ann["rows"], "bio" in ann) == ("old", [{"weekday": "Mon"}], False)


async def test_code_shows_faults_at_their_lines_and_survives_a_reload_and_a_colleague(console, shop):
    tab = console.tab
    lines = "<h1>{{text}}</h1>\n<p>Middle</p>\n<p>Foot</p>"
    await shop.write(
        CARD, {"fields": [{"key": "text", "kind": "text"}], "html": lines, "sample": {"text": "Hi"}}
    )
    await console.go(CARD)
    html = tab.get_by_role("textbox", name="HTML")
    await html.click()
    await tab.keyboard.press("Control+End")
    await tab.keyboard.insert_text("\n{{#if text}}Mine")
    await expect(tab.get_by_role("button", name="Line 4")).to_be_visible()
    await expect(html.locator(".cm-line:has(.cm-lintRange-error)")).to_have_text("{{#if text}}Mine")
    await console.click("Save")
    await expect(tab.get_by_role("alert")).to_contain_text("Not saved")
    assert await console.serious_findings() == []

    await shop.write(CARD, {"html": lines.replace("<h1>", "<h1>Theirs ")})
    await tab.reload()
    await console.click("Line 4")
    await tab.keyboard.insert_text("{{/if}}")
    await tab.keyboard.press("Control+s")
    await expect(console.preview.locator("body")).to_contain_text("Theirs Hi Middle Foot Mine")
    await expect(html).to_contain_text("Theirs")
    await expect(tab.get_by_role("button", name="Line 4")).to_be_hidden()

    await console.click("Edit Text")
    await console.dialog.get_by_label("Name in templates").fill("greeting")
    await console.click("Save field")
    await expect(html).to_contain_text("{{#if greeting}}")
    assert (await shop.values(CARD))["sample"] == {"greeting": "Hi"}

    await console.go("elements/hero")
    await console.click("More actions")
    await console.click("Used by")
    await expect(console.dialog).to_contain_text((await shop.values("en/pages/home"))["title"])


async def test_each_editor_has_its_own_agent_which_sees_what_is_unsaved(console, shop, fake):
    tab = console.tab
    await shop.write(CARD, {"fields": [], "html": "<h1>Old</h1>"})
    await console.go(CARD)
    html = tab.get_by_role("textbox", name="HTML")
    await html.press("Control+a")
    await html.press("Delete")
    await tab.keyboard.insert_text("<h1>Typed</h1>")
    await tab.get_by_label("Name", exact=True).fill("Still unsaved")
    mend = Call("writeElement", {"edits": [{"search": "Typed", "replace": "Typed, then mended"}]})
    fake.play(step(mend), Reply("Done."))
    await console.say("Mend it")
    await console.click("Allow")
    await console.hears("Done.")
    await expect(console.preview.locator("h1")).to_have_text("Typed, then mended")
    await expect(html).to_have_text("<h1>Typed, then mended</h1>")
    await expect(tab.get_by_label("Name", exact=True)).to_have_value("Still unsaved")


async def test_a_built_in_mail_is_made_the_stores_own_and_given_back(console, shop):
    tab = console.tab
    mails = (await shop.api("/project/orders/templates"))["templates"]
    mail = next(each for each in mails if each["isBuiltIn"])
    path = f"templates/store/{mail['id']}"
    await console.go(f"emails/{mail['id']}")
    await expect(console.preview.locator("body")).not_to_be_empty()
    await tab.get_by_label("Subject", exact=True).fill("Thank you")
    await console.click("Save")
    await console.is_saved()
    saved = await shop.values(path)
    assert (saved["subject"], saved["data"]) == ("Thank you", mail["data"])
    await console.click("More actions")
    await console.click("Go back to the usual mail")
    await console.dialog.locator("button[type=submit]").click()
    await expect(tab.get_by_label("Subject", exact=True)).to_have_value(mail["subject"])
    assert await shop.values(path) is None


async def test_a_form_is_built_with_its_limits(console, shop):
    dialog = console.dialog
    await shop.ok("writeSchema", {"id": "notes", "fields": [{"key": "booking", "kind": "form"}]})
    await shop.ok("registerCollection", {"key": "notes"})
    level = {"key": "level", "kind": "select", "label": "Level", "options": [{"label": "New", "value": 1}]}
    await shop.write("en/notes/one", {"title": "One", "booking": {"fields": [level]}})
    await console.go("content/notes/en/one")
    await console.click("Edit Level")
    await dialog.get_by_label("Options").fill("My first time")
    await console.click("Save question")
    await console.click("Add a question")
    await dialog.get_by_label("Question", exact=True).fill("Which day?")
    await dialog.get_by_label("Kind of answer").select_option("Date")
    await dialog.get_by_label("Earliest", exact=True).select_option("Today")
    await dialog.get_by_label("Latest", exact=True).select_option("Days after today")
    await dialog.get_by_label("Latest: days").fill("90")
    assert await console.serious_findings() == []
    await console.click("Add question")
    await console.is_saved()
    assert (await shop.values("en/notes/one"))["booking"]["fields"] == [
        level | {"options": [{"label": "My first time", "value": 1}]},
        {"key": "whichDay", "kind": "date", "label": "Which day?", "min": "today", "max": "today+90"},
    ]
