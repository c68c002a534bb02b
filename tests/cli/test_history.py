"""`storewright history` and `storewright undo`, as real processes."""

import json

from tests.support.command import Command


def test_undo_fails_where_it_is_blocked_and_history_marks_what_is_undone(tmp_path):
    run = Command(tmp_path)

    def retitle(title):
        args = {"path": "en/pages/about", "values": {"title": title}, "changeTitle": f"\x1b[2JTo {title}"}
        return run.json("call", "updateStoreDocument", json.dumps(args))["changeId"]

    first, second = retitle("A"), retitle("B")
    assert "Nothing was undone" in run("undo", first, status=1)
    assert run("undo", second).startswith("Undone: 1 document restored.")
    assert run("history", "--state", "undone").startswith("[2JTo B [undone]\n")
