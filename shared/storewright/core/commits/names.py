"""Names a store's documents, and the things that they use, as an owner knows them."""

from storewright.content.comparison.names import document_name
from storewright.content.comparison.vocabulary import Vocabulary, in_words, language
from storewright.content.documents.paths import REGISTRY, DocPath
from storewright.content.guards.uses import Thing, document_of
from storewright.core.space import View


async def _words(view: View) -> Vocabulary:
    return Vocabulary(await view.locales(), await view.stored(REGISTRY))


async def name_in(view: View, path: DocPath) -> str:
    """By the title that it has before the view's unsaved writes, if it has one."""
    return document_name(path, await view.stored(path) or await view.values(path), await _words(view))


async def thing_name(view: View, thing: Thing) -> str:
    if entry := thing.entry:
        collection, entry_id = entry
        return await name_in(view, DocPath(f"{await view.default_locale()}/{collection}", entry_id))
    if path := document_of(thing):
        return await name_in(view, path)
    words = await _words(view)
    match thing.kind:
        case "locale":
            return f"the language {language(thing.name)}"
        case "collection":
            return f"the collection “{words.collection(thing.name)}”"
        case "category":
            collection, _, key = thing.name.partition("/")
            return f"the category “{in_words(key)}” of {words.collection(collection)}"
    return str(thing)
