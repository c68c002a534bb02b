"""Declares the product's own documents as a schema would, so that settings read as entries do."""

from collections.abc import Mapping
from dataclasses import field, replace
from typing import Any

from storewright.content.comparison.vocabulary import Vocabulary, in_words, language, short
from storewright.content.documents.paths import DocPath
from storewright.content.fields.declarations import item_field, with_built_ins
from storewright.content.fields.records import FieldDeclaration, ValueDeclaration
from storewright.frozen import frozen


@frozen
class Slot:
    """What is known of a value: its label, and how to show it and what it holds."""

    # None takes the key's own words, and "" adds no label.
    label: str | None = None
    # A kind of field, or one of: code, language, percent, raw, fieldKind, collection.
    kind: str = ""
    members: Mapping[str, "Slot"] = field(default_factory=dict)
    # Any other member, or each item of a list.
    each: "Slot | None" = None
    # Its members' keys are locales, or the ids of pages.
    keyed_by: str = ""
    collection: str = ""

    def member(self, key: str, words: Vocabulary) -> "Slot":
        slot = self.members.get(key) or self.each or UNKNOWN
        if slot.label is not None:
            return slot
        if self.keyed_by == "language":
            return replace(slot, label=short(language(key[:40])))
        if self.keyed_by == "page" and ("pages", key) in words.titles:
            return replace(slot, label=words.title("pages", key))
        return replace(slot, label=in_words(key))


def _of(label: str | None, /, **members: Slot | str) -> Slot:
    return Slot(
        label, members={k: Slot(each) if isinstance(each, str) else each for k, each in members.items()}
    )


