"""Has the console built whenever the package is."""

import runpy
from pathlib import Path
from typing import Any

from hatchling.builders.config import BuilderConfig
from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class ConsoleHook(BuildHookInterface[BuilderConfig]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # The checkout is not on the path of an isolated build.
        runpy.run_path(str(Path(self.root, "scripts/console/building.py")))["build_console"]()
