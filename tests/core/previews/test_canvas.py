"""What an editor is given to show a store."""


async def test_markdown_comes_as_a_tree_of_texts_and_elements(shop):
    answer = await shop.api("/project/markup", markdown="A **bold** word")
    bold = {"tag": "strong", "attributes": {}, "children": ["bold"]}
    assert answer["nodes"][0] == {"tag": "p", "attributes": {}, "children": ["A ", bold, " word"]}


async def test_an_element_is_shown_alone_with_its_sample(shop):
    await shop.write("elements/hero", {"html": "<h1>Only this</h1>"})
    page = await shop.api("/project/canvas", elementId="hero")
    assert (page["address"], page["status"]) == ("/", 200)
    assert "Only this" in page["html"]
    assert "<nav" not in page["html"]
