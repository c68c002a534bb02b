"""The `storewright` command, run as a person runs it."""

import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

_PROGRAM = Path(sys.executable).with_name("storewright")


@dataclass
class Command:
    folder: Path
    env: dict = field(default_factory=dict)
    program: Path = _PROGRAM

    def start(self, *words, **streams):
        inherited = {name: value for name, value in os.environ.items() if name != "UV"}
        options = {"cwd": self.folder, "env": inherited | self.env, "encoding": "utf-8"}
        streams = {
            "stdin": subprocess.DEVNULL,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.STDOUT,
        } | streams
        return subprocess.Popen([self.program, *words], **options, **streams)

    def __call__(self, *words, status=0, typed=""):
        """All that it printed."""
        with self.start(*words, stdin=subprocess.PIPE) as process:
            printed = process.communicate(typed, timeout=120)[0]
        assert process.returncode == status, printed
        return printed

    def json(self, *words, **options):
        return json.loads(self(*words, **options))

    @contextmanager
    def dev(self):
        """Yields the addresses of the API and of the site."""
        with self.start("dev", "--port", "0", "--site-port", "0") as process:
            try:
                welcome = ""
                while "storewright chat" not in welcome:
                    line = process.stdout.readline()
                    assert line, welcome
                    welcome += line
                yield tuple(
                    re.search(rf"{name} +(http://localhost:\d+)", welcome)[1] for name in ("API", "Site")
                )
            finally:
                process.terminate()
            assert (process.communicate(timeout=60)[0], process.returncode) == ("", 0)
