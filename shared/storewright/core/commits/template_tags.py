"""The names that a template's tags quote, found without parsing it. Some of them are elements."""

import re

_TAG = re.compile(r"\{\{[^{}]*\}\}")
_QUOTED_NAME = re.compile(r"""["'](\w[\w.-]{0,127})["']""")


def tags_in(source: str) -> list[str]:
    return _TAG.findall(source)


def quoted_names(tag: str) -> list[str]:
    return _QUOTED_NAME.findall(tag)
