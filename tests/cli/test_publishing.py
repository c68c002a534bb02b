"""`review` and `publish`, as real processes."""

from tests.support.command import Command


def test_a_change_is_reviewed_in_words_and_published_once_it_is_confirmed(tmp_path):
    run = Command(tmp_path)
    write = '{"path": "fr/pages/home", "values": {"hero.data.heading": "Fait \\u001b[2J main"}}'
    change = run.json("call", "updateStoreDocument", write)["changeId"]
    declined = run("publish", typed="n\n", status=1)
    assert "Home (French): heading changed" in declined
    assert "Hero › Heading: [-" in declined
    assert "\x1b" not in declined
    assert "Published, as the change" in run("publish", "--yes")
    assert run("review") == "Nothing differs.\n"
    assert declined.startswith(run("review", "--change", change))


def test_one_change_is_published_with_what_it_would_break(tmp_path):
    run = Command(tmp_path)
    link = '{"path": "en/pages/home", "values": {"hero.data.action.href": "/gone"}}'
    change = run.json("call", "updateStoreDocument", link)["changeId"]
    run("call", "updateStoreDocument", '{"path": "en/pages/home", "values": {"title": "Later"}}')
    assert 'It breaks “Home”: The link to "/gone"' in run("publish", "--change", change, "--yes")
    assert "title changed" in run("review")
