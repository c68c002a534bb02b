"""What Terraform passes, what the code reads and what the manual lists are one set of settings."""

import json
import re

import pytest

from storewright.web import functions
from storewright.web.browser import app as browser
from tests.support.deployment import FUNCTIONS, READERS, only_for
from tests.support.install import SECRETS
from tests.support.processes import ROOT

NAME = re.compile(r"\b(?:STOREWRIGHT|ANTHROPIC|GEMINI|GOOGLE_GEMINI|OPENAI|OPENROUTER|OLLAMA)_[A-Z_]*[A-Z]\b")
NEVER_DEPLOYED = {f"STOREWRIGHT_{name}" for name in ("DATA", "URL", "TOKEN", "STORE")}
DEPLOYED = {
    "K_SERVICE": "a-function",
    "STOREWRIGHT_DATA": "a-folder-that-must-not-be-used",
    "STOREWRIGHT_FIRESTORE_PROJECT": "a-project",
    "STOREWRIGHT_BUCKET": "a-bucket",
    "STOREWRIGHT_SMTP_URL": "smtp://mail.example",
    "STOREWRIGHT_MAIL_FROM": "site@example.com",
    **{f"STOREWRIGHT_{name.upper()}_URL": f"https://{name}.example" for name in FUNCTIONS},
    **SECRETS,
}


class Recording(dict):
    def get(self, name, default=None):
        self.read.add(name)
        return super().get(name, default)


@pytest.fixture(autouse=True)
def _keep_the_log(monkeypatch):
    monkeypatch.setattr(functions, "log_to", lambda stream: None)


@pytest.mark.parametrize("function", FUNCTIONS)
def test_a_function_reads_at_start_up_exactly_what_it_is_passed(function):
    env = Recording(DEPLOYED)
    env.read = set()
    functions.function_app(function, env)
    assert env.read - {"K_SERVICE"} == set(only_for(function, READERS))


def test_the_browser_function_reads_only_its_own_settings_and_names_what_it_lacks(monkeypatch):
    monkeypatch.setattr(browser, "log_to", lambda stream: None)
    env = Recording(DEPLOYED)
    env.read = set()
    browser.browser_app(env)
    assert set(filter(NAME.fullmatch, env.read)) == set(only_for("browser", READERS))
    with pytest.raises(SystemExit, match=r"The browser function cannot start.*STOREWRIGHT_SITE_URL"):
        browser.browser_app({})


def test_no_other_setting_is_in_the_code_and_the_manual_has_them_all():
    code = "".join(file.read_text() for file in (ROOT / "shared").rglob("*.py"))
    assert set(NAME.findall(code)) == set(READERS) | NEVER_DEPLOYED
    assert set(NAME.findall((ROOT / "docs/settings.md").read_text())) == set(READERS) | NEVER_DEPLOYED


@pytest.mark.parametrize("function", FUNCTIONS)
def test_a_deployed_function_names_what_it_lacks_and_does_not_start(function):
    needed = {
        "FIRESTORE_PROJECT",
        "BUCKET",
        "SECRET_KEY",
        "OWNER_TOKEN",
        "SITE_URL",
        f"{function.upper()}_URL",
    }
    faults = {
        f"STOREWRIGHT_{name}": "" for name in needed - ({"AGENT_URL"} if function == "agent" else set())
    }
    faults |= {"STOREWRIGHT_PRICES": json.dumps([]), "STOREWRIGHT_MARGIN": "ten", "STOREWRIGHT_MAIL_FROM": ""}
    faults |= {"STOREWRIGHT_OIDC_ISSUER": "https://id.example"}
    if function == "site":
        del faults["STOREWRIGHT_MAIL_FROM"]
    for name, value in only_for(function, faults).items():
        with pytest.raises(SystemExit, match=f"The {function} function cannot start.*{name}"):
            functions.function_app(function, DEPLOYED | {name: value})
