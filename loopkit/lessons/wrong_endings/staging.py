"""A staged model that has nothing to say about a tool's result until the user speaks again."""

from loopkit.kit import Json, Scenario, blocks_of, quiet_end_turn, say, text_of


def _silent_or_answer(request: Json) -> Json:
    messages = request["messages"]
    if blocks_of(messages[-1], "tool_result"):
        return quiet_end_turn().respond(request)
    results = [text_of(block["content"]) for each in messages for block in blocks_of(each, "tool_result")]
    return say(*results).respond(request)


silent_after_results = Scenario("silent_after_results", _silent_or_answer)
