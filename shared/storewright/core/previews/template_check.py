"""Tells an editor what a save of its template would be refused for."""

import asyncio
import re

from storewright.api.contracts import templates as routes
from storewright.api.contracts.templates import CheckedTemplate, CheckTemplateBody, TemplateProblem
from storewright.content.templates.check import template_problems
from storewright.content.templates.handlebars.compiler import compile_template
from storewright.core.calls import Call, implements

_PLACE = re.compile(r"(?:(html|css) )?(?:line (\d+): )?")


@implements(routes.CHECK_TEMPLATE)
async def check_template(call: Call, body: CheckTemplateBody) -> CheckedTemplate:
    return {"problems": [_located(problem) for problem in await asyncio.to_thread(_problems, body)]}


def _problems(body: CheckTemplateBody) -> list[str]:
    if body.kind == "mail":
        return [str(error) for error in compile_template(body.html).errors]
    return template_problems(body.html, body.css, layout=body.kind == "layout")


def _located(problem: str) -> TemplateProblem:
    place = _PLACE.match(problem)
    part, line = place.groups() if place else (None, None)
    return {
        "part": "css" if part == "css" else "html",
        "line": int(line) if line else None,
        "message": _PLACE.sub("", problem, count=1),
    }
