"""Looks at pages through the route, with the Chromium that is installed."""

import base64
import io
import shutil

import pytest
from PIL import Image

needs_chromium = pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")


async def put_page(install, html, name="trial", env="demo"):
    """Makes a page of this markup, in the store's layout, and gives its address."""
    await install.write(f"en/pages/{name}", {"title": name}, env=env)
    await install.ok("writeWebTemplate", {"schemaId": f"general/pages/{name}", "html": html}, env=env)
    return f"/{name}"


async def look(install, address="/", **options):
    return await install.api("/project/look", address=address, **options)


async def failed_look(install, address="/", **options):
    response = await install.send(
        "POST", "/project/look", {"storeId": install.store, "address": address} | options
    )
    assert response.status_code != 200
    return response.json()


def messages(seen, kind):
    return [finding["message"] for finding in seen["findings"] if finding["check"] == kind]


def picture_of(seen):
    return Image.open(io.BytesIO(base64.b64decode(seen["picture"]["data"]))).convert("RGB")
