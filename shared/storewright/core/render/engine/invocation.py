"""What a helper is given."""

from typing import Any

from storewright.content.templates.handlebars.nodes import BlockTag, Output, excerpt
from storewright.core.render.engine.state import PageState
from storewright.frozen import frozen
from storewright.jsontext import Json


@frozen
class Invocation:
    page: PageState
    template_path: str
    tag: Output | BlockTag
    arguments: list[Any]
    options: Json

    def report(self, check: str, problem: str) -> None:
        self.page.findings.add(
            check, f"{excerpt(self.tag.source)} {problem}.", self.template_path, self.tag.line
        )
