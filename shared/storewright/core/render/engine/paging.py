"""The one listing of a page that is split over `?page=2` and so on."""

import math
import re
from dataclasses import dataclass, field

from storewright.core.render.items import PagingLinks

ITEMS_ATTRIBUTE = "data-sw-items"
MORE_ATTRIBUTE = "data-sw-more"
MORE_EVENT = "sw:more"

# The link works without it. With it, the next page's items, styles and scripts join this page.
# The entry in the browser's history notes how many have, so that Back finds the page as it was left.
SCRIPT = f"""const items = (page) => page.querySelector("[{ITEMS_ATTRIBUTE}]");
const note = (facts) => history.replaceState({{...history.state, ...facts}}, "");
let loaded = 0;
async function load(link) {{
  link.ariaBusy = "true";
  try {{
    const response = await fetch(link.href);
    if (!response.ok) throw new Error(response.status);
    const next = new DOMParser().parseFromString(await response.text(), "text/html");
    const added = [...items(next).children];
    items(document).append(...added);
    const known = [...document.head.children].map((node) => node.textContent);
    for (const node of next.head.querySelectorAll("style, script[type=module]:not([src])")) {{
      if (known.includes(node.textContent)) continue;
      const copy = Object.assign(document.createElement(node.localName), {{textContent: node.textContent}});
      if (node.type === "module") copy.type = "module";
      document.head.append(copy);
    }}
    const further = next.querySelector("a[{MORE_ATTRIBUTE}]");
    if (further) link.href = further.getAttribute("href"); else link.remove();
    loaded += 1;
    document.dispatchEvent(new Event("{MORE_EVENT}"));
    return added;
  }} finally {{
    link.ariaBusy = null;
  }}
}}
document.addEventListener("click", async (event) => {{
  if (loaded) note({{swScroll: scrollY}});
  const link = event.target.closest("a[{MORE_ATTRIBUTE}]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  if (link.ariaBusy) return;
  try {{
    const added = await load(link);
    note({{swLoaded: loaded, swScroll: scrollY}});
    (added[0]?.closest("a[href]") ?? added[0]?.querySelector("a[href]"))?.focus({{preventScroll: true}});
  }} catch {{
    location.assign(link.href);
  }}
}});
const left = history.state ?? {{}};
const more = () => document.querySelector("a[{MORE_ATTRIBUTE}]");
try {{
  while (loaded < left.swLoaded && more()) await load(more());
  if (loaded) scrollTo({{top: left.swScroll, behavior: "instant"}});
}} catch {{}}"""


class PastTheEndError(Exception):
    """The listing has no such page."""


@dataclass
class Paging:
    """A page's paging. Every template holds the same `links`, which the listing fills in."""

    address: str = ""
    wanted: int = 1
    # The visitor's search, filters and order as a query, which every page keeps.
    choices: str = ""
    links: PagingLinks = field(default_factory=lambda: PagingLinks())

    @classmethod
    def of(cls, address: str, page: str) -> "Paging":
        return cls(address, int(page) if re.fullmatch("[1-9][0-9]{0,8}", page) else 1)

    @property
    def number(self) -> int:
        """The page's number: 1 if it has no paged listing, whatever was asked for."""
        return self.wanted if self.links else 1

    def query(self, number: int | None = None) -> str:
        number = number or self.number
        query = "&".join(filter(None, (self.choices, f"page={number}" if number > 1 else "")))
        return f"?{query}" if query else ""

    def settle(self, total: int, size: int) -> None:
        pages = max(math.ceil(total / size), 1)
        self.links.update({"page": self.wanted, "pages": pages, "total": total})
        if self.wanted > 1:
            self.links["previous"] = self.address + self.query(self.wanted - 1)
        if self.wanted < pages:
            self.links["next"] = self.address + self.query(self.wanted + 1)
