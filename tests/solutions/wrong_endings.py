from solutions import Wrong
from solutions.errors_and_retries import ALSO_RIGHT as ALSO_RIGHT

WRONG = [
    Wrong("compares ids", {"(call.name, call.input)": "call.id"}, "Ids are always new"),
    Wrong("ignores results", {'result["content"] for': "None for"}, "a job that was making progress"),
    Wrong("ignores inputs", {"(call.name, call.input)": "call.name"}, "a search, not a stall"),
    Wrong(
        "counts any three", {"rounds[-3:] == [rounds[-1]] * 3": "rounds.count(rounds[-1]) == 3"}, "in a row"
    ),
    Wrong("stops after two", {"[-3:] == [rounds[-1]] * 3": "[-2:] == [rounds[-1]] * 2"}, "after the third"),
    Wrong(
        "keeps rounds in a default",
        {"    rounds: list[object] = []\n": "", "**request: Any": "rounds=[], **request"},
        "a round of the run before",
    ),
    Wrong("stores the empty turn", {'"", messages,': '"", messages + turn,'}, "with an empty turn"),
    Wrong("counts blocks", {"if text.strip():": "if reply.content:"}, "a thinking block but no text"),
    Wrong("empty counts as done", {'"empty"': '"done"'}, 'That is "empty"'),
    Wrong("answers no calls", {'"tool_use" if calls': '"tool_use"'}, "instead of sending an empty message"),
    Wrong(
        "stops on a keyword",
        {"match reply.stop_reason": 'match "end_turn" if "DONE" in text else reply.stop_reason'},
        "The reply said DONE",
    ),
]
