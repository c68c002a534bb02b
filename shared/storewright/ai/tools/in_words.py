"""What a card says of a call whose own staged writes cannot say it."""

from collections.abc import Callable
from typing import NamedTuple

from storewright.jsontext import Json


class Reviewed(NamedTuple):
    """A call that carries writes which already have a review."""

    lead: str
    # From the call's arguments, the keys that ask for that review.
    of: Callable[[Json], Json]
    # Its dry run gives a `reviewId`, which ties the call to what its card shows.
    is_pinned: bool = False
    # From its arguments: what else the card must say, and its `at` and `until`.
    notes: Callable[[Json], list[str]] = lambda args: []
    times: Callable[[Json], tuple[str | None, str | None]] = lambda args: (None, None)


def _pinned_review(args: Json) -> Json:
    return {"reviewId": args.get("reviewId")}


def _overwriting(args: Json) -> list[str]:
    return ["It overwrites what was also changed on the live site."] if args.get("force") else []


# Whichever environment these are called in, what they write is kept in demo and is never live.
NEVER_LIVE = frozenset({"remember"})

REVIEWED = {
    "publishSite": Reviewed(
        "Publish to the live site",
        _pinned_review,
        is_pinned=True,
        notes=_overwriting,
        times=lambda args: (args.get("at"), args.get("until")),
    ),
    "replaceInStore": Reviewed("Replace a text", _pinned_review, is_pinned=True),
    "restoreStore": Reviewed("Put the working copy back", _pinned_review, is_pinned=True),
    "rollBackSite": Reviewed("Roll the live site back", _pinned_review, is_pinned=True),
    "runScript": Reviewed("Run a script", _pinned_review, is_pinned=True),
    "undoChange": Reviewed("Take back this change", lambda args: {"changeId": args["changeId"]}),
}


def _file_name(path: str) -> str:
    return f"“{path.rpartition('/')[2]}”"


def _stock(args: Json) -> str:
    variant = f"“{args['product']}” ({args['sku']})"
    if args.get("count") is None:
        return f"Stop counting the stock of {variant}, so that it never runs out."
    return f"Set the stock of {variant} to {args['count']:,}."


def _fonts(args: Json) -> str:
    fonts = []
    for token in args["tokens"]:
        family = token.get("googleFamily") or token.get("familyId") or token.get("fallback", "sans-serif")
        fonts.append(f"the {token['name']} font to {family}")
    return f"Set {', and '.join(fonts)}."


def _service_call(args: Json) -> str:
    request = f"{args.get('method', 'GET')} {args.get('path', '/')}"
    return f"Run the service “{args['id']}” ({request}). What it does outside the site cannot be undone."


# For each tool that writes, and cannot be rehearsed.
SENTENCES: dict[str, Callable[[Json], str]] = {
    "uploadStoreFile": lambda args: f"Upload {_file_name(args['path'])} to the site's files.",
    "startUpload": lambda args: f"Start to upload {_file_name(args['name'])} to the site's files.",
    "finishUpload": lambda args: "Add the file that was just uploaded to the site's files.",
    "requestUpload": lambda args: "Make a link with which files can be added to the site.",
    "importImageFromUrl": lambda args: f"Copy the picture at {args['url']} to the site's files.",
    "generateImage": lambda args: f"Make a picture of “{args['prompt']}”, which costs credit.",
    "importContent": lambda args: f"Import what is in {_file_name(args['path'])} into the site.",
    "cancelRelease": lambda args: (
        "Cancel the taking back of a release." if args.get("onlyUntil") else "Cancel a scheduled release."
    ),
    "shareChanges": lambda args: "Make a link that shows unpublished changes to someone with no account.",
    "withdrawSharedLink": lambda args: "End a link that shows unpublished changes.",
    "setStock": _stock,
    "callService": _service_call,
    "site_set_font_tokens": _fonts,
}
