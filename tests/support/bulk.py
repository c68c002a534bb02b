"""Large JSON bodies and long lists, for the tests and the benchmark of an instance's limits."""

import json
from contextlib import contextmanager
from unittest.mock import patch

from storewright.storage.sqlite import SqliteStore


def compact(value):
    return json.dumps(value, separators=(",", ":"))


def nested(value, depth):
    for _ in range(depth):
        value = {"a": value}
    return value


def rows(count):
    return [{"id": f"r{number}", "n": 0} for number in range(count)]


def ways_in(store, values):
    """Each function, route and body through which these values can reach the store."""
    write = {"path": "en/notes/big", "values": values}
    as_text = write | {"values": compact(values)}
    here = {"storeId": store}
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call"}
    return {
        "route": ("admin", "/admin/create", here | write),
        "replace": ("admin", "/admin/replace", here | {"writes": [write | {"rev": 0}]}),
        "tool": ("admin", "/admin/tools/updateStoreDocument", here | {"args": write}),
        "batch": ("admin", "/admin/tools/updateStoreDocuments", here | {"args": {"updates": [write]}}),
        "text in a tool": ("admin", "/admin/tools/updateStoreDocument", here | {"args": as_text}),
        "mcp": (
            "mcp",
            f"/mcp/{store}",
            call | {"params": {"name": "updateStoreDocument", "arguments": write}},
        ),
        "agent": ("agent", "/agent/demo", here | {"message": "Hello", "ctx": values}),
        "uploads": ("uploads", "/admin/upload/start", here | {"name": values}),
    }


@contextmanager
def counted_reads():
    """A list that grows by each record that SQLite is asked for, or that a query finds."""
    read = []
    get_many, query = SqliteStore.get_many, SqliteStore.query

    async def counting_get_many(self, keys):
        read.extend(keys)
        return await get_many(self, keys)

    async def counting_query(self, asked):
        found = await query(self, asked)
        read.extend(record.key for record in found)
        return found

    with patch.multiple(SqliteStore, get_many=counting_get_many, query=counting_query):
        yield read


async def one_change(install, count, change_id):
    """Makes this many products, as one change."""
    for start in range(0, count, 100):
        writes = [
            {"path": f"en/products/{change_id}-{n}", "rev": 0, "values": _product(f"{change_id}-{n}")}
            for n in range(start, min(start + 100, count))
        ]
        await install.api("/admin/replace", writes=writes, changeId=change_id)


def _product(name):
    return {"title": name, "summary": "Thrown by hand. " * 20, "variants": [{"sku": name, "price": 9}]}
