"""What the audit reports besides its findings."""

from typing import TypedDict


class ElementUses(TypedDict):
    """How many documents and templates place one element."""

    documents: int
    templates: int


class DesignFacts(TypedDict):
    scheme: str
    ownTokens: int
    sharedRules: int


class AuditFacts(TypedDict):
    """`translations` counts the templates that use each group of texts, and `groups` their collections."""

    elements: dict[str, ElementUses]
    translations: dict[str, int]
    groups: dict[str, int]
    lockedSchemas: list[str]
    design: DesignFacts
