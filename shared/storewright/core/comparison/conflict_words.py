"""Says the conflicts of a publish or an undo by titles and labels."""

from collections.abc import Sequence

from storewright.api.contracts.history import Conflict, ConflictInWords
from storewright.content.comparison.headlines import Versions
from storewright.content.comparison.names import document_name, key_name
from storewright.content.comparison.vocabulary import listed
from storewright.content.documents.paths import DocPath
from storewright.core.calls import Call
from storewright.core.comparison.unpublished import Unpublished
from storewright.core.comparison.wording import vocabulary_for
from storewright.core.space import View

_KEYS_NAMED = 5


async def conflicts_in_words(
    call: Call, view: View, conflicts: Sequence[Conflict], cause: str
) -> list[ConflictInWords]:
    """`cause` starts the sentence of one that has no message of its own."""
    paths = [DocPath.stored(conflict["path"]) for conflict in conflicts]
    await view.fetch(map(view.space.document, paths))
    documents = [Versions(path, None, await view.stored(path)) for path in paths]
    words = await vocabulary_for(Unpublished(call, view, ("conflicts",), len(paths), None), documents)
    said = []
    for conflict, (path, _, values) in zip(conflicts, documents, strict=True):
        keys = conflict["keys"]
        labels = list(dict.fromkeys(key_name(path, key, values, words) for key in keys[:_KEYS_NAMED]))
        if keys[_KEYS_NAMED:]:
            labels.append("more")
        why = conflict.get("message") or (f"{cause}: {listed(labels)}." if labels else f"{cause}.")
        name = document_name(path, values, words)
        said.append(ConflictInWords(title=name[0].upper() + name[1:], why=why))
    return said
