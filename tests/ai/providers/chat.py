"""Short ways to write a history and to run a step."""

from storewright.ai.providers.types import Declaration, ModelRequest

READ = Declaration("read", "Reads a page.", {"type": "object", "properties": {"path": {"type": "string"}}})


def _parts(items):
    return [{"text": item} if isinstance(item, str) else item for item in items]


def user(*items):
    return {"role": "user", "parts": _parts(items)}


def model(*items):
    return {"role": "model", "parts": _parts(items)}


def call(name="read", id=None, **part):
    return {"functionCall": {"name": name, "args": {}} | ({"id": id} if id else {}), **part}


def answers(content, response=None):
    """The user content with which the loop answers a model content's calls."""
    result = {"response": response or {"ok": True}}
    echoes = [{key: value for key, value in c.items() if key != "args"} for c in calls_in(content["parts"])]
    return user(*({"functionResponse": echo | result} for echo in echoes))


def calls_in(parts):
    return [part["functionCall"] for part in parts if "functionCall" in part]


def text_of(parts, thought=False):
    return "".join(part.get("text", "") for part in parts if part.get("thought", False) == thought)


class Screen(list):
    """An `on_delta` that keeps every delta."""

    def __call__(self, kind, text):
        self.append((kind, text))

    def shown(self, kind="text"):
        """What a client would be showing now."""
        start = max((at for at, (sent, _) in enumerate(self) if sent == "reset"), default=0)
        return "".join(text for sent, text in self[start:] if sent == kind)

    @property
    def resets(self):
        return self.count(("reset", ""))


async def run(driver, contents=None, screen=None, **options):
    request = ModelRequest(options.pop("system", "You run a shop."), contents or [user("Hello")], **options)
    return await driver.step(request, Screen() if screen is None else screen)
