"""Why a match is left as it is."""

from typing import Literal

Reason = Literal[
    "compared",
    "case",
    "split",
    "insideWord",
    "unsafe",
    "emptied",
    "shared",
    "uploaded",
    "choice",
    "address",
    "file",
    "code",
    "binding",
    "markup",
    "id",
    "key",
    "setting",
]

# In the order of a listing: first those that the person is likeliest to want changed as well.
EXPLAINED: dict[Reason, str] = {
    "compared": "A template compares it with a value that stays, or that is not known. Check the template.",
    "case": "In other capitals. Replace that spelling too, if it is meant.",
    "split": "A tag or a line break runs through it. Edit it by hand.",
    "insideWord": 'Part of a longer word. Send "insideWords" to replace it too.',
    "unsafe": "The replacement cannot be written here as text. Edit it by hand.",
    "emptied": "Nothing would be left of the value.",
    "shared": "All languages share the value. Include the default language's document.",
    "uploaded": "In an uploaded file, which never changes. Upload another.",
    "choice": "One of a fixed set of values.",
    "address": "A web or e-mail address, a slug, or a file's name.",
    "file": "A file's name.",
    "code": "Code.",
    "binding": "A binding or a placeholder.",
    "markup": "A tag, a class, an attribute or a comment.",
    "id": "An id, a SKU or a reference.",
    "key": "A key, not a value.",
    "setting": "A setting that is not shown as words.",
}
