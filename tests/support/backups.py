"""Backups through the package's own client, and ways to look into one or edit it."""

import json
import zipfile
from dataclasses import replace

from storewright.api.clients import backups
from storewright.api.seam import StoreClient
from tests.support.install import OWNER
from tests.support.material import zipped


async def back_up(install, file, token=OWNER, api=None):
    store = StoreClient(api or install.backend.core.api(token), install.store)
    return await backups.back_up(store, file, lambda *_: None)


async def restore(install, file, store_id, **options):
    """The new store, and the restore's notes."""
    store = StoreClient(install.backend.core.api(OWNER), store_id)
    notes = await backups.restore(store, file, backups.checked_manifest(file), lambda *_: None, **options)
    return replace(install, store=store_id), "\n".join(notes)


def contents(file):
    with zipfile.ZipFile(file) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def lines_in(file):
    return [json.loads(line) for line in contents(file)["records.jsonl"].splitlines()]


def replace_lines(file, lines):
    file.write_bytes(zipped(contents(file) | {"records.jsonl": "".join(f"{json.dumps(x)}\n" for x in lines)}))
