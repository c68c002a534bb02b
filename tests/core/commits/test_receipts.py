"""A receipt outlives an upgrade, so the same request must keep the same fingerprint."""

import pytest

from storewright.api.rights import OPERATOR
from storewright.core.commits.receipts import Receipt
from storewright.core.routes import implementation_of

STORED = [
    (
        "/admin/create",
        {
            "path": "en/pages/a",
            "values": {"title": "A"},
            "edits": [{"key": "title", "search": "A", "replace": "B"}],
        },
        "12995e3c40fa",
    ),
    ("/admin/update", {"path": "en/pages/a", "action": "delete", "keys": ["title"]}, "12f891497c5e"),
    ("/admin/restore", {"path": "en/pages/a", "version": 1}, "242359294683"),
    ("/admin/delete", {"path": "en/pages/a"}, "6073b9c31a50"),
    (
        "/admin/replace",
        {
            "writes": [{"path": "en/pages/a", "rev": 1}],
            "texts": [{"path": "a.txt", "rev": 0, "content": "A"}],
        },
        "08bb14d51aa0",
    ),
    ("/project/changes/undo", {"undo": "chg_1"}, "bb0be4db97f1"),
    ("/project/console/menu", {"items": []}, "1aa2d23a40d1"),
    ("/project/console/overview", {"widgets": []}, "968ef2b5b92f"),
]


@pytest.mark.parametrize(("path", "request_body", "fingerprint"), STORED)
def test_a_request_has_the_fingerprint_that_its_stored_receipt_holds(path, request_body, fingerprint):
    body = implementation_of(path).route.body.parse({"storeId": "shop", **request_body})
    assert Receipt.of(OPERATOR, body).fingerprint.startswith(fingerprint)
