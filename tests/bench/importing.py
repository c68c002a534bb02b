"""An import's round trips to the document store, and how its CPU time grows."""

import csv
import io
import tempfile
import time

from tests.bench.rig import report
from tests.support.importing import blog, imported, sample, uploaded
from tests.support.install import running_install


def _snowdevil(copies):
    header, *rows = csv.reader(io.StringIO(sample("shopify-snowdevil.csv").decode()))
    csv.writer(text := io.StringIO()).writerows(
        [header, *([f"{row[0]}-{n}", *row[1:]] for n in range(copies) for row in rows)]
    )
    return text.getvalue().encode()


async def _measured(content, entries):
    """The calls of the document store, and the CPU seconds, of one import into an empty store."""
    trips = []

    def counting(call):
        async def counted(*args):
            trips.append(call)
            return await call(*args)

        return counted

    with tempfile.TemporaryDirectory() as data:
        async with running_install({"STOREWRIGHT_DATA": data}, store="plain") as shop:
            shop.http.timeout = 600
            path = await uploaded(shop, content)
            documents = shop.backend.documents
            for name in ("get_many", "query", "count", "below", "commit"):
                setattr(documents, name, counting(getattr(documents, name)))
            started = time.process_time()
            assert sum(each["created"] for each in await imported(shop, path, images=False)) == entries
            return len(trips), time.process_time() - started


async def imports():
    trips, _ = await _measured(blog(1000), 1000)
    report("Import: round trips to posts, with their redirects", trips, 1000, "", "≤ 0.1")
    _, few = await _measured(_snowdevil(1), 278)
    trips, many = await _measured(_snowdevil(10), 2780)
    report("Import: round trips to products, with their stock", trips, 2780, "", "≤ 0.1")
    report("Import's CPU, without images: 2,780 products to 278", many, few, "s", "≤ 11")
