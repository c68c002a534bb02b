"""`storewright doctor`: checks a deployment from outside, as its users reach it."""

import time
from typing import TYPE_CHECKING

import click

from storewright.cli.options import PROGRAM, CommandContext, client_command, printable
from storewright.errors import ApiError

if TYPE_CHECKING:
    from storewright.api.contracts.health import CheckupTicket, Health
    from storewright.api.contracts.operation import Function
    from storewright.api.http import HttpCoreApi

# The probe's events span a second. Held back, they arrive together.
_LEAST_SPREAD_SECONDS = 0.25


class _Report:
    failed = False

    def judge(self, subject: str, fault: str | None) -> None:
        if fault:
            self.failed = True
        click.echo(printable(f"FAIL  {subject}: {fault}" if fault else f"ok    {subject}"))

    def note(self, text: str) -> None:
        click.echo(printable(f"note  {text}"))


@click.command()
@client_command
async def doctor(ctx: CommandContext) -> None:
    """Check the deployment at STOREWRIGHT_URL, and print the DNS records that it needs.

    It takes the operator's token. Exits with 1 if a check fails.
    """
    from storewright.api.contracts.admin import READ_CONFIG
    from storewright.api.contracts.health import CHECKS, GET_TICKET, HEALTH
    from storewright.api.contracts.routing import READ_DOMAINS
    from storewright.api.contracts.stores import LIST
    from storewright.api.http import HttpCoreApi
    from storewright.api.seam import StoreClient, call_route
    from storewright.resources import rules_digest

    admin = ctx.connection.api
    report = _Report()
    if not isinstance(admin, HttpCoreApi):
        raise ApiError("invalid", "Set STOREWRIGHT_URL and STOREWRIGHT_TOKEN: the doctor checks a server.")
    config = await admin.perform(READ_CONFIG)
    health = await admin.perform(HEALTH)
    checkup = await admin.perform(GET_TICKET)
    report.note(f"Version {health['version']}, with the rules {health['rules']}.")
    if health["rules"] != rules_digest():
        report.note(f"The rules on this machine are {rules_digest()}. Deploy to make them live.")
    for name in CHECKS:
        if not (url := config["urls"][name]):
            report.judge(name, f"Set STOREWRIGHT_{name.upper()}_URL on the admin function.")
            continue
        function = HttpCoreApi(url, checkup["ticket"])
        try:
            await _check(function, name, url.rstrip("/"), health, report)
        except ApiError as error:
            report.judge(name, error.message)
        finally:
            await function.aclose()
    await _check_due_work(admin, report)
    listed = await call_route(admin, LIST)
    stores = [store["storeId"] for store in listed["stores"]]
    if (default := config["defaultStore"]) not in stores:
        report.note(f"The default store does not exist yet. Run: {PROGRAM} store create {default} --sample")
    if stores:
        await _check_browser(admin, default if default in stores else stores[0], report)
    domains: list[str] = []
    for store_id in stores:
        own = await StoreClient(admin, store_id).call(READ_DOMAINS)
        domains += own["domains"]
        for pending in own.get("pending", ()):
            report.note(f"{store_id} has asked for {pending['domain']}, which is neither proved nor granted.")
    _print_dns(checkup, domains, report)
    if report.failed:
        raise click.exceptions.Exit(1)


async def _check(
    function: "HttpCoreApi", name: "Function", url: str, health: "Health", report: _Report
) -> None:
    from storewright.api.contracts.health import CHECKS, HEALTH
    from storewright.api.contracts.oauth import SERVER_METADATA

    own = await function.perform(HEALTH)
    stale = f"It has version {own['version']} and the rules {own['rules']}, unlike the admin. Deploy again."
    report.judge(f"{name}, version and rules", None if own == health else stale)
    checked = await function.perform(CHECKS[name])
    for subject, fault in checked["faults"].items():
        report.judge(f"{name}, {subject}", fault)
    if name == "agent":
        report.judge("agent, streaming", await _buffering(function))
        report.note(checked.get("noModel") or f"The default model is {checked['model']}; it was not called.")
    if name == "mcp":
        issuer = (await function.perform(SERVER_METADATA))["issuer"]
        wrong = f"It calls itself {issuer}. Set its STOREWRIGHT_MCP_URL to {url}."
        report.judge(f"mcp, sign-in at {url}/mcp", None if issuer == url else wrong)


