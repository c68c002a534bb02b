"""The route that shows a service's log lines, and the health of its routes."""

from statistics import median_low

from storewright.api.contracts import services
from storewright.api.contracts.services import (
    RequestLogLine,
    RouteHealth,
    ServiceLogs,
    ServiceLogsBody,
)
from storewright.content.documents.limits import MAX_READ_BYTES
from storewright.content.services.records import LoggedRequest, LogLine
from storewright.core.calls import Call, implements
from storewright.core.services.documents import find_service
from storewright.core.services.request_log import has_failed, latest_requests
from storewright.jsontext import size_of


@implements(services.READ_LOGS)
async def read_logs(call: Call, body: ServiceLogsBody) -> ServiceLogs:
    view = call.view(body)
    service = await find_service(view, body.id)
    requests = await latest_requests(view, body.id)
    health = [_health(f"{route['method']} {route['path']}", requests) for route in service["routes"]]
    if body.failed_only:
        requests = await latest_requests(view, body.id, failed_only=True)
    newest_first: list[RequestLogLine] = []
    room = MAX_READ_BYTES - size_of(health)
    for request in requests:
        for line in reversed(request["lines"]):
            shown = _with_request(line, request)
            room -= size_of(shown) + 1
            if room < 0 or len(newest_first) == body.limit:
                return {"lines": newest_first[::-1], "olderLeftOut": True, "health": health}
            newest_first.append(shown)
    return {"lines": newest_first[::-1], "health": health}


def _with_request(line: LogLine, request: LoggedRequest) -> RequestLogLine:
    return {
        "at": request["at"],
        "route": request["route"],
        "version": request["version"],
        "status": request["status"],
        **line,
    }


def _health(route: str, all_requests: list[LoggedRequest]) -> RouteHealth:
    requests = [request for request in all_requests if request["route"] == route]
    failed = [request for request in requests if has_failed(request)]
    health: RouteHealth = {"route": route, "requests": len(requests), "failed": len(failed)}
    if requests:
        times = [request["ms"] for request in requests]
        health["medianMs"] = median_low(times)
        health["slowestMs"] = max(times)
        health["lastAt"] = requests[0]["at"]
        health["lastStatus"] = requests[0]["status"]
    if failed:
        health["lastFailedAt"] = failed[0]["at"]
    return health
