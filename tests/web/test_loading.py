"""A function starts without loading what its first request may not need."""

import subprocess
import sys

import pytest

from tests.support.install import SECRETS

STARTING = """
import sys
from storewright.web.functions import function_app
function_app(sys.argv[1])
print(*sys.modules)
"""


@pytest.mark.parametrize(
    ("function", "later"),
    [
        (
            "agent",
            ("anthropic", "google.genai", "storewright.core.render", "storewright.ai.tools.scopes.nodes"),
        ),
        (
            "uploads",
            ("storewright.core.render", "storewright.ai.tools", "storewright.core.commits.commit", "PIL"),
        ),
        ("site", ("storewright.ai.tools", "storewright.ai.providers", "babel", "pydantic")),
    ],
)
def test_a_function_leaves_these_for_later(function, later, tmp_path):
    env = SECRETS | {"STOREWRIGHT_DATA": str(tmp_path)}
    loaded = subprocess.check_output([sys.executable, "-c", STARTING, function], env=env, text=True).split()
    assert f"storewright.web.{function}.app" in loaded
    assert [name for name in loaded if name.startswith(later)] == []


def test_loading_every_tool_leaves_the_routes_that_they_call_for_later():
    code = "import sys; from storewright.ai.tools.registry import all_tools; all_tools(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    contracts = {name.rpartition(".")[2] for name in loaded if name.startswith("storewright.api.contracts.")}
    assert contracts <= {
        "route",
        "documents",
        "stores",
        "events",
        "look_shapes",
        "routing_shapes",
        "service_shapes",
    }
