"""Adds an old site's menu to the store's."""

from collections.abc import Sequence

from storewright.api.contracts.importing import ImportedLink
from storewright.content.documents.paths import WEB_SETTINGS
from storewright.core.commits.draft import Draft
from storewright.core.documents.staging import stage_edit

_KEY_PREFIX = "imported"
# Between the link to an imported collection and a starter's "About" and "Contact".
_FIRST_ORDER = 51


async def stage_menu(draft: Draft, links: Sequence[ImportedLink]) -> None:
    """Keeps the store's own links. A menu is imported once, so that what a person then does to it stays."""
    nav = (await draft.values(WEB_SETTINGS) or {}).get("nav") or {}
    if not isinstance(nav, dict) or any(key.startswith(f"{_KEY_PREFIX}-") for key in nav):
        return
    rows = [row for row in nav.values() if isinstance(row, dict)]
    linked = {str(row.get("href") or f"/{row.get('page')}") for row in rows}
    added = {
        f"{_KEY_PREFIX}-{at + 1}": {"href": link.href, "label": link.label, "order": _FIRST_ORDER + at}
        for at, link in enumerate(links)
        if link.href not in linked
    }
    if added:
        await stage_edit(draft, WEB_SETTINGS, lambda path, start, warnings: start | {"nav": nav | added}, [])
