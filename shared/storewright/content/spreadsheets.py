"""Text as a spreadsheet's cell."""


def as_text(cell: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, and strips a number's zeros."""
    is_at_risk = cell.lstrip().startswith(tuple("=+-@")) or cell.startswith(("\t", "\r")) or cell.isdigit()
    return f"'{cell}" if is_at_risk else cell
