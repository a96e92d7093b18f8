"""The simulator for one run of the program: it stages one case, and logs what the program sends."""

import time
from collections.abc import Mapping
from dataclasses import replace

from loopkit.client.log import Exchange
from loopkit.doctor import Finding, diagnose
from loopkit.gauntlet.cases import NORMAL, Case, output_format
from loopkit.simulator import Json, Response, Simulator, blocks_of, scenarios, text_of

MOST_REQUESTS = 250
ENOUGH_TOKENS = 8000


class Traffic(Simulator):
    def __init__(self, case: Case, call: Json | None, has_tools: bool) -> None:
        super().__init__()
        self.case, self.call, self.has_tools = case, call, has_tools
        self.log: list[Exchange] = []
        self.staged: Exchange | None = None
        self.finding: Finding | None = None
        self.forced_tool = ""
        self.last_request_at = time.monotonic()
        self.first_error_at: float | None = None

    @property
    def rejected(self) -> Exchange | None:
        """A request that broke a rule of the API. It ends the run, so it is the last."""
        return next((last for last in self.log[-1:] if last.status != 200 and not last.scenario), None)

    @property
    def must_stop(self) -> bool:
        return bool(self.finding or self.rejected or self.forced_tool or len(self.log) > MOST_REQUESTS)

    def handle(self, method: str, path: str, headers: Mapping[str, str], body: bytes) -> Response:
        exchange = Exchange(body)
        # The simulator refuses threads and other routes, which is no fault of the program.
        if path != "/v1/messages" or exchange.request.get("thread") or self.must_stop:
            return Simulator(then=scenarios.bad_request()).handle(method, path, headers, body)
        response = self._stage(exchange).handle(method, path, headers, body)
        exchange.note_response(response.status, response.headers, response.body)
        self.log.append(exchange)
        self.last_request_at = time.monotonic()
        if response.status != 200:
            self.first_error_at = self.first_error_at or self.last_request_at
            response.headers["retry-after-ms"] = "1"  # The SDKs then retry with no wait.
        if self.case.rules or self.rejected:
            found = diagnose(self.log[-2:]).findings if exchange.messages else ()
            faults = (each for each in found if each.rule in self.case.rules or each.error == exchange.error)
            self.finding = next(faults, None)
        return response

    def _stage(self, exchange: Exchange) -> Simulator:
        """Requests beside the agent's, such as one for a title, get a normal reply and never a call."""
        request, scenario = exchange.request, NORMAL.staged
        match request:
            case {"tool_choice": {"type": "any" | "tool"} as choice}:
                is_named = self.call and choice.get("name", self.call["name"]) == self.call["name"]
                if self.call and is_named and b'"tool_result"' not in exchange.sent:
                    scenario = scenarios.say(self.call)
                else:
                    self.forced_tool = str(choice.get("name", "any tool"))
            case {"tool_choice": {"type": "none"}}:
                pass
            case _ if self._is_from_the_agent(request):
                scenario = (self.case.then or scenario) if self.staged else self.case.staged
                self.staged = self.staged or exchange
        return Simulator([replace(scenario, respond=lambda valid: _respond(scenario, valid))])

    def _is_from_the_agent(self, request: Json) -> bool:
        tools = request["tools"] if isinstance(request.get("tools"), list) else []
        names = [tool.get("name") for tool in tools if isinstance(tool, dict)]
        return self.call["name"] in names if self.call else bool(names) or not self.has_tools


def _respond(scenario: scenarios.Scenario, request: Json) -> Json:
    """No setting of the program may change a staged call, or make the simulator choose one."""
    plain = request | {"tool_choice": {"type": "auto"}, "max_tokens": ENOUGH_TOKENS, "stop_sequences": []}
    message = scenario.respond(plain)
    if output_format(request):
        as_json = text_of(scenarios.normal().respond(plain | {"tools": []})["content"])
        for block in blocks_of(message, "text"):
            block["text"] = as_json
    return message
