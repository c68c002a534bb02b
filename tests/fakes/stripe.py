"""Stripe's API on loopback. It refuses what Stripe's SDK does not declare, and what its manual forbids."""

import copy
import json
import re
import sys
import threading
import time
from contextlib import contextmanager
from urllib.parse import parse_qsl, urlsplit

import stripe
from stripe.params import RefundCreateParams, RefundListParams
from stripe.params.checkout import SessionCreateParams, SessionListParams

from tests.fakes.loopback import serving

SECRET_KEY = "sk_test_" + "k" * 12
LIVE_KEY = "sk_live_" + "k" * 12
WEBHOOK_SECRET = "whsec_" + "w" * 12
_STEPS = {"isk": 100, "ugx": 100, "bhd": 10, "jod": 10, "kwd": 10, "omr": 10, "tnd": 10}
_SMALLEST = 50


class Refused(Exception):
    def __init__(self, message, code=None, status=400):
        self.answer = status, {"error": {"message": message, "code": code}}


def _nested(pairs):
    tree = {}
    for name, value in pairs:
        *path, last = re.findall(r"[^\[\]]+", name)
        node = tree
        for step in path:
            node = node.setdefault(step, {})
        node[last] = value
    return tree


def _check(given, shape):
    """Holds parameters to one of the SDK's TypedDicts, whose annotations name their parts as text."""
    for name in shape.__required_keys__ - given.keys():
        if "NotRequired" not in str(shape.__annotations__[name]):
            raise Refused(f"Missing required param: {name}.")
    for name, value in given.items():
        if name not in shape.__annotations__:
            raise Refused(f"Received unknown parameter: {name}")
        declared = str(shape.__annotations__[name])
        module = vars(sys.modules[shape.__module__])
        parts = [module[word] for word in re.findall(r"\w+Params\w+", declared) if word in module]
        if isinstance(value, dict) and parts:
            for each in value.values() if "List[" in declared else [value]:
                _check(each, parts[0])
        elif isinstance(value, dict):
            if "Dict[" not in declared or not all(0 < len(each) <= 500 for each in value.values()):
                raise Refused(f"Invalid {name}.")
        elif value == "":
            raise Refused(f"You passed an empty string for {name}.")
        elif "Literal" in declared and f"'{value}'" not in declared.replace("\\", ""):
            raise Refused(f"Invalid {name}: {value}")
        elif re.search(r"\bint\b", declared) and not value.isdecimal():
            raise Refused(f"Invalid integer: {value}")


