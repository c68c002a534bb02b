"""Finds the Chrome, Chromium or Edge that is installed."""

import shutil
from collections.abc import Iterator

from storewright.web.settings import Settings

ADVICE = (
    "There is no browser to look with. Install Chrome, Chromium or Edge on the machine that runs "
    "Storewright, or set STOREWRIGHT_BROWSER to the path of one."
)
_COMMANDS = ("google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "microsoft-edge")
_MAC_NAMES = ("Google Chrome", "Chromium", "Microsoft Edge")
_WINDOWS_PATHS = (
    r"Google\Chrome\Application\chrome.exe",
    r"Chromium\Application\chrome.exe",
    r"Microsoft\Edge\Application\msedge.exe",
)


def find_program(settings: Settings) -> str | None:
    path = settings.optional("PATH")
    return next(filter(None, (shutil.which(each, path=path) for each in _candidates(settings))), None)


def _candidates(settings: Settings) -> Iterator[str]:
    if chosen := settings.optional("STOREWRIGHT_BROWSER"):
        yield chosen
        return
    yield from _COMMANDS
    for folder in ("/Applications", f"{settings.optional('HOME')}/Applications"):
        yield from (f"{folder}/{name}.app/Contents/MacOS/{name}" for name in _MAC_NAMES)
    for variable in ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA"):
        if folder := settings.env.get(variable, ""):
            yield from (rf"{folder}\{each}" for each in _WINDOWS_PATHS)
