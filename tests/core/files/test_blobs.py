"""One contract for both blob stores, then what only Cloud Storage has."""

import base64
import hashlib
import io
import json
from types import SimpleNamespace

import google.auth
import google_crc32c
import pytest
from google.auth.credentials import Credentials
from google.cloud.storage import _signing

from storewright.errors import ApiError
from storewright.net.resumable import send, session_at
from tests.fakes.cloud_storage import signatures
from tests.fakes.cloud_storage.server import ACCESS_TOKEN
from tests.support.material import BLOCK, noise, on_both_blob_stores, on_cloud_storage


@pytest.fixture
def blobs(store):
    return store.backend.blobs


async def pieces(*parts):
    for part in parts:
        yield part


async def streamed(blobs, name, start, stop):
    return b"".join([piece async for piece in blobs.stream(name, start, stop)])


async def put(store, url, content, start, total):
    span = f"{start}-{start + len(content) - 1}" if content else "*"
    response = await store.http.put(url, content=content, headers={"Content-Range": f"bytes {span}/{total}"})
    return response.status_code, response.headers.get("range")


@on_both_blob_stores
async def test_a_blob_is_written_once_and_read_in_any_range(blobs):
    content = noise(3_000_000)
    await blobs.put("s/a", content)
    await blobs.put("s/a", b"other")
    await blobs.put("s/empty", b"")
    assert (await blobs.get("s/a"), await blobs.get("s/empty"), await blobs.get("s/b")) == (
        content,
        b"",
        None,
    )
    assert await streamed(blobs, "s/a", 5, 2_500_000) == content[5:2_500_000]
    assert await streamed(blobs, "s/empty", 0, 0) == b""
    facts = await blobs.facts("s/a")
    assert (facts.size, facts.md5) == (len(content), hashlib.md5(content).hexdigest())
    assert int(facts.crc32c, 16) == google_crc32c.value(content)
    assert await blobs.facts("s/b") is None
    with pytest.raises(FileNotFoundError):
        await streamed(blobs, "s/b", 0, 1)
    with pytest.raises(ValueError, match="blob name"):
        await blobs.get("s/../a")


@on_both_blob_stores
async def test_a_stream_is_stored_only_if_it_is_whole(blobs):
    await blobs.put_stream("s/a", 6, pieces(b"abc", b"", b"def"))
    await blobs.put_stream("s/a", 1, pieces(b"x"))
    await blobs.put_stream("s/empty", 0, pieces())
    for size in (5, 7, 3, 0):
        with pytest.raises(ValueError, match="bytes"):
            await blobs.put_stream("s/wrong", size, pieces(b"abc", b"def"))
    assert (await blobs.get("s/a"), await blobs.names("s")) == (b"abcdef", ["s/a", "s/empty"])


@on_both_blob_stores
async def test_copying_listing_and_deleting(blobs):
    for name in ("s/a", "s/b", "s/c", "s/d", "s2/a"):
        await blobs.put(name, name.encode())
    await blobs.copy("s/a", "t/a")
    await blobs.copy("s/b", "t/a")
    with pytest.raises(FileNotFoundError):
        await blobs.copy("s/none", "t/b")
    await blobs.delete("s/a")
    await blobs.delete("s/a")
    assert (await blobs.get("t/a"), await blobs.names("s")) == (b"s/a", ["s/b", "s/c", "s/d"])
    await blobs.delete_folder("s", before="d")
    assert await blobs.names("s") == ["s/d"]
    await blobs.delete_folder("s")
    assert (await blobs.names("s"), await blobs.names("s2")) == ([], ["s2/a"])


@on_both_blob_stores
async def test_a_session_follows_the_resumable_protocol(store, blobs):
    content, total = noise(2 * BLOCK + 10), 2 * BLOCK + 10
    url, first = await blobs.open_upload("s/a", total, None, 600), (308, f"bytes=0-{BLOCK - 1}")
    assert await put(store, url, b"", 0, total) == (308, None)
    assert await put(store, url, content[:BLOCK], 0, total) == first
    # Asked, resent, past a gap, not a whole block, for another size: none of these adds anything.
    assert await put(store, url, b"", 0, total) == first
    assert await put(store, url, noise(BLOCK, 1), 0, total) == first
    assert (await put(store, url, content[-10:], 2 * BLOCK, total))[0] >= 400
    assert (await put(store, url, content[BLOCK : BLOCK + 9], BLOCK, total))[0] == 400
    assert (await put(store, url, content[BLOCK:] + b"!", BLOCK, total + 1))[0] == 400
    assert await put(store, url, b"", 0, total) == first
    assert await blobs.facts("s/a") is None
    assert await put(store, url, content, 0, total) == (200, None)
    assert await put(store, url, b"", 0, total) == (200, None)
    assert await put(store, url, noise(total, 2), 0, total) == (200, None)
    assert await blobs.get("s/a") == content


