"""Who may call a route or an operation: in words, and as the data of OpenAPI's `x-rights`."""

from collections.abc import Sequence
from dataclasses import fields

from pydantic.alias_generators import to_camel

from storewright.api.contracts.operation import Admission, AnyOperation
from storewright.api.contracts.route import AnyRoute, Route

# Every keyword of `Route` is about rights, but for these, which only word a refusal.
_WORDINGS = ("action", "live_change")
ROUTE_RIGHTS = [field.name for field in fields(Route) if field.kw_only and field.name not in _WORDINGS]
_ADMISSIONS: dict[Admission, str] = {
    "anyone": "Anyone may call it.",
    "token": "It needs a valid token.",
    "operator": "It needs the operator's token.",
    "scheduler": "It needs the operator's token, or a Google ID token of STOREWRIGHT_TICK_ACCOUNT.",
    "mcp": "It needs a valid token, or an OAuth access token for this server.",
    "signature": "It needs a signature that was made for it, and no member's token.",
    "client": "It needs a registered client's id, and its secret if it has one.",
    "visitor": "Anyone may call it on the live site. On demo, it needs the cookie that a preview link sets.",
}


def route_rights(route: AnyRoute) -> dict[str, object]:
    """The route's keywords, without those that ask for nothing."""
    rights: dict[str, object] = {"admits": "operator" if route.operator_only else "token"}
    for name in ROUTE_RIGHTS:
        if value := getattr(route, name):
            rights[to_camel(name)] = value
    return rights


def route_rights_in_words(route: AnyRoute) -> str:
    sentences = []
    if route.operator_only:
        sentences.append(_ADMISSIONS["operator"])
    if route.needs:
        sentences.append(f"It needs the right {_listed([route.needs, *route.or_needs], 'or')}.")
    if route.also_needs:
        sentences.append(f"It also needs {_listed(route.also_needs, 'and')}.")
    if not sentences:
        sentences.append(_ADMISSIONS["token"])
    if route.dry_run_needs:
        sentences.append(f"With `dryRun`, `{route.dry_run_needs}` is enough.")
    if route.changes_env:
        sentences.append("In `prod` it also needs `publish`.")
    if route.writes_documents:
        sentences.append("Each document that it changes needs the right to change that document.")
    if route.further_rights:
        sentences.append(route.further_rights)
    return " ".join(sentences)


def operation_rights(operation: AnyOperation) -> dict[str, object]:
    rights = {"admits": operation.admits, "needs": operation.needs, "furtherRights": operation.further_rights}
    return {key: value for key, value in rights.items() if value}


def operation_rights_in_words(operation: AnyOperation) -> str:
    first = f"It needs the right `{operation.needs}`." if operation.needs else _ADMISSIONS[operation.admits]
    return f"{first} {operation.further_rights}".strip()


def _listed(rights: Sequence[str], conjunction: str) -> str:
    *first, last = (f"`{right}`" for right in rights)
    return f"{', '.join(first)} {conjunction} {last}" if first else last
