"""HTML that would cost the sanitiser far more than its size never reaches it."""

import pytest

from storewright.content.templates.tangles import is_tangled

BOLD = "".join(f"<b id=a{number}>" for number in range(1500))
COPIED = f"<p>{BOLD}{'<p>word' * 1500}"


@pytest.mark.parametrize(
    "source",
    [
        COPIED,
        f"<p>{BOLD.replace('>', '><!--</b>-->')}{'<p>word' * 1500}",
        f"<p>{BOLD.replace('>', '><style></b></style>')}{'<p>word' * 1500}",
        f'<p><b title="{"x" * 100_000}">{"<p>word" * 5000}',
        "<div>" * 19_000,
        '<div title="</div>">' * 19_000,
        "<span><div></span></div>" * 19_000,
        "<li><dd>" * 9000,
        f"<p {' '.join(f'a{number}' for number in range(80_000))}>",
    ],
    ids=range(9),
)
def test_these_are_tangled(source):
    assert is_tangled(source)


@pytest.mark.parametrize(
    "source",
    [
        f"<table>{'<tr><td><b>Size</b></td><td><a href=/x>42</a></td></tr>' * 3500}</table>",
        f"<ul>{'<li>An item that is never closed' * 10_000}</ul>",
        '<p>Pasted <font size="2"><b><i>text</b></i></font><!--[if mso]><xml></xml><![endif]-->' * 400,
        '<a href="/x"><picture><source srcset="a.webp"><img src="a.png"></picture></a>' * 500,
        f'<p><a href="/x"><img src="data:image/png;base64,{"A" * 500_000}"></a></p>',
    ],
    ids=range(5),
)
def test_long_and_untidy_texts_are_not(source):
    assert not is_tangled(source)


async def test_a_tangled_text_is_kept_whole_and_shown_as_its_words(shop):
    path = "en/pages/about"
    written = await shop.write(path, {"body": {"type": "html", "value": COPIED}}, env="prod")
    assert "too many are left open" in written["warning"]
    assert (await shop.values(path, "prod"))["body"]["value"] == COPIED
    page = await shop.page("/about")
    assert (page.status_code, "word word" in page.text, "<b " in page.text) == (200, True, False)

    viewer = await shop.token("viewer")
    refused = await shop.send("POST", "/project/markup", {"storeId": "sample", "html": COPIED}, viewer)
    assert (refused.status_code, "too many tags open" in refused.text) == (413, True)
