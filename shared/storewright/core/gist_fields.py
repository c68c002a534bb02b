"""How a record that carries a gist (`content.comparison.gists`) is indexed."""

GIST = "gist"
# Gists sort by their least move of a price. This field finds a group's greatest.
GREATEST = "gistHigh"
# In place of a gist, on a revision for which an earlier one speaks. It sorts after every gist.
SPOKEN_FOR = "~"


def gist_fields(text: str, prefix: str = "") -> dict[str, str]:
    fields = {GIST: prefix + text}
    group, _, moves = text.partition("\t")
    low, _, high = moves.partition("\t")
    if low != high:
        fields[GREATEST] = f"{prefix}{group}\t{high}\t{high}"
    return fields
