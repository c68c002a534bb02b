"""A gist, by the schemas and locales of a view."""

from storewright.content.comparison.gists import Gist, gist_of
from storewright.content.documents.paths import DocPath
from storewright.core.space import View
from storewright.jsontext import Json


async def gist_in(view: View, path: DocPath, before: Json | None, after: Json | None) -> Gist:
    if not path.is_content:
        return gist_of(path, before, after, [], "")
    fields = await view.fields(path) if before is not None and after is not None else None
    return gist_of(path, before, after, fields or [], await view.default_locale())
