"""A purge reaches what jobs have kept."""

from storewright.api.rights import OPERATOR
from storewright.core.jobs.parts import note_put
from storewright.core.jobs.records import job_put, new_job
from storewright.core.journal.change_set import ChangeSet
from storewright.core.space import Space
from tests.core.forgetting.storage import files_holding, stored
from tests.core.forgetting.test_purge import ENTRY, SECRET, delete, purge
from tests.support.importing import imported, uploaded


async def test_an_imports_findings_lose_their_words_and_keep_their_lines(shop, tmp_path):
    # The guard refuses this address without dialling it.
    rows = f"Handle,Title,Variant Price,Image Src\ncup,Cup,9,http://127.0.0.1/{SECRET}.jpg\n"
    source = await uploaded(shop, rows.encode())
    for options in ({"dryRun": True}, {}, {}):
        report = (await imported(shop, source, **options))[-1]
    assert SECRET in report["failedImages"][0]["url"]
    await delete(shop, "en/products/cup", source)
    await purge(shop, "en/products/cup")
    assert {
        each["line"] for kept in await stored(shop, "importFindings") for each in kept.data["failedImages"]
    } == {2}
    await purge(shop, source)
    assert files_holding(tmp_path / "data", SECRET) == []


async def test_a_failed_job_goes_with_the_parts_that_a_kill_left(store, tmp_path):
    await store.write(ENTRY, {"title": SECRET})
    await delete(store, ENTRY)
    change = ChangeSet("chg_1", Space(store.store, "prod"), OPERATOR, "api")
    failure = {"error": "conflict", "message": f'{ENTRY} has the slug "{SECRET}".'}
    failed = new_job("job_1", "publish", change, {}) | {"status": "failed", "failure": failure}
    running = new_job("job_2", "import", change, {"path": ENTRY})
    notes = [note_put(failed, "conflicts", {"title": SECRET}), note_put(running, "conflicts", {})]
    await store.backend.documents.commit([job_put(failed, None), job_put(running, None), *notes])
    await purge(store, ENTRY)
    assert files_holding(tmp_path / "data", SECRET) == []
    assert [job.key.id for job in await stored(store, "jobs")] == ["job_2"]
    assert [part.key for part in await stored(store, "jobParts")] == [notes[1].key]
