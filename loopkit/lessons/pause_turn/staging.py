"""A staged model whose answer is spread over three replies. Its place is read from the request."""

from loopkit.kit import Json, Scenario, blocks_of, say, search

PARTS = [
    say("Ferries leave at 9. ", search("trains", finished=False), stop_reason="pause_turn"),
    say("Trains leave at 10. ", search("buses", finished=False), stop_reason="pause_turn"),
    say("Buses leave at 11."),
]


def _next_part(request: Json) -> Json:
    searches = sum(len(blocks_of(message, "server_tool_use")) for message in request["messages"])
    return PARTS[min(searches, len(PARTS) - 1)].respond(request)


three_part_answer = Scenario("three_part_answer", _next_part)
