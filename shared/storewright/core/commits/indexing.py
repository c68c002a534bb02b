"""A document's index fields."""

from itertools import islice

from storewright.content.commerce.products import with_derived
from storewright.content.fields.selection import sort_key
from storewright.jsontext import Json

_MAX_FIELDS = 200


def index_fields(record: Json, folder: str = "") -> dict[str, str]:
    """Every top-level scalar, declared or not, so that a change of schema never needs a re-index."""
    scalars = {"@updated": record.get("updated"), **with_derived(folder, record["values"])}
    keyed = ((name, sort_key(value)) for name, value in scalars.items())
    return dict(islice(((name, key) for name, key in keyed if key is not None), _MAX_FIELDS))
