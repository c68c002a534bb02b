"""What a render noticed, for whoever is building the page."""

from storewright.content.templates.findings import RenderFinding

MAX_PER_CHECK = 10


class Findings:
    """One render's findings, without repeats. Each check is capped, so that none hides the others."""

    def __init__(self, kept: int = MAX_PER_CHECK) -> None:
        self._kept = kept
        self._by_check: dict[str, list[RenderFinding]] = {}
        self._capped: set[str] = set()

    def add(self, check: str, message: str, path: str | None = None, line: int | None = None) -> None:
        finding: RenderFinding = {"check": check, "message": message}
        if path is not None:
            finding["path"] = path
        if line is not None:
            finding["line"] = line
        kept = self._by_check.setdefault(check, [])
        if finding in kept:
            return
        if len(kept) < self._kept:
            kept.append(finding)
        else:
            self._capped.add(check)

    def as_list(self) -> list[RenderFinding]:
        findings = [finding for kept in self._by_check.values() for finding in kept]
        for check in sorted(self._capped):
            message = "There are more of these. Mend those listed, then render again."
            findings.append({"check": check, "message": message})
        return findings
