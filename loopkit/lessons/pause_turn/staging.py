"""Staged replies: a search that the server leaves for later, and an answer spread over three replies."""

from loopkit.kit import Json, Scenario, blocks_of, call, say, search

search_left_for_later = say(search("ferry times", finished=False), call("get_weather", city="Oslo"))

PARTS = [
    say("Ferries leave at 9. ", search("trains", finished=False), stop_reason="pause_turn"),
    say("Trains leave at 10. ", search("buses", finished=False), stop_reason="pause_turn"),
    say("Buses leave at 11."),
]


def _next_part(request: Json) -> Json:
    """The place in the answer is read from the request, so a cell can run again."""
    searches = sum(len(blocks_of(message, "server_tool_use")) for message in request["messages"])
    return PARTS[min(searches, len(PARTS) - 1)].respond(request)


three_part_answer = Scenario("three_part_answer", _next_part)
