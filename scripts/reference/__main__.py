"""uv run python -m scripts.reference [--check]"""

import json
from collections.abc import Mapping
from pathlib import Path

import click

from scripts.reference import field_controls, route_table, tool_table

_ROOT = Path(__file__).parents[2]


@click.command()
@click.option("--check", is_flag=True, help="Change nothing, and fail if a file is stale.")
def main(check: bool) -> None:
    """Write the tables of routes, tools and the console's controls, and the references in docs/."""
    _refresh("shared/storewright/core/route_table.py", route_table.source(), check)
    _refresh("shared/storewright/ai/tools/tool_table.py", tool_table.source(), check)
    _refresh("shared/storewright/console/fields/kinds.ts", field_controls.source(), check)
    # These read the tables when they are imported, so they come after them.
    from scripts.reference import openapi, tools

    reference = tools.reference()
    _refresh("docs/tools.md", tools.markdown(reference), check)
    _refresh("docs/tools.json", _text(reference), check)
    _refresh("docs/openapi.json", _text(openapi.description()), check)


def _refresh(name: str, text: str, check: bool) -> None:
    file = _ROOT / name
    if file.exists() and file.read_text("utf-8") == text:
        return
    if check:
        raise click.ClickException(f"{name} is stale. Run: uv run python -m scripts.reference")
    file.write_text(text, "utf-8")


def _text(value: Mapping[str, object]) -> str:
    return json.dumps(value, ensure_ascii=False, indent=1) + "\n"


if __name__ == "__main__":
    main()
