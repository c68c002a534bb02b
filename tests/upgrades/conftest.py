"""Old data is made by the released commit itself, which is taken from the repository's history."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.processes import ROOT

RELEASE = "c5e0974"
RUNNER = Path(__file__).parent / "format_1" / "run.py"


@pytest.fixture(scope="session")
def release(tmp_path_factory):
    """A folder with the release's files."""
    folder = tmp_path_factory.mktemp("release")
    try:
        archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, capture_output=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        pytest.skip(f"needs git and the commit {RELEASE}")
    subprocess.run(["tar", "-x"], input=archive.stdout, cwd=folder, check=True)
    return folder


@pytest.fixture
def run_under_release(release, storage_env, tmp_path):
    """A function that lets a script of `format_1/` fill the test's storage, and gives what it noted."""

    def run(script):
        env = os.environ | {"PYTHONPATH": os.pathsep.join([str(release / "shared"), str(release)])}
        command = [sys.executable, RUNNER, script, json.dumps(storage_env), tmp_path]
        subprocess.run(command, cwd=release, env=env, check=True)
        return json.loads((tmp_path / "notes.json").read_text())

    return run