UNKNOWN = Slot()
_SEO = _of(
    "Search engines",
    noindex="Hidden from search engines",
    category="Category",
    image=Slot("Picture when shared", "image"),
)
_BUILT_IN = {
    "slug": Slot("Address", "url"),
    "publishAt": Slot("Goes live on", "datetime"),
    "seo": _SEO,
    "authorUserId": Slot("Author", "raw"),
    "schemaId": Slot("Own set of fields", "raw"),
    "jsonld": Slot("Structured data"),
}
_FIELD_MEMBERS: dict[str, Slot] = {
    "key": Slot("Name in templates", "raw"),
    "kind": Slot("Kind", "fieldKind"),
    "general": Slot("Same in every language"),
    "options": Slot("Choices"),
    "collection_ref": Slot("Refers to", "collection"),
}
_FIELDS = Slot("Fields", each=Slot(members=_FIELD_MEMBERS))
_FIELD_MEMBERS |= {"fields": _FIELDS, "of": Slot("Each item", members=_FIELD_MEMBERS)}
_CODE = {"html": Slot("Markup", "code"), "css": Slot("Styles", "code"), "js": Slot("Script", "code")}
_BY_MODE = {"light": Slot("Light mode", "color"), "dark": Slot("Dark mode", "color")}
_COLORS = {
    "bg": "Background",
    "surface": "Cards and bands",
    "muted": "Secondary text",
    "border": "Lines",
    "primary": "Links and buttons",
    "on-primary": "Text on buttons",
    "accent": "Highlights",
    "on-accent": "Text on highlights",
}
_SIZES = {
    "2xs": "Smallest",
    "xs": "Extra small",
    "sm": "Small",
    "md": "Medium",
    "lg": "Large",
    "xl": "Extra large",
    **{f"{times}xl": f"Extra large {times}" for times in (2, 3, 4)},
}
_COLLECTION = _of(
    None,
    key=Slot("Name in templates", "raw"),
    label="Name",
    route=Slot("Address", "url"),
    columns="Columns in the list",
    filters="Filters for visitors",
    search="Found by the site's search",
    reorder="Ordered by hand",
    categories=Slot(
        each=_of(
            None,
            labels=Slot("Name", keyed_by="language"),
            descriptions=Slot("Description", keyed_by="language"),
            segments=Slot("Address", keyed_by="language"),
        )
    ),
)
_SHIPPING_PRICE = {"price": Slot("Price", "money"), "freeFrom": Slot("Free from", "money")}
_MENU_ITEM = _of(
    None,
    page=Slot("Page", "reference", collection="pages"),
    href=Slot("Link", "url"),
    label=Slot("Label", keyed_by="language"),
    order="Position",
)
_DOCUMENTS: dict[str, Slot] = {
    "store": _of("Site name and languages", locales=Slot("Languages", each=Slot(kind="language"))),
    "setup/web": _of(
        "Site settings",
        description=Slot("Description", keyed_by="language"),
        favicon=Slot("Icon in the browser's tab", "image"),
        shareImage=Slot("Picture when shared", "image"),
        nav=Slot("Menu", "items", each=_MENU_ITEM, keyed_by="page"),
        sitemap=_of("Sitemap", collections=Slot("", each=Slot(kind="collection"))),
        headTags=Slot("Code on every page", "code", each=Slot(kind="code")),
        codeAssets="Scripts and stylesheets",
        notify="Who is notified",
        timeZone=Slot("Time zone", "raw"),
    ),
    "setup/commerce": _of(
        "Shop settings",
        currency=Slot("Currency", "raw"),
        country=Slot("Country", "raw"),
        discounts=Slot(
            "Discount codes",
            "list",
            each=_of(
                None,
                code=Slot("Code", "raw"),
                percent=Slot("Off", "percent"),
                amount=Slot("Off", "money"),
                starts=Slot("First day", "date"),
                ends=Slot("Last day", "date"),
                minSubtotal=Slot("Least order", "money"),
                maxUses="Most uses",
            ),
        ),
        tax=_of(
            "Tax",
            rate=Slot("Rate", "percent"),
            included="Included in prices",
            countries=Slot("Rate by country", each=Slot(None, "percent")),
        ),
        shipping=_of(
            "Shipping",
            **_SHIPPING_PRICE,
            methods=Slot(
                "Methods", "list", each=_of(None, **_SHIPPING_PRICE, name=Slot("Name", keyed_by="language"))
            ),
        ),
        payment=_of("Payment", reserveMinutes="Minutes that stock is held", instructions="How to pay"),
        seller=_of("Seller", taxId="Tax number"),
        unpaid=_of(
            "Unpaid orders",
            maxPerOrder="Most units in one order",
            maxPerVisitor="Most units for one visitor",
            maxInAll="Most units in all",
            invoiceDays="Days to pay an invoice",
        ),
    ),
    "setup/design": _of(
        "Design",
        scheme=Slot("Light or dark", "select"),
        color=Slot(
            "Colours",
            members={name: Slot(label, "color", _BY_MODE) for name, label in _COLORS.items()},
            each=Slot(None, "color", _BY_MODE),
        ),
        font=Slot("Fonts", members={"mono": Slot("Code", "raw")}, each=Slot(kind="raw")),
        text=_of("Text sizes", **_SIZES),
        leading="Line spacing",
        space=_of("Spacing", **_SIZES),
        radius=_of("Corners", **_SIZES),
        shadow=_of("Shadows", **_SIZES),
        width="Widths",
        seeds="What the design was made from",
    ),
    "setup/brief": _of("The store's brief", notes=Slot("", each=Slot("Note"))),
    "setup/data": _of("Collections", collections=Slot("", each=_COLLECTION), groups="Groups in the menu"),
    "setup/elements": _of("Code shared by all pages", **_CODE),
    "setup/translations": Slot("Fixed wording", keyed_by="language"),
    "schemas": _of(None, fields=replace(_FIELDS, label=""), locked="Structure is locked"),
    "elements": _of(None, fields=_FIELDS, sample="Sample content", **_CODE),
    "templates/web": _of(None, **_CODE),
    "templates/store": _of(None, data=Slot("Markup", "code"), **_CODE),
    "services": _of(
        None,
        code=Slot("Code", "code"),
        enabled="Switched on",
        routes="Addresses",
        egress="Hosts that it may call",
        env="Settings",
        origins="Sites that may call it",
    ),
    "redirects": _of(
        None,
        redirect=Slot("Leads to", "url"),
        redirects=Slot("Leads to", each=Slot(kind="url"), keyed_by="language"),
        overridePage="Even if a page is there",
        **{"from": Slot("Address", "url")},
    ),
}
FIELD_KINDS = {
    "textarea": "Long text",
    "html": "Rich text",
    "boolean": "Yes or no",
    "datetime": "Date and time",
    "select": "Choice",
    "url": "Link",
    "email": "E-mail address",
    "color": "Colour",
    "image": "Picture",
    "reference": "Link to an entry",
    "object": "Group of fields",
    "seo": "Search engine details",
    "jsonld": "Structured data",
}


def document_slot(path: DocPath, words: Vocabulary) -> Slot:
    if not path.is_content:
        return _DOCUMENTS.get(str(path)) or _DOCUMENTS.get(path.folder, UNKNOWN)
    members = dict(_BUILT_IN)
    for declared in with_built_ins(words.fields_of(path)):
        slot = _declared(declared)
        if built_in := _BUILT_IN.get(declared["key"]):
            slot = replace(built_in, label=slot.label or built_in.label)
        members[declared["key"]] = slot
    return Slot(members=members)


def placement_slot(element_id: str, words: Vocabulary) -> Slot:
    data = Slot("", members=_members(words.declared.get(DocPath("elements", element_id), [])))
    return Slot(members={"data": data, "id": Slot("Element", "raw")})


def _members(fields: list[FieldDeclaration]) -> dict[str, Slot]:
    return {declared["key"]: _declared(declared) for declared in fields}


def _declared(declared: ValueDeclaration) -> Slot:
    given: Any = declared.get("label")
    label = short(given) if given and isinstance(given, str) else None
    kind = declared["kind"]
    if kind == "seo":
        return replace(_SEO, label=label or _SEO.label)
    if kind == "form":
        return _of(label, fields=_FIELDS, submit="Button", success="Thanks", notice="E-mail that it sends")
    if kind == "list":
        item = item_field(declared)
        return Slot(label, kind, each=_declared(item) if item else None)
    members = _members(declared.get("fields") or []) if kind == "object" else {}
    return Slot(label, kind, members, collection=declared.get("collection_ref") or "")
