"""ID tokens as bearer tokens."""

import pytest

from storewright.core.access import oidc
from storewright.errors import ApiError
from tests.fakes.issuer import new_key
from tests.support.mcp import call
from tests.support.oauth import App


async def whoami(install, token):
    return await install.send("POST", "/project/whoami", {}, token)


async def test_an_id_token_has_its_members_rights_everywhere(sso, issuer):
    token = issuer.id_token()
    await sso.write("en/pages/a", {"title": "A"}, token=token)
    assert (await call(sso, "getStoreOverview", token=token))["role"] == "editor"
    granted = await (await App.registered(sso)).connect(token, role="viewer")
    assert (await call(sso, "getStoreOverview", token=granted["access_token"]))["role"] == "viewer"
    assert issuer.key_fetches == 1
    await sso.api("/admin/members/remove", subject="Ada@example.com")
    assert "not a member" in (await whoami(sso, token)).json()["message"]


async def test_a_token_that_is_not_the_issuers_for_this_audience_is_refused(sso, issuer):
    for token in (
        issuer.id_token(aud="another-client"),
        issuer.id_token(iss="https://other.example"),
        issuer.id_token(exp=1),
        issuer.id_token(key=new_key()),
        issuer.id_token(key_id="unknown"),
        issuer.id_token(key="s" * 32, algorithm="HS256"),
        issuer.id_token(key="", algorithm="none"),
        "not.a.token",
    ):
        assert (await whoami(sso, token)).status_code == 401


async def test_an_unverified_email_names_nobody(sso, issuer):
    token = issuer.id_token(email_verified=False)
    assert (await whoami(sso, token)).status_code == 403
    await sso.api("/admin/members/set", subject="oidc:17", role="viewer")
    assert (await whoami(sso, token)).json()["role"] == "viewer"


async def test_a_member_of_two_stores_has_a_token_for_each(sso, issuer):
    await sso.api("/project/stores/create", storeId="other")
    await sso.api("/admin/members/set", storeId="other", subject="ada@example.com", role="owner")
    session = (await sso.send("POST", "/sign-in", {"credential": issuer.id_token()}, None)).json()
    seen = [(await whoami(sso, each["token"])).json() for each in session["stores"]]
    assert [(each["storeId"], each["role"]) for each in seen] == [("plain", "editor"), ("other", "owner")]


async def test_a_rotated_key_is_fetched(sso, issuer, monkeypatch):
    monkeypatch.setattr(oidc, "_REFETCH_SECONDS", 0)
    assert (await whoami(sso, issuer.id_token())).status_code == 200
    issuer.key, issuer.key_id = new_key(), "second"
    assert (await whoami(sso, issuer.id_token())).status_code == 200


def test_half_a_set_up_is_refused():
    with pytest.raises(ApiError, match="STOREWRIGHT_OIDC_AUDIENCE"):
        oidc.Oidc.from_env({"STOREWRIGHT_OIDC_ISSUER": "https://id.example"})
