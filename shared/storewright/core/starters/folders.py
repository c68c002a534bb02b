"""Reads documents that ship as files."""

import json
from pathlib import Path

from storewright.jsontext import Json


def documents_in(root: Path) -> dict[str, Json]:
    """Values by path. The files that share a name make up the document at that path."""
    documents: dict[str, Json] = {}
    for file in sorted(root.rglob("[!.]*.*")):
        path = file.relative_to(root).with_suffix("").as_posix()
        kind = file.suffix.removeprefix(".")
        text = file.read_text(encoding="utf-8")
        key = "data" if path.startswith("templates/store/") else kind
        documents.setdefault(path, {}).update(json.loads(text) if kind == "json" else {key: text})
    return documents
