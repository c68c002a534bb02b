"""What can be told about a service's code by reading it. This is advice: the sandbox is the guard."""

import re
from collections.abc import Iterator
from urllib.parse import urlsplit

from storewright.content.services.declarations import HOW_TO_SET_A_SECRET, credentials_in, is_listed
from storewright.content.services.records import ServiceDocument, ShownCodeFinding
from storewright.frozen import frozen

_UNSUPPORTED = {
    "require process Deno Bun __dirname module.exports": "A service is one ES module; settings are on env.",
    "Buffer": "Use TextEncoder, btoa, or Uint8Array's toHex, toBase64, fromHex and fromBase64.",
    "window document navigator addEventListener": "A service is not a page; export default { fetch }.",
    "localStorage sessionStorage indexedDB caches": "Use env.state.",
    "XMLHttpRequest WebSocket EventSource": "Use fetch.",
    "AbortController AbortSignal": "Requests end with the service's own time limit.",
    "setInterval setImmediate Worker WebAssembly": "Nothing runs beside or after the handler.",
    "Blob File FormData ReadableStream WritableStream TransformStream": "A body is text, bytes or "
    "URLSearchParams.",
    "Intl": "Format with toFixed and toISOString.",
    "structuredClone": "Use JSON.parse(JSON.stringify(value)).",
}
_UNSUPPORTED_METHODS = {
    r"(?<=subtle\.)(?!(?:digest|importKey|sign|verify)\b)\w+"
    r"|(?<=crypto\.)(?:create\w+|timingSafeEqual|randomBytes)": (
        "crypto has randomUUID, getRandomValues, and subtle's digest, importKey, sign and verify for HMAC."
    ),
    r"(?<=\.)waitUntil(?=\()": "Nothing runs after the response: await the work first.",
    r"(?<=\.)(?:getReader|pipeTo|pipeThrough|blob)(?=\()": "Read a body with text, json or arrayBuffer.",
    r"(?<![\w$.])import(?=\s*\()": "A service is one module.",
}
# A slash starts a regular expression only where a value may start.
_LITERAL = re.compile(
    r"""(?P<comment>//[^\n]*|/\*.*?(?:\*/|\Z))|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?|[`{}]"""
    r"""|(?:(?<=[(,=:\[!&|?;>])|(?<=return))[ \t]{0,20}/(?![/*])"""
    r"""(?:\\.|[^/\\\n\[]|\[(?:\\.|[^\]\\\n])*\]?)*/?""",
    re.DOTALL,
)
_TEMPLATE_TEXT = re.compile(r"(?:\\.|\$(?!\{)|[^`\\$])*(?:`|\$\{)?", re.DOTALL)
_URL = re.compile(
    r"""(?P<fetched>(?<![\w$.])fetch\(\s*)?["'`](?P<url>https?://[A-Za-z0-9.-]+(?::\d{1,5})?)(?=[/?#"'`])"""
)


@frozen
class CodeFinding:
    check: str
    message: str
    line: int | None = None
    is_error: bool = True

    def shown(self) -> ShownCodeFinding:
        if self.line:
            return {"check": self.check, "line": self.line, "message": self.message}
        return {"check": self.check, "message": self.message}


def read_code(code: str, settings: ServiceDocument) -> Iterator[CodeFinding]:
    def line(offset: int) -> int:
        return code.count("\n", 0, offset) + 1

    for offset in credentials_in(code):
        message = f"This looks like a pasted credential. {HOW_TO_SET_A_SECRET}"
        yield CodeFinding("credential", message, line(offset))
    uncommented, bare = _without_literals(code)
    for found, advice, is_error in _unsupported(bare):
        yield CodeFinding(
            "unsupported", f"{found[0]} is not available. {advice}", line(found.start()), is_error
        )
    for found in _URL.finditer(uncommented):
        url = urlsplit(found["url"].lower())
        host, _, port = url.netloc.partition(":")
        if not is_listed(settings["egress"], url.scheme, host, int(port) if port else None):
            message = f'{url.netloc} is not in "egress", so fetch cannot reach it.'
            yield CodeFinding("host", message, line(found.start("url")), bool(found["fetched"]))
    for found in re.finditer(r"(?<![\w$.])env\??\.([A-Z]\w*|secrets|vars)\b", bare):
        if found[1] not in (*settings["env"], *settings["secrets"]):
            message = f'env.{found[1]} is undefined: env.NAME needs NAME in "env" or in "secretNames".'
            yield CodeFinding("env", message, line(found.start()), is_error=False)


def _unsupported(bare: str) -> Iterator[tuple[re.Match[str], str, bool]]:
    for names, advice in _UNSUPPORTED.items():
        for name in map(re.escape, names.split()):
            use = re.search(rf"(?<![\w$.]){name}(?=\s*(?:[.\[]|\((?![^()]{{0,200}}\)\s*\{{)))", bare)
            if use and not re.search(rf"\b(?:const|let|var|function|class)\s+{name}\b", bare):
                # Named in any other way, it may be a parameter, or be tested with typeof first.
                yield use, advice, not re.search(rf"(?<![\w$.]){name}\b(?!\s*[.\[(])", bare)
    for pattern, advice in _UNSUPPORTED_METHODS.items():
        yield from ((found, advice, True) for found in re.finditer(pattern, bare))


def _without_literals(code: str) -> tuple[str, str]:
    """Gives the code with its comments blanked, then with its strings and patterns too. Offsets stay."""
    uncommented = list(code)
    bare = list(code)
    # For each open brace, whether it closes back into a template.
    braces: list[bool] = []
    position = 0
    while found := _LITERAL.search(code, position):
        start, position = found.span()
        if found[0] == "{":
            braces.append(False)
            continue
        if found[0] == "}" and not (braces and braces.pop()):
            continue
        if found[0] in ("`", "}") and (text := _TEMPLATE_TEXT.match(code, position)):
            position = text.end()
            if text[0].endswith("${"):
                braces.append(True)
        bare[start:position] = " " * (position - start)
        if found["comment"]:
            uncommented[start:position] = " " * (position - start)
    return "".join(uncommented), "".join(bare)
