from solutions import Wrong

ALSO_RIGHT = """
def answer_calls(response, handlers):
    answers = []
    for block in reversed(response.content):
        if block.type == "tool_use":
            said = [{"type": "text", "text": handlers[block.name](**block.input)}]
            answers.append(dict(type="tool_result", tool_use_id=block.id, content=said, is_error=False))
    turn = dict(role="assistant", content=[block.to_dict() for block in response.content])
    return [turn, dict(role="user", content=answers)]
"""

KEPT, RESULTS = '"content": response.content', '"content": results'
RUN = "handlers[call.name](**call.input)"

WRONG = [
    Wrong(
        "keeps only the text",
        {KEPT: '"content": [block for block in response.content if block.type == "text"]'},
        "points at a call that you removed",
    ),
    Wrong("keeps only the calls", {KEPT: '"content": calls'}, "Thinking and text must go back too"),
    Wrong("uses a tool role", {'"role": "user"': '"role": "tool"'}, "Results travel in a user message"),
    Wrong(
        "loses the signature",
        {KEPT: '"content": [block.model_dump(exclude={"signature"}) for block in response.content]'},
        "unchanged and in order",
    ),
    Wrong("adds a note", {RESULTS: RESULTS + ' + [{"type": "text", "text": "Go on."}]'}, "and nothing else"),
    Wrong("answers the first call", {"in calls": "in calls[:1]"}, "Each call needs one result"),
    Wrong("passes the input whole", {"**call.input": "call.input"}, "as keyword arguments"),
    Wrong("runs each call twice", {RUN: f"{RUN} and {RUN}"}, "exactly once"),
    Wrong("hard-codes the result", {RUN: '"4C"'}, "what the handler returned"),
]
