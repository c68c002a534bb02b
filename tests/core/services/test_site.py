from tests.support.services import publish

ECHO = """return Response.json({
    url: request.url, route: request.route, params: request.params, caller: env.caller,
    cookie: request.headers.get("cookie") });"""


async def visit(install, method, path, content=None, **headers):
    headers = {"Host": "plain.localhost", **headers}
    return await install.http.request(method, install.site_url + path, content=content, headers=headers)


async def test_only_declared_routes_of_an_enabled_service_run(store):
    routes = [{"method": "get", "path": "/orders/:id"}, {"method": "PUT", "path": "/files/*"}]
    await publish(store, ECHO, env="prod", routes=routes)
    assert (
        await visit(store, "GET", "/fn/s/orders/a%2F%C3%A9?x=1", Cookie="sw_preview=k; mine=1")
    ).json() == {
        "url": "http://plain.localhost/fn/s/orders/a%2F%C3%A9?x=1",
        "route": "/orders/:id",
        "params": {"id": "a/é"},
        "caller": "visitor",
        "cookie": "mine=1",
    }
    assert (await visit(store, "PUT", "/fn/s/files/a/b")).json()["params"] == {"*": "a/b"}
    for method, path, status in [
        ("HEAD", "/fn/s/orders/1/", 200),
        ("GET", "/fn/s/orders", 404),
        ("GET", "/fn/s/orders/1/2", 404),
        ("PUT", "/fn/s/files/%2e%2e/admin", 404),
        ("GET", "/fn/other/orders/1", 404),
        ("GET", "/fn/", 404),
        ("GET", "/fn/%00%ff", 404),
        ("POST", "/fn/s/orders/1", 405),
    ]:
        assert (await visit(store, method, path)).status_code == status, (method, path)
    assert (await visit(store, "PUT", "/fn/s/files/a", bytes(2**20 + 1))).status_code == 413
    await store.ok("writeService", {"id": "s", "enabled": False}, env="prod")
    assert (await visit(store, "GET", "/fn/s/orders/1")).status_code == 404
    assert "switched off" in await store.refused("not_found", "callService", {"id": "s"}, env="prod")


async def test_another_sites_page_needs_its_origin_listed(store):
    count = 'return Response.json(await env.state.increment("n"), { headers: { "access-control-allow-origin": "*" } });'
    await publish(store, count, env="prod", origins=["https://Friend.example/"])
    for origin in ("https://stranger.example", "null", "http://other.localhost"):
        for method in ("OPTIONS", "POST"):
            assert (await visit(store, method, "/fn/s", Origin=origin)).status_code == 403
    own = await visit(store, "POST", "/fn/s", Origin="https://plain.localhost")
    assert (own.json(), "access-control-allow-origin" in own.headers) == (1, False)
    asking = {"Origin": "https://friend.example", "Access-Control-Request-Headers": "content-type"}
    preflight, answer = [await visit(store, method, "/fn/s", **asking) for method in ("OPTIONS", "POST")]
    assert (preflight.status_code, preflight.headers["access-control-allow-headers"]) == (204, "content-type")
    assert (answer.json(), answer.headers["access-control-allow-origin"]) == (2, "https://friend.example")


async def test_bytes_pass_whole_and_headers_stay_the_services_own(store):
    body = """return new Response(request.body, { status: +request.params["*"], headers: [
        ["content-length", "1"], ["transfer-encoding", "chunked"], ["set-cookie", "a=1"], ["set-cookie", "b=2"],
        ["set-cookie", "sw_preview=x"], ["set-cookie", "c=3; Domain=localhost"]] });"""
    await publish(store, body, env="prod")
    content = bytes(range(256)) * 4096
    response = await visit(store, "POST", "/fn/s/201", content)
    assert (response.status_code, response.content == content) == (201, True)
    assert response.headers.get_list("set-cookie") == ["a=1", "b=2"]
    assert (response.headers["x-content-type-options"], response.headers["cache-control"]) == (
        "nosniff",
        "no-store",
    )
    assert (await visit(store, "POST", "/fn/s/204", b"x")).content == b""


async def test_a_visitor_sees_no_exception_and_no_working_copy(store):
    await publish(store, 'throw new Error("a private detail");')
    assert (await store.page("/fn/s", "plain--demo.localhost")).status_code == 403
    await store.ok("publishSite")
    response = await store.page("/fn/s")
    assert (response.status_code, "private" in response.text) == (500, False)
