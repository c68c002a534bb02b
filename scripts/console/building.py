"""Builds the console with Deno, which comes from PyPI, so that nobody needs Node.js."""

import os
import shutil
import subprocess
from pathlib import Path

from deno import find_deno_bin

_SHARED = Path(__file__).resolve().parents[2] / "shared"
_SOURCES = _SHARED / "storewright/console"
_BUILT = _SOURCES / "built"


def build_console() -> None:
    fresh = _SOURCES / "built.new"
    shutil.rmtree(fresh, ignore_errors=True)
    deno("install", "--frozen")
    deno("run", "--allow-all", "bundle.ts")
    # Every page shares one style sheet for each entry, so those of the chunks are never asked for.
    for sheet in fresh.glob("chunks/*.css"):
        sheet.unlink()
    shutil.rmtree(_BUILT, ignore_errors=True)
    fresh.rename(_BUILT)


def is_stale() -> bool:
    if not _BUILT.is_dir():
        return True
    sources = [each for each in _SOURCES.rglob("*") if each.is_file() and _BUILT not in each.parents]
    sources += [
        _SHARED / "deno.lock",
        _SHARED / "bundle.ts",
        *_SHARED.glob("storewright/web/browser/in_page/*"),
    ]
    return max(each.stat().st_mtime for each in sources) > _BUILT.stat().st_mtime


def deno(command: str, *words: str) -> None:
    # The system's certificates too, for a registry that is reached through a company's proxy.
    env = {"DENO_TLS_CA_STORE": "system,mozilla", **os.environ, "DENO_NO_UPDATE_CHECK": "1"}
    subprocess.run([find_deno_bin(), command, "--quiet", *words], cwd=_SHARED, env=env, check=True)
