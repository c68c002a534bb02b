"""What a render noticed, for whoever is building the page."""

from storewright.jsontext import Json

MAX_PER_CHECK = 10


class Findings:
    """Without repeats, and capped by check, so that one noisy kind cannot hide the others."""

    def __init__(self) -> None:
        self._by_check: dict[str, list[Json]] = {}
        self._capped: set[str] = set()

    def add(self, check: str, message: str, path: str | None = None, line: int | None = None) -> None:
        finding = {"check": check, "message": message, "path": path, "line": line}
        finding = {key: value for key, value in finding.items() if value is not None}
        kept = self._by_check.setdefault(check, [])
        if finding in kept:
            return
        if len(kept) < MAX_PER_CHECK:
            kept.append(finding)
        else:
            self._capped.add(check)

    def as_list(self) -> list[Json]:
        return [
            *(finding for kept in self._by_check.values() for finding in kept),
            *(
                {"check": check, "message": "There are more of these. Mend those listed, then render again."}
                for check in sorted(self._capped)
            ),
        ]
