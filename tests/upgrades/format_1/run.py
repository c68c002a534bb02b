"""python run.py SCRIPT STORAGE_ENV FOLDER

This folder's scripts run under the release that wrote format 1, with that release's own package and test
support. Each has `async def main(env, folder)`, and what that returns is left in FOLDER as `notes.json`.
"""

import asyncio
import json
import sys
from importlib import import_module
from pathlib import Path

import storewright

assert Path(storewright.__file__).is_relative_to(Path.cwd()), "This is not the release's package."
script, env, folder = sys.argv[1:]
notes = asyncio.run(import_module(script).main(json.loads(env), Path(folder)))
Path(folder, "notes.json").write_text(json.dumps(notes))
