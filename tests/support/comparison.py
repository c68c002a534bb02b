"""Walks a review to its end through the public routes, and rebuilds documents from what it says."""

from collections import defaultdict
from copy import deepcopy


async def pages(shop, route, **body):
    cursor = None
    while True:
        page = await shop.api(f"/project/review{route}", cursor=cursor, **body)
        yield page
        if not (cursor := page.get("cursor")):
            return


async def lines(shop, route="", **body):
    return [line async for page in pages(shop, route, **body) for line in page["lines"]]


async def headlines(shop, **of):
    return [line["headline"] for line in await lines(shop, **of)]


async def entries(shop, **of):
    """Each entry's line, with every group opened."""
    found = []
    for line in await lines(shop, **of):
        inside = await lines(shop, "/group", group=line["group"], **of) if "group" in line else [line]
        found += inside
    return list({entry["path"]: entry for entry in found}.values())


async def differences_of(shop, path, **of):
    """By document."""
    found = defaultdict(list)
    async for page in pages(shop, "/entry", path=path, **of):
        for document in page["documents"]:
            found[document["path"]] += document["differences"]
    return found


def rebuilt(before, differences):
    """The document as it must be now, knowing only what it was and its differences."""
    root = {"": deepcopy(before or {})}
    keyed = [each | {"key": ["", *each["key"]]} for each in differences if "key" in each]
    rearranged = defaultdict(list)
    for each in keyed:
        if each["kind"] == "item":
            rearranged[tuple(each["key"] if each["change"] == "removed" else each["key"][:-1])].append(each)
    grown = defaultdict(int)
    for each in keyed:
        key = each["key"]
        for start in each.get("starts", ()):
            _parent(root, ["", *start["key"]], rearranged)[start["key"][-1]] = deepcopy(start["value"])
        parent = _parent(root, key, rearranged)
        if each["kind"] == "item":
            _parent(root, [*key, None] if each["change"] == "removed" else key, rearranged)
        elif each["change"] == "removed":
            del parent[key[-1]]
        else:
            if "value" in each:
                parent[key[-1]] = deepcopy(each["value"])
            if "pieces" in each:
                old = _text(each, "added")
                new = _text(each, "removed")
                start = each["offset"] + grown[tuple(key)]
                assert parent[key[-1]][start : start + len(old)] == old
                parent[key[-1]] = parent[key[-1]][:start] + new + parent[key[-1]][start + len(old) :]
                grown[tuple(key)] += len(new) - len(old)
    return root[""]


def _text(difference, without):
    return "".join(
        each.get("source", each["text"]) for each in difference["pieces"] if each["change"] != without
    )


def _parent(root, key, rearranged):
    """What holds the key. Each list on the way gets its new order when it is first entered."""
    value = root
    for depth, step in enumerate(key[:-1], 1):
        if edits := rearranged.pop(tuple(key[:depth]), None):
            old = value[step]
            gone = {each["formerPlace"] for each in edits if "formerPlace" in each}
            value[step] = [item for place, item in enumerate(old) if place not in gone]
            for each in edits:
                if each["change"] != "removed":
                    item = old[each["formerPlace"]] if each["change"] == "moved" else deepcopy(each["value"])
                    value[step].insert(each["key"][-1], item)
        value = value[step]
    return value
