"""Finds the files that ship beside the code: `rules/`, `docs/AGENTS.md` and the built console."""

from functools import cache
from pathlib import Path

from storewright.ids import digest

_PACKAGE = Path(__file__).resolve().parent
# A wheel and a vendored copy carry them inside the package; a checkout keeps them at its root.
_ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent.parent

RULES_FOLDER = _ROOT / "rules"
CONSOLE_FOLDER = _PACKAGE / "console" / "built"
AGENT_GUIDE = _ROOT / "docs" / "AGENTS.md"


@cache
def rules_digest() -> str:
    """Tells one deployment's rules and guide from another's."""
    return digest(
        {file.name: file.read_text("utf-8") for file in (*sorted(RULES_FOLDER.glob("*.md")), AGENT_GUIDE)}
    )[:16]
