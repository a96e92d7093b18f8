from support.lesson_cases import Claim, Wrong, up_to

PREDICTIONS = {
    "first": "The paused reply, with nothing after it",
    "second": "A 200, and the answer lacks the name",
}

RESUMING = """for _ in range(4):
        if reply.stop_reason == "pause_turn":
            messages.append({"role": "assistant", "content": reply.content})
            reply = researcher.messages.create(**settings, messages=messages)
            text += "".join(block.text for block in reply.content if block.type == "text")
    print("""

CLAIMS = [
    Claim("a search needs one request", "one-search", "end_turn.*server_tool_use.*web_search_tool_result"),
    Claim("one reply can hold both kinds of call", "mixed", "server_tool_use.* tool_use.*get_weather"),
    Claim("the server pauses at its cap", "pause", "pause_turn"),
    Claim("a result for the server's call is rejected", "first", "result: 400.*unexpected `tool_use_id`"),
    Claim("so is a user message", "first", "go_on: 400.*without a corresponding"),
    Claim("asking again repeats the searches", "first", "again: 200, pause_turn, searches started: 3"),
    Claim("resuming repeats none", "first", "alone: 200, end_turn, searches started: 0, finished: 1"),
    Claim("without the earlier messages, the model does not know the name", "second", "have not been told"),
    Claim("resuming needs the server tool", "same-tools", "^400.*no `web_search` tool"),
    Claim("a search can wait beside a call", "delayed", r"'tool_use', \['server_tool_use', 'tool_use'\]"),
    Claim("its result opens the next reply", "delayed-result", r"'end_turn', \['web_search_tool_result'"),
    Claim(
        "an unfinished search must go before a new question",
        "repaired",
        "Pause: status 400[^:]*: 200.*Weather: status 400[^:]*: 200",
    ),
    Claim("ten searches need no pause", "investigate", "Pauses: 0", moves={"Searches": 10}),
    Claim("eleven do", "investigate", "Pauses: 1", moves={"Searches": 11}),
    Claim("no search runs a handler", "investigate", "Pauses: 3.*ran: 0", moves={"Searches": 35}),
    Claim(
        "a client call can follow a pause",
        "investigate",
        "ran: 1.*pause_turn.*tool_use.*end_turn",
        moves={"Ask for the weather too": True},
    ),
    Claim("one request gives a third of the answer", "modify", r"^pause_turn 'Ferries leave at 9\. '$"),
    Claim(
        "resuming gives all of it", "modify", "^end_turn 'Ferries.*Trains.*Buses", edits={"print(": RESUMING}
    ),
    Claim(
        "the whole history keeps the name", "second", "name is Ada", edits={"[latest,": "[*earlier, latest,"}
    ),
]

ALSO_RIGHT = up_to(13)

STORE = "messages.append(turn)"
RESULT = '{"type": "tool_result", "tool_use_id": reply.content[-1].id, "content": "Done."}'

WRONG = [
    Wrong("rebuilds the list", {STORE: "messages = [messages[-1], turn]"}, "Earlier messages are missing"),
    Wrong(
        "invents a result",
        {STORE: f'messages += [turn, {{"role": "user", "content": [{RESULT}]}}]'},
        "That id belongs to the server",
    ),
    Wrong("resumes once", {'case "pause_turn":': 'case "pause_turn" if len(usage) == 1:'}, "more than once"),
    Wrong(
        "says go on",
        {STORE: 'messages += [turn, {"role": "user", "content": "Go on."}]'},
        "add nothing of your own",
    ),
    Wrong("sends the same request", {STORE: "pass"}, "should end with the paused reply"),
    Wrong(
        "keeps the open search", {"drop_unfinished(messages)": "messages"}, "A search is left with no result"
    ),
    Wrong("returns the last part", {"paused_text + new_text": "new_text"}, "all three parts"),
    Wrong(
        "takes the paused text for an answer", {"if new_text.strip()": "if text.strip()"}, "reply's own text"
    ),
    Wrong("keeps dropped text", {'= True, ""': "= True, paused_text"}, "starts `text` again, without"),
    Wrong("forgets the container", {"if reply.container": "if False"}, "Reply 1 had a `container`"),
]
