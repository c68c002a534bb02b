"""What a commit has read must still be so when it is saved, whatever another instance does meanwhile."""

import asyncio

import pytest

from storewright.errors import ApiError
from storewright.storage.guarded import GuardedStore, guarding
from storewright.storage.records import Contended, Delete, Put, Query, Shelf, get, scan
from tests.support.install import running_install
from tests.support.marks import on_both_back_ends

pytestmark = on_both_back_ends

SHELF = Shelf("things", "a")
READ = SHELF.key("read")
WRITTEN = Shelf("other", "a").key("written")


async def test_a_record_that_was_read_must_be_as_it_was(documents, firestore):
    await must_be_as_it_was(documents)
    if firestore:
        # A process that died could leave no lock behind.
        assert set(firestore.calls) == {"BatchGetDocuments", "Commit"}
        firestore.refuses_verify = True
        await must_be_as_it_was(documents)
        assert "Rollback" in firestore.calls
    guarded = GuardedStore(documents)
    await get(guarded, READ)
    assert await guarded.commit([Put(WRITTEN, {})])


async def must_be_as_it_was(documents):
    async def commits_after(change):
        guarded = GuardedStore(documents)
        await documents.commit([change(await get(guarded, READ))])
        with pytest.raises(Contended):
            await guarded.commit([Put(WRITTEN, {})])

    await commits_after(lambda absent: Put(READ, {}))
    await commits_after(lambda old: Put(READ, {}, old))
    await commits_after(Delete)
    assert await get(documents, WRITTEN) is None


async def test_readers_of_one_record_leave_it_and_each_other_alone(documents):
    (before,) = await documents.commit([Put(READ, {"n": 1})])

    async def write(number):
        guarded = GuardedStore(documents)
        await guarded.get_many([READ, SHELF.key("absent")])
        await guarded.commit([Put(WRITTEN.shelf.key(str(number)), {})])

    await asyncio.gather(*map(write, range(10)))
    assert await documents.query(Query(SHELF)) == [before]
    assert await documents.count(Query(WRITTEN.shelf)) == 10


@pytest.mark.parametrize(
    ("change", "holds"),
    [
        (lambda old: Put(SHELF.key("m/3"), {}), False),
        (lambda old: Put(SHELF.key("m/0"), {}), False),
        (lambda old: Put(old.key, {"n": 2}, old), False),
        (Delete, False),
        (lambda old: Put(SHELF.key("n/1"), {}), True),
    ],
    ids=["added last", "added first", "changed", "deleted", "out of range"],
)
async def test_a_scan_must_find_what_it_found(documents, change, holds):
    old, _ = await documents.commit([Put(SHELF.key("m/1"), {}), Put(SHELF.key("m/2"), {})])
    guarded = GuardedStore(documents)
    assert len([each async for each in scan(guarded, Query(SHELF, limit=1).starting_with("m/"))]) == 2
    await documents.commit([change(old)])
    assert await guarded.is_current() == holds
    (outcome,) = await asyncio.gather(guarded.commit([Put(WRITTEN, {})]), return_exceptions=True)
    assert isinstance(outcome, list if holds else Contended)


async def test_racing_writers_keep_a_limit_that_they_counted(documents):
    async def add(number):
        async def attempt(guarded):
            if await guarded.count(Query(SHELF)) < 1:
                await guarded.commit([Put(SHELF.key(str(number)), {})])

        await guarding(documents, attempt)

    await asyncio.gather(add(1), add(2))
    assert await documents.count(Query(SHELF)) == 1


async def test_a_refusal_stands_only_if_its_reads_do(documents):
    async def attempt(guarded):
        if not await guarded.query(Query(SHELF)):
            await documents.commit([Put(READ, {})])
            raise ApiError("not_found", "There is none.")
        raise ApiError("conflict", "There is one.")

    with pytest.raises(ApiError, match="There is one"):
        await guarding(documents, attempt)


@pytest.fixture
async def second(store, storage_env):
    """Another instance of the same install, whose store has articles at /blog."""
    async with running_install(storage_env, store=None) as install:
        install.store = store.store
        await register(install, articles="blog", notes=None)
        yield install


async def register(install, **routes):
    rows = [{"key": "pages", "label": "Pages"}]
    rows += [
        {"key": key, "label": key} | ({"route": route} if route else {}) for key, route in routes.items()
    ]
    values = {"collections": rows}
    return await install.send(
        "POST", "/admin/update", {"storeId": install.store, "path": "setup/data", "values": values}
    )


async def create(install, path, **values):
    body = {"storeId": install.store, "path": path, "values": {"title": "T", **values}}
    return await install.send("POST", "/admin/create", body)


def just_before_commit(install, interruption):
    """Runs the interruption once, between this instance's reads and its commit."""
    documents = install.backend.documents

    async def commit(writes):
        del documents.commit
        await interruption()
        return await documents.commit(writes)

    documents.commit = commit


async def test_a_page_and_an_article_cannot_take_one_address(store, second):
    just_before_commit(store, lambda: create(second, "en/articles/kiln"))
    page = await create(store, "en/pages/kiln", slug="blog/kiln")
    assert (page.status_code, page.json()["holder"]) == (409, "en/articles/kiln")


async def test_two_instances_race_for_one_address(store, second):
    answers = await asyncio.gather(
        create(store, "en/pages/kiln", slug="blog/kiln"), create(second, "en/articles/kiln")
    )
    assert sorted(answer.status_code for answer in answers) == [200, 409]


async def test_a_new_route_sees_a_page_made_meanwhile(store, second):
    await create(store, "en/notes/kiln")
    just_before_commit(store, lambda: create(second, "en/pages/kiln", slug="notes/kiln"))
    routed = await register(store, articles="blog", notes="notes")
    assert (routed.status_code, routed.json()["holder"]) == (409, "en/pages/kiln")


async def test_a_page_sees_a_route_made_meanwhile(store, second):
    await create(store, "en/notes/kiln")
    just_before_commit(store, lambda: register(second, articles="blog", notes="notes"))
    page = await create(store, "en/pages/kiln", slug="notes/kiln")
    assert (page.status_code, page.json()["holder"]) == (409, "en/notes/kiln")


async def test_an_entry_is_judged_by_the_schema_that_stands(store, second):
    fields = [{"key": "title", "kind": "text"}, {"key": "weight", "kind": "number"}]
    just_before_commit(
        store, lambda: second.api("/admin/create", path="schemas/notes", values={"fields": fields})
    )
    note = await create(store, "en/notes/kiln", weight="heavy")
    assert note.status_code == 400
    assert "weight" in note.json()["message"]


async def test_an_edit_just_before_a_publish_commits_stays_unpublished(store, second):
    await create(store, "en/pages/kiln", title="First")
    just_before_commit(store, lambda: second.write("en/pages/kiln", {"title": "Second"}))
    await store.api("/project/publish")
    assert (await store.values("en/pages/kiln", "prod"))["title"] == "First"
    assert (await store.api("/project/publish/count"))["total"] == 1
    await store.api("/project/publish")
    assert (await store.values("en/pages/kiln", "prod"))["title"] == "Second"


async def test_a_new_default_locale_sees_an_entry_hidden_meanwhile(store, second):
    for locale in ("en", "fr"):
        await create(store, f"{locale}/pages/kiln")
    just_before_commit(store, lambda: second.write("en/pages/kiln", {"status": "draft"}))
    await store.api("/admin/update", path="store/plain", values={"locales": ["fr", "en"]})
    assert (await store.values("fr/pages/kiln"))["status"] == "draft"
