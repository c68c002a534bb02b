"""A question about many documents is answered whole, or says what it has left out."""


async def test_a_loop_through_the_last_of_many_redirects_is_refused(store):
    rules = [{"from": f"/blog/p{number:03d}", "redirect": "https://far.test/"} for number in range(250)]
    rules.append({"from": "/blog/zebra", "redirect": "/news/zebra"})
    for start in range(0, len(rules), 50):
        await store.ok("setRedirects", {"redirects": rules[start : start + 50]})
    assert "loop" in await store.refused(
        "conflict", "setRedirect", {"from": "/news/*", "redirect": "/blog/*"}
    )
    await store.ok("setRedirect", {"from": "/posts/*", "redirect": "/blog/*"})


async def test_a_render_says_what_it_left_out_of_the_menu_and_did_not_follow(store):
    nav = {f"n{number}": {"href": f"https://far.test/{number}", "label": "Far"} for number in range(52)}
    await store.write("setup/web", {"nav": nav})
    links = "".join(f'<a href="/?n={number}">Home</a>' for number in range(600))
    await store.write("en/pages/home", {"body": {"type": "html", "value": links}})
    findings = {
        each["check"]: each["message"]
        for each in (await store.ok("renderPage", {"address": "/"}))["findings"]
    }
    assert "the last 2 " in findings["listing_cut"]
    assert "the first 600" in findings["not_checked"]


async def test_a_style_sheet_uses_the_last_of_its_many_files(store):
    css = "".join(f".f{number} {{ background: url(flags/{number}.svg) }}" for number in range(600))
    await store.ok("writeStoreFile", {"path": "flags.css", "content": css})
    assert (await store.ok("findUses", {"path": "files/flags/599.svg"}))["usedBy"] == [
        {"path": "files/flags.css"}
    ]


async def test_the_site_scope_lists_its_documents_to_the_end(store):
    writes = [{"path": f"en/pages/p{number}", "rev": 0, "values": {"title": "P"}} for number in range(200)]
    await store.api("/admin/replace", writes=writes)
    first = await store.ok("site_list_documents")
    rest = await store.ok("site_list_documents", {"offset": first["nextOffset"]})
    listed = {str(each["document"]) for each in first["documents"] + rest["documents"]}
    assert (len(listed), "nextOffset" in rest) == (first["total"], False)
