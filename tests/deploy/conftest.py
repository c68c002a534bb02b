import os
import shutil
import subprocess
import sys

import pytest

from tests.support.processes import ROOT

_LEFT_OUT = shutil.ignore_patterns("__pycache__", ".terraform*")
_AS_INSTALLED = {"UV_NO_SYNC": "1", "UV_PYTHON_DOWNLOADS": "never"}


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """A copy of what is deployed from, and `run`, which runs one of its scripts."""
    if not shutil.which("uv"):
        pytest.skip("needs uv")
    root = tmp_path_factory.mktemp("checkout")
    for name in ("shared", "scripts", "rules", "docs", "functions", "infra"):
        shutil.copytree(ROOT / name, root / name, symlinks=True, ignore=_LEFT_OUT)
    for name in ("vendor.sh", "deploy.sh", "constraints.txt", "pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, root)

    def run(script, *words, **more):
        env = os.environ | {"UV_PROJECT_ENVIRONMENT": sys.prefix} | _AS_INSTALLED | more
        done = subprocess.run([root / script, *words], env=env, capture_output=True, text=True)
        return done.returncode, done.stdout + done.stderr

    return root, run
