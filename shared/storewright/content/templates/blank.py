from storewright.jsontext import Json


def unless_blank(template: Json | None) -> Json | None:
    """An entry's own template, if it has anything in it. An empty one would hide the entry's fields."""
    has_code = template and any(str(template.get(key) or "").strip() for key in ("html", "js"))
    return template if has_code else None
