"""The Terraform module, the workflow and the script that joins them. None of it reaches Google Cloud."""

import asyncio
import os
import shutil
import subprocess

import pytest

from storewright.storage.records import Put, Query, Shelf
from tests.support.indexes import undeclared_uses
from tests.support.processes import ROOT

# A folder of providers. Given one, Terraform asks no registry.
PLUGINS = os.environ.get("TERRAFORM_PLUGINS")


def succeed(*words, folder):
    if not shutil.which(words[0]):
        pytest.skip(f"needs {words[0]}")
    offline = os.environ | {"CHECKPOINT_DISABLE": "1"}
    done = subprocess.run(words, cwd=folder, env=offline, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.skipif(not PLUGINS, reason="needs Terraform's providers; see .ci/run")
def test_the_module_and_its_example_are_valid_and_pass_their_tests(checkout):
    infra = checkout[0] / "infra"
    succeed("terraform", "fmt", "-check", "-recursive", folder=infra)
    for folder in (infra, infra / "example"):
        succeed(
            "terraform", "init", "-backend=false", "-input=false", f"-plugin-dir={PLUGINS}", folder=folder
        )
        succeed("terraform", "validate", folder=folder)
    succeed("terraform", "test", "-no-color", folder=infra)


def test_the_workflow_and_the_scripts_pass_their_linters():
    succeed("actionlint", ".github/workflows/deploy.yml", folder=ROOT)
    succeed("shellcheck", "vendor.sh", "deploy.sh", ".ci/run", "scripts/pin", folder=ROOT)


async def test_the_script_vendors_applies_and_compares_the_live_rules(checkout, store, tmp_path):
    root, run = checkout
    for program in ("gcloud", "terraform"):
        answers = f'case "$*" in *describe*) exit 1;; *output*) printf {store.url};; esac'
        (tmp_path / program).write_text(f'#!/bin/sh\necho "{program} $*" >>{tmp_path}/calls\n{answers}\n')
        (tmp_path / program).chmod(0o755)
    env = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "PYTHONPATH": str(root / "shared")}
    status, said = await asyncio.to_thread(run, "deploy.sh", "my-shop", "-auto-approve", **env)
    assert (status, "Live:" in said, (root / "functions/mcp/requirements.txt").exists()) == (0, True, True)
    calls = (tmp_path / "calls").read_text()
    assert "buckets create gs://my-shop-storewright-state" in calls
    assert "apply -var project=my-shop -auto-approve" in calls

    with (root / "docs/AGENTS.md").open("a") as guide:
        guide.write("More.\n")
    status, said = await asyncio.to_thread(run, "deploy.sh", "my-shop", **env)
    assert (status, "but what is live" in said) == (1, True)


async def test_the_watch_on_every_test_notices_an_undeclared_index(store, index_faults, monkeypatch):
    found, documents = undeclared_uses(monkeypatch), store.backend.documents
    await documents.query(Query(Shelf("wallets"), "balance"))
    await documents.commit([Put(Shelf("stores").key("a"), {}, expires=1), Put(Shelf("new").key("a"), {})])
    assert found == index_faults == {("wallets", "ix"), ("stores", "expires"), ("new", None)}
    index_faults.clear()
