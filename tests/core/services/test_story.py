"""The rule's webhook, from nothing to rolled back."""

import hmac
import json
import re

from storewright.ai.prompts.rules import compose_rule
from tests.support.mcp import official_client
from tests.support.services import set_secret

WEBHOOK = re.search(r"```js\n(.*?)```", compose_rule("services"), re.DOTALL)[1]
SIGNING, KEY = "the-senders-signing-value", "the-crms-own-value"


def signed(event_id, secret=SIGNING):
    body = json.dumps({"id": event_id, "amount": 1250, "note": "café"}, ensure_ascii=False)
    return {
        "body": body,
        "headers": {"X-Signature": hmac.digest(secret.encode(), body.encode(), "sha256").hex()},
    }


async def test_a_webhook_is_written_checked_published_called_broken_and_rolled_back_over_mcp(shop, upstream):
    results = []
    async with official_client(f"{shop.url}/mcp/sample?toolsets=core,services") as client:

        async def use(name, **args):
            result = await client.call_tool(name, {"id": "pay", **args} if "Site" not in name else args)
            results.append(result.structured_content)
            assert result.is_error is not results[-1]["ok"]
            return results[-1]

        async def deliver(*event):
            return await use("callService", method="POST", path="/hook", **signed(*event))

        saved = await use(
            "writeService",
            routes=[{"method": "POST", "path": "/hook"}],
            egress=[upstream.host],
            env={"CRM_URL": f"{upstream.url}/sales"},
            secretNames=["SIGNING_SECRET", "CRM_KEY"],
        )
        assert saved["secretsToSet"] == ["SIGNING_SECRET", "CRM_KEY"]

        checked = await use("writeService", code=WEBHOOK.replace("const hmac =", "const hmac = ="))
        assert [(error["check"], error["line"]) for error in checked["errors"]] == [("syntax", 5)]
        assert (await use("writeService", code=WEBHOOK))["errors"] == []
        assert (await deliver("e0"))["error"] == "not_found"

        assert (await use("writeService", code=WEBHOOK, publish=True, note="First"))["version"] == 1
        assert "secret set pay SIGNING_SECRET" in (await deliver("e0"))["message"]
        for env in ("demo", "prod"):
            await set_secret(shop, "SIGNING_SECRET", SIGNING, service="pay", env=env)
            await set_secret(shop, "CRM_KEY", KEY, [upstream.host], service="pay", env=env)

        assert (await deliver("e1", "a-forgers-guess"))["status"] == 401
        assert upstream.seen == []
        assert (await deliver("e1"))["body"] == {"received": True}
        assert (await deliver("e1"))["body"] == {"repeated": True}
        (sale,) = upstream.seen
        assert sale["headers"]["authorization"] == f"Bearer {KEY}"
        assert json.loads(sale["body"]) == {"reference": "e1", "amount": 1250}

        broken = WEBHOOK.replace("event:${event.id}", "event:${event.data.id}")
        assert (await use("writeService", code=broken, publish={"note": "Nested"}))["version"] == 2
        failed = await deliver("e2")
        broken_line = broken[: broken.index("event.data.id")].count("\n") + 1
        assert (failed["ok"], failed["error"]) == (False, "exception")
        # The engine notes the line of the latest call, which may be the one before.
        assert failed["line"] in (broken_line - 1, broken_line)
        logs = await use("readServiceLogs")
        assert [(line["version"], line["level"]) for line in logs["lines"][-2:]] == [
            (1, "info"),
            (2, "error"),
        ]
        assert [(row["route"], row["requests"], row["failed"]) for row in logs["health"]] == [
            ("POST /hook", 5, 2)
        ]

        assert (await use("rollbackService"))["version"] == 1
        assert (await deliver("e2"))["body"] == {"received": True}
        service = await use("readService", code=True)
        assert (service["code"], service["has_secrets"]) == (
            WEBHOOK,
            {"SIGNING_SECRET": True, "CRM_KEY": True},
        )
        assert [(each["version"], each["note"]) for each in service["versions"]] == [
            (2, "Nested"),
            (1, "First"),
        ]

        # Prod has its own state, so the event that demo has seen is new there.
        event = signed("e1")
        visit = {"url": f"{shop.site_url}/fn/pay/hook", "content": event["body"], "headers": event["headers"]}
        assert (await shop.http.post(**visit)).status_code == 404
        await use("publishSite")
        assert (await shop.http.post(**visit)).json() == {"received": True}

    assert len(upstream.seen) == 3
    assert not re.search(f"{SIGNING}|{KEY}", json.dumps(results))