class FakeStripe:
    def __init__(self):
        self.sessions = {}
        self.intents = {}
        self.refunds = []
        # The messages of requests that were malformed, which no test should cause.
        self.malformed = []
        # What happens to the next POSTs: a status to answer with, or "lost" for an answer that never arrives.
        self.faults = []
        self.refund_status = "succeeded"
        self._answers = {}
        self._lock = threading.Lock()

    def answer(self, handler):
        body = handler.body().decode()
        with self._lock:
            fault = self.faults.pop(0) if self.faults and handler.command == "POST" else None
            try:
                if isinstance(fault, int):
                    raise Refused("Something went wrong.", status=fault)
                status, answer = self._once(handler, body)
            except Refused as refusal:
                status, answer = refusal.answer
                if status == 400 and not answer["error"]["code"]:
                    self.malformed.append(answer["error"]["message"])
            text = json.dumps(answer).encode()
        if fault == "lost":
            handler.close_connection = True
            return
        handler.reply(status, text, {"Content-Type": "application/json"})

    def _once(self, handler, body):
        headers = handler.headers
        secret = headers.get("Authorization", "").removeprefix("Bearer ")
        if secret not in (SECRET_KEY, LIVE_KEY):
            raise Refused(f"Invalid API Key provided: {secret}", status=401)
        if headers.get("Stripe-Version") != stripe.api_version:
            raise Refused("The version is not the SDK's.")
        address = urlsplit(handler.path)
        if handler.command == "GET":
            return 200, self._get(address.path, _nested(parse_qsl(address.query, True)))
        if headers.get("Content-Type") != "application/x-www-form-urlencoded":
            raise Refused("The body must be form-encoded.")
        key = headers.get("Idempotency-Key", "")
        if not 0 < len(key) <= 255:
            raise Refused("An idempotency key has up to 255 characters.")
        if key not in self._answers:
            made = self._post(address.path, _nested(parse_qsl(body, True)), secret == LIVE_KEY)
            self._answers[key] = (address.path, body), copy.deepcopy(made)
        asked, made = self._answers[key]
        if asked != (address.path, body):
            raise Refused("Keys for idempotent requests can only be used with the same parameters.")
        return 200, made

    def _found(self, among, name):
        if name not in among:
            raise Refused(f"No such object: {name}", "resource_missing", 404)
        return among[name]

    def _get(self, path, query):
        folder, _, name = path.rpartition("/")
        if path == "/v1/checkout/sessions":
            _check(query, SessionListParams)
            return {"data": list(self.sessions.values())[-1:], "has_more": False}
        if path == "/v1/refunds":
            _check(query, RefundListParams)
            own = [each for each in self.refunds[::-1] if each["payment_intent"] == query["payment_intent"]]
            return {"data": own, "has_more": False}
        return self._found(
            {"/v1/checkout/sessions": self.sessions, "/v1/payment_intents": self.intents}[folder], name
        )

    def _post(self, path, given, is_live):
        if path == "/v1/checkout/sessions":
            return self._create_session(given, is_live)
        if path == "/v1/refunds":
            _check(given, RefundCreateParams)
            return self.refund(given["payment_intent"], int(given["amount"]), given.get("metadata"))
        session = self._found(self.sessions, re.fullmatch(r"/v1/checkout/sessions/(\w+)/expire", path)[1])
        if session["status"] != "open":
            raise Refused("Only open sessions can be expired.", "not_open")
        return self.expire(session)

    def _create_session(self, given, is_live):
        _check(given, SessionCreateParams)
        if not 1800 <= int(given["expires_at"]) - time.time() <= 86_400:
            raise Refused("expires_at must be from 30 minutes to 24 hours away.")
        if not all(given[name].startswith("http") for name in ("success_url", "cancel_url")):
            raise Refused("Not a valid URL")
        lines = given["line_items"].values()
        (currency,) = {line["price_data"]["currency"] for line in lines}
        total = sum(int(line["quantity"]) * int(line["price_data"]["unit_amount"]) for line in lines)
        if currency != currency.lower() or total % _STEPS.get(currency, 1):
            raise Refused(f"Invalid amount: {total} {currency}")
        if total < _SMALLEST:
            raise Refused("The total is too small.", "amount_too_small")
        name = f"cs_{len(self.sessions) + 1}"
        self.sessions[name] = {
            "id": name,
            "url": f"{self.url}/pay/{name}",
            "status": "open",
            "payment_status": "unpaid",
            "payment_intent": None,
            "amount_total": total,
            "currency": currency,
            "expires_at": int(given["expires_at"]),
            "livemode": is_live,
            "metadata": given.get("metadata", {}),
            "given": given,
        }
        return self.sessions[name]

    @property
    def session(self):
        return list(self.sessions.values())[-1]

    def pay(self, session=None, *, is_delayed=False):
        """What a buyer does. Gives the session as it is then."""
        session = session or self.session
        intent = session["id"].replace("cs_", "pi_")
        self.intents[intent] = {
            "id": intent,
            "status": "processing" if is_delayed else "succeeded",
            "amount_received": 0 if is_delayed else session["amount_total"],
            "currency": session["currency"],
            "metadata": session["given"]["payment_intent_data"]["metadata"],
        }
        state = "unpaid" if is_delayed else "paid"
        session.update(status="complete", payment_status=state, payment_intent=intent, url=None)
        return dict(session)

    def expire(self, session=None):
        session = session or self.session
        session.update(status="expired", url=None)
        return dict(session)

    def refund(self, intent_id, amount, metadata=None):
        intent = self._found(self.intents, intent_id)
        earlier = [each for each in self.refunds if each["payment_intent"] == intent_id]
        left = intent["amount_received"] - sum(
            each["amount"] for each in earlier if each["status"] != "failed"
        )
        if amount % _STEPS.get(intent["currency"], 1):
            raise Refused(f"Invalid amount: {amount}")
        if not 0 < amount <= left:
            raise Refused("The amount is more than is left to refund.", "amount_too_large")
        refund = {
            "id": f"re_{len(self.refunds) + 1}",
            "payment_intent": intent_id,
            "amount": amount,
            "currency": intent["currency"],
            "status": self.refund_status,
            "created": int(time.time()),
            "metadata": metadata or {},
        }
        self.refunds.append(refund)
        return refund


def signed_event(kind, subject, *, secret=WEBHOOK_SECRET, age=0, livemode=False):
    """The body and the headers of a webhook, signed by Stripe's SDK."""
    body = json.dumps({"id": "evt_1", "type": kind, "livemode": livemode, "data": {"object": subject}})
    header = stripe.WebhookSignature.generate_signature_header(body, secret, int(time.time() - age))
    return {"content": body, "headers": {"Stripe-Signature": header, "Content-Type": "application/json"}}


@contextmanager
def running_stripe():
    fake = FakeStripe()

    def answer(handler):
        if not handler.path.startswith("/pay/"):
            return fake.answer(handler)
        # The payment page, for a browser.
        session = fake.sessions[handler.path.removeprefix("/pay/")]
        if handler.command == "GET":
            page = b'<!doctype html><form method="post"><button>Pay</button></form>'
            return handler.reply(200, page, {"Content-Type": "text/html"})
        fake.pay(session)
        return handler.reply(303, headers={"Location": session["given"]["success_url"]})

    def routed(handler):
        return handler.reply(404) if handler.path == "/favicon.ico" else answer(handler)

    with serving(routed) as address:
        fake.address = address
        fake.url = f"http://{address}"
        yield fake
