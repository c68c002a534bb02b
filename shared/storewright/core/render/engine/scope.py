"""What names mean at one point of a template."""

from typing import Any

from storewright.content.templates.handlebars.nodes import Path
from storewright.core.render.values import member
from storewright.frozen import frozen
from storewright.jsontext import Json


@frozen
class Scope:
    """Contexts and frames of `@` variables, innermost first, and the block parameters in force."""

    contexts: tuple[Any, ...]
    frames: tuple[Json, ...]
    parameters: Json

    @classmethod
    def root(cls, context: Any, variables: Json) -> "Scope":
        return cls((context,), ({**variables, "root": context},), {})

    def enter(self, context: Any, variables: Json | None, parameters: Json) -> "Scope":
        # As in handlebars.js, `../` skips a block that kept the context.
        current = self.contexts[0]
        kept = context is current or (isinstance(context, str | int | float) and context == current)
        outer = self.contexts[1:] if kept else self.contexts
        return Scope(
            (context, *outer),
            self.frames if variables is None else ({**self.frames[0], **variables}, *self.frames),
            {**self.parameters, **parameters} if parameters else self.parameters,
        )

    def look_up(self, path: Path) -> Any:
        value: Any
        if not path.data and not path.explicit and path.segments[0] in self.parameters:
            value = self.parameters
        else:
            chain = self.frames if path.data else self.contexts
            value = chain[path.up] if path.up < len(chain) else None
        for segment in path.segments:
            value = member(value, segment)
        return value