async def _check_browser(admin: "HttpCoreApi", store_id: str, report: _Report) -> None:
    from storewright.api.contracts.looks import LOOK, READ_BROWSER
    from storewright.api.contracts.site import ROBOTS
    from storewright.api.seam import StoreClient

    store = StoreClient(admin, store_id)
    status = await store.call(READ_BROWSER)
    if not status["isAvailable"]:
        report.note(status["advice"])
        return
    try:
        answered = (await store.call(LOOK, address=ROBOTS.path, checks=False))["status"]
        unreached = f"The site answered it with {answered}. Check the browser's STOREWRIGHT_SITE_URL."
        report.judge("browser, a look", None if answered == 200 else unreached)
    except ApiError as error:
        report.judge("browser, a look", error.message)
    if "url" in status and await _is_open(status["url"]):
        report.note("The browser function answers a caller with no identity. Keep it from the internet.")


async def _is_open(url: str) -> bool:
    import httpx

    from storewright.api.contracts.health import HEALTH
    from storewright.net.tls import tls_context

    try:
        async with httpx.AsyncClient(verify=tls_context(), timeout=30) as http:
            return (await http.get(url + HEALTH.path)).is_success
    except httpx.HTTPError:
        return False


async def _check_due_work(admin: "HttpCoreApi", report: _Report) -> None:
    from storewright.api.contracts.due import READ_STATUS, RETRY
    from storewright.api.contracts.tick import TICK
    from storewright.api.seam import call_route

    status = await call_route(admin, READ_STATUS)
    since = f"since {status['tickSeenAt']}" if status["tickSeenAt"] else "yet"
    stopped = (
        f"It has not run {since}, so failed mail and interrupted jobs wait. "
        f"Cloud Scheduler, or a cron job, must POST to {TICK.path} each minute."
    )
    report.judge("tick", None if status["isTicking"] else stopped)
    if status["late"]:
        report.note(f"Due work that is more than five minutes late: {status['late']}.")
    # One fault of the mail server fails every mail alike.
    alike = ((work["kind"], work["storeId"], work["error"], work["givenUp"]) for work in status["failing"])
    for kind, store_id, error, is_given_up in dict.fromkeys(alike):
        subject = f"{kind} of {store_id or 'the install'}"
        if is_given_up:
            report.judge(subject, f"Given up: {error} To try again, POST to {RETRY.path}.")
        else:
            report.note(f"The {subject} has failed, and will be tried again: {error}")


async def _buffering(agent: "HttpCoreApi") -> str | None:
    import httpx

    from storewright.api.contracts.health import CHECK_STREAM

    try:
        async with agent.http.stream(CHECK_STREAM.method, CHECK_STREAM.path) as response:
            arrivals = [time.monotonic() async for line in response.aiter_lines() if line.startswith("data:")]
    except httpx.TransportError:
        arrivals = []
    if not arrivals:
        return "The stream was refused or cut off."
    if arrivals[-1] - arrivals[0] < _LEAST_SPREAD_SECONDS:
        return "A proxy holds events back. Set STOREWRIGHT_AGENT_URL to the function's own address."
    return None


def _print_dns(checkup: "CheckupTicket", domains: list[str], report: _Report) -> None:
    if not (address := checkup["siteIp"]):
        hint = f" To serve {', '.join(domains)}, set site_domain and store_domains." if domains else ""
        report.note(f"There is no load balancer, so no DNS record is needed.{hint}")
        return
    names = [checkup["siteDomain"], f"*.{checkup['siteDomain']}", *domains]
    records = [f"{name}. A {address}" for name in names]
    if checkup["certificateRecord"]:
        records.append(checkup["certificateRecord"])
    click.echo(printable("\nDNS records:\n" + "\n".join(f"  {record}" for record in records)))
    if domains:
        click.echo("Each store's domain must also be in store_domains, to get its certificate.")
