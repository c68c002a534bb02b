"""What a page tried and was not allowed, as findings."""

from urllib.parse import urlsplit

from storewright.api.contracts.looks import LookFinding

# The page's `RTCPeerConnection` asks for this host, so that the guard learns of it.
WEBRTC_HOST = "webrtc.invalid"
_MAX_LISTED = 10
_MAX_CHARACTERS = 200
# An agent is told to mend its findings, and would else take out a font or a photo that works.
_NO_FAULT = "Visitors are not stopped."


class Refusals:
    def __init__(self) -> None:
        # The first address of each host. The guard sees only the host of what is encrypted.
        self._outside: dict[str, str] = {}
        self._not_sent: dict[str, None] = {}
        self._excess: str | None = None

    def note_host(self, host: str) -> None:
        host = _without_usual_port(host)
        if len(self._outside) < _MAX_LISTED:
            self._outside.setdefault(host, host)

    def note_url(self, url: str) -> None:
        host = _without_usual_port(urlsplit(url).netloc)
        self.note_host(host)
        if self._outside.get(host) == host:
            self._outside[host] = url

    def note_not_sent(self, method: str, address: str) -> None:
        if len(self._not_sent) < _MAX_LISTED:
            self._not_sent[f"{method} {address}"[:_MAX_CHARACTERS]] = None

    def note_excess(self, requests: int, size: int) -> None:
        self._excess = f"The page asked for more than {requests:,} files or {size // 2**20} MiB."

    def findings(self) -> list[LookFinding]:
        not_loaded = [
            "A WebRTC connection was not made, since a look reaches only this site."
            if host == WEBRTC_HOST
            else f"{url[:_MAX_CHARACTERS]} was not loaded, since a look reaches only this site. {_NO_FAULT}"
            for host, url in self._outside.items()
        ]
        if self._excess:
            not_loaded.append(f"{self._excess} The rest was not loaded.")
        not_sent = [
            f"{request} was stopped, since a look orders, sends and saves nothing. {_NO_FAULT}"
            for request in self._not_sent
        ]
        return [
            *(LookFinding(check="not_loaded", message=message) for message in not_loaded),
            *(LookFinding(check="not_sent", message=message) for message in not_sent),
        ]


def _without_usual_port(host: str) -> str:
    return host.removesuffix(":443").removesuffix(":80")
