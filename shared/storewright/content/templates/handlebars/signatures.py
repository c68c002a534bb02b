"""The helpers that exist and what each takes, so that a wrong call is refused before it is stored."""

from collections.abc import Iterator, Sequence

from storewright.content.templates.handlebars.nodes import (
    BlockTag,
    HelperCall,
    Node,
    TemplateError,
    excerpt,
    tags_in,
)
from storewright.frozen import frozen


@frozen
class Signature:
    """What a helper takes. `most` is None for any number of arguments, `options` for any options."""

    usage: str
    least: int
    most: int | None
    options: tuple[str, ...] | None = ()


BLOCKS = {
    "if": Signature("{{#if value}}, or {{#if (eq a b)}} to compare", 1, 1, ("includeZero",)),
    "unless": Signature("{{#unless value}}", 1, 1, ("includeZero",)),
    "each": Signature("{{#each items}}", 1, 1),
    "with": Signature("{{#with value}}", 1, 1),
    "list": Signature(
        '{{#list "collection" (where "key" value) order="date desc" limit=3 except=@id}}',
        1,
        None,
        ("order", "limit", "except", "category", "paged", "search", "browse", "related"),
    ),
    "entry": Signature('{{#entry "collection" id}}', 2, 2),
}
HELPERS = {
    "link": Signature('{{link "collection" "id"}} or {{link "/address"}}', 1, 2),
    "image": Signature(
        '{{image photo alt=title class="…" loading="eager" sizes="…"}}',
        1,
        1,
        ("alt", "class", "loading", "sizes"),
    ),
    "element": Signature('{{element placement}} or {{element "id" field=value}}', 1, 1, None),
    "embed": Signature("{{embed video title=title poster=photo}}", 1, 1, ("title", "poster")),
    "form": Signature("{{form contact}}", 1, 1),
    "search": Signature('{{search "box"}} or {{search "results"}}', 1, 1),
    "tagLinks": Signature('{{#each (tagLinks "collection" tags)}}', 1, 2),
    "buy": Signature("{{buy @id}}", 1, 1),
    "photos": Signature("{{photos @id}}", 1, 1),
    "variants": Signature("{{#each (variants @id)}}", 1, 1),
    "categories": Signature('{{#each (categories "collection")}}', 1, 1),
    "t": Signature('{{t "key" name=value}}', 1, None, None),
    "money": Signature('{{money price currency="EUR"}}', 1, 1, ("currency",)),
    "number": Signature("{{number value}}", 1, 1),
    "date": Signature('{{date value format="long"}}', 1, 1, ("format",)),
    "join": Signature('{{join items ", "}}', 1, 2),
    "lookup": Signature("{{lookup map key}}", 2, 2),
    "where": Signature('(where "key" value), (where "key" "<" value) or (where "key" "in" a b …)', 2, None),
    **{name: Signature(f"({name} (where …) (where …) …)", 1, None) for name in ("any", "all")},
    "count": Signature('{{count "collection" (where "key" value)}}', 1, None, ("category", "search")),
    "facets": Signature(
        '{{#each (facets "collection" "key" (where "key" value))}}', 2, None, ("category", "search")
    ),
    **{name: Signature(f"({name} a b)", 2, 2) for name in ("eq", "ne", "lt", "lte", "gt", "gte")},
    **{name: Signature(f"({name} a b …)", 2, None) for name in ("and", "or")},
    "not": Signature("(not a)", 1, 1),
}


def call_errors(nodes: Sequence[Node]) -> Iterator[TemplateError]:
    for tag in tags_in(nodes):
        call = tag.call if isinstance(tag, BlockTag) else tag.expression
        if isinstance(call, HelperCall):
            for problem in _problems(call, block=isinstance(tag, BlockTag)):
                yield TemplateError(f"{excerpt(tag.source)}: {problem}", tag.line)


def _problems(call: HelperCall, *, block: bool) -> Iterator[str]:
    known = BLOCKS if block else HELPERS
    if signature := known.get(call.name):
        count = len(call.arguments)
        if count < signature.least or (signature.most is not None and count > signature.most):
            yield f'wrong number of arguments for "{call.name}". Write {signature.usage}.'
        for key, _ in call.options:
            if signature.options is not None and key not in signature.options:
                yield f'"{call.name}" has no option "{key}". Write {signature.usage}.'
    elif call.name in BLOCKS:
        yield f'"{call.name}" is a block. Write {BLOCKS[call.name].usage}.'
    elif call.name in HELPERS:
        yield f'"{call.name}" is not a block. Write {HELPERS[call.name].usage}; test it with #if.'
    else:
        kind = "block helper" if block else "helper"
        yield f'unknown {kind} "{excerpt(call.name)}". The {kind}s are {", ".join(known)}.'
    for inner in (*call.arguments, *(value for _, value in call.options)):
        if isinstance(inner, HelperCall):
            yield from _problems(inner, block=False)
