"""The whole store, and beside it the store "half", whose publish was killed after its first commit."""

import whole_store

from storewright.errors import ApiError
from tests.support.install import running_install

COUNT = 70


async def main(env, folder):
    notes = await whole_store.main(env, folder)
    async with running_install(env, store="half") as store:
        writes = [{"path": f"en/pages/p{n:02}", "rev": 0, "values": {"title": f"P{n}"}} for n in range(COUNT)]
        await store.api("/admin/replace", writes=writes)
        documents = store.backend.documents
        commit = documents.commit

        async def refusing(writes):
            raise ApiError("unavailable", "Killed.")

        async def once(writes):
            documents.commit = refusing
            return await commit(writes)

        documents.commit = once
        await store.refused("unavailable", "publishSite", changeId="chg_killed")
        documents.commit = commit
        notes["half"] = {name: await store.everything(name) for name in ("demo", "prod")}
    return notes
