"""uv run python -m scripts.console [--lock]"""

import click

from scripts.console.building import build_console, deno


@click.command()
@click.option("--lock", is_flag=True, help="First bring shared/deno.lock up to shared/package.json.")
def main(lock: bool) -> None:
    """Build the console."""
    if lock:
        deno("install")
    build_console()


if __name__ == "__main__":
    main()