@on_both_blob_stores
async def test_a_session_only_creates_and_can_be_cancelled(store, blobs):
    first, second, third = [await blobs.open_upload("s/a", 3, None, 600) for _ in range(3)]
    assert (await put(store, first, b"one", 0, 3))[0] == 200
    assert (await put(store, second, b"two", 0, 3))[0] in (409, 412)
    assert (await store.http.delete(third)).status_code == 499
    assert (await put(store, third, b"six", 0, 3))[0] == 404
    assert (await put(store, first[:-2] + "zz", b"ten", 0, 3))[0] in (403, 404)
    assert await blobs.get("s/a") == b"one"


@on_both_blob_stores
async def test_a_link_reads_until_it_is_altered_or_expires(store, blobs, cloud, monkeypatch):
    await blobs.put("s/a", b"<svg onload=alert(1)>")
    await blobs.put("s/b", b"secret")
    link = await blobs.read_link("s/a", "image/svg+xml")
    response = await store.http.get(link, headers={"Range": "bytes=1-3"})
    assert (response.status_code, response.content) == (206, b"svg")
    assert response.headers["content-disposition"] == "attachment"
    other = await blobs.read_link("s/b", "image/svg+xml")
    forged = (
        link.replace("/s/a?", "/s/b?") if cloud else f"{other.rpartition('.')[0]}.{link.rpartition('.')[2]}"
    )
    for altered in (forged, link[:-4] + "0000"):
        assert (await store.http.get(altered)).status_code == 403
    assert (await store.http.put(link, content=b"x")).status_code in (403, 405)
    if cloud:
        cloud.skew = 3700
    else:
        monkeypatch.setattr("storewright.crypto.time", SimpleNamespace(time=lambda: 4e9))
    assert (await store.http.get(link)).status_code in (400, 403)


@on_cloud_storage
@pytest.mark.parametrize(
    ("faults", "starts"),
    [
        (["short"], [0, 2, 6]),
        ([None, "bare"], [0, 4, 6]),
        (["cut", "cut", "cut"], [0, 2, 4, 6]),
        ([503, None, 429], [0, 0, 4, 4, 8]),
    ],
)
async def test_the_client_goes_on_from_the_servers_offset(blobs, cloud, faults, starts):
    content = noise(9 * BLOCK + 5)
    cloud.faults += faults
    async with session_at(await blobs.open_upload("s/a", len(content), None, 600), len(content)) as session:
        md5 = await send(session, io.BytesIO(content), len(content), 4 * BLOCK, lambda held: None)
    assert [start // BLOCK for start in cloud.chunk_starts] == starts
    assert md5 == hashlib.md5(content).hexdigest()
    assert await blobs.get("s/a") == content


@on_cloud_storage
async def test_a_refusal_by_storage_is_an_error_and_not_a_missing_file(blobs, cloud):
    await blobs.put("s/a", b"a")
    cloud.skew = 3700
    for attempt in (blobs.get("s/a"), blobs.put("s/b", b"b")):
        with pytest.raises(ApiError, match="storage could not be used"):
            await attempt


@on_cloud_storage
async def test_credentials_with_no_key_sign_through_iam(store, blobs, monkeypatch):
    class LikeCloudRuns(Credentials):
        service_account_email = "default"

        def refresh(self, request):
            self.token, self.service_account_email = ACCESS_TOKEN, signatures.EMAIL

    calls = []

    def iam(url, method, body, headers):
        calls.append((url.partition("serviceAccounts/")[2], headers["Authorization"]))
        signed = base64.b64encode(signatures.sign(base64.b64decode(json.loads(body)["payload"])))
        return SimpleNamespace(status=200, data=json.dumps({"signedBlob": signed.decode()}).encode())

    monkeypatch.setattr(google.auth, "default", lambda scopes: (LikeCloudRuns(), None))
    # The client has no setting for IAM's address.
    monkeypatch.setattr(_signing, "requests", SimpleNamespace(Request=lambda: iam))
    await blobs.put("s/a", b"a")
    assert [await blobs.get("s/a") for _ in range(3)] == [b"a"] * 3
    assert calls == [(f"{signatures.EMAIL}:signBlob?alt=json", f"Bearer {ACCESS_TOKEN}")] * 2
