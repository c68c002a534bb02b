"""The console's copy of the kinds of field, each with the control that edits it."""

from storewright.content.fields.kinds import KINDS

_HEAD = """// The control for each kind of field. Made by `python -m scripts.reference`.

export const CONTROL_OF = {
"""


def source() -> str:
    rows = [f'  {name}: "{kind.control}",\n' for name, kind in KINDS.items()]
    return _HEAD + "".join(rows) + "} as const;\n"
