"""Source to a tree that is ready to run."""

from storewright.content.templates.handlebars.nodes import TemplateError
from storewright.content.templates.handlebars.parser import parse
from storewright.content.templates.handlebars.places import Placed, place_bindings
from storewright.content.templates.handlebars.signatures import call_errors


def compile_template(source: str) -> Placed:
    """The tree, which must not run if it comes with errors. They are in line order."""
    try:
        nodes = parse(source)
    except TemplateError as error:
        return Placed(errors=[error.with_traceback(None)])
    placed = place_bindings(nodes, source.rstrip().count("\n") + 1)
    placed.errors = sorted([*call_errors(nodes), *placed.errors], key=lambda error: error.line or 0)
    return placed
