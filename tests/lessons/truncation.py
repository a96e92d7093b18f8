from support.lesson_cases import Claim, Wrong, up_to

PREDICTIONS = {"first": "Cut off at the same length", "second": "A 400 about invalid thinking"}

CLAIMS = [
    Claim("prose stops at the limit", "cut-prose", "'max_tokens', 20"),
    Claim("the reader is told", "mark", r"\[incomplete: max_tokens\]"),
    Claim("a cut-off call loses its body", "whole-call", r"flooded'\} max_tokens \{'to': '[^']*'\}$"),
    Claim("running it sends an empty email", "careless", "Sent to ada@example.com: ''"),
    Claim("storing it breaks the next request", "stored", "400.*without `tool_result`"),
    Claim("the SDK limits max_tokens", "most-tokens", "Streaming is required"),
    Claim("the window cuts a reply too", "window", "incomplete: model_context_window_exceeded"),
    Claim("a higher limit leaves it full", "first", r"(model_context_window_exceeded: \d+ in, \d+ out ){2}"),
    Claim("each question has four messages", "history", r"3 assistant \['thinking', 'text'\] 4 user What"),
    Claim(
        "a change is accepted only without the thinking, and a result still needs its call",
        "edits-table",
        "none 200 200 .*question 400 200 .*result 400 400 .*prompt 400 200 .*tool 400 200$",
    ),
    Claim("a low limit comes first", "investigate", "! max_tokens:"),
    Claim("raising it finishes the reply", "investigate", "✓ end_turn", moves={"max_tokens": 600}),
    Claim(
        "a long history fills the window", "investigate", "! model_context", moves={"Words of history": 800}
    ),
    Claim("a longer one is rejected", "investigate", "✗.*too long", moves={"Words of history": 1050}),
    Claim("the whole chat leaves too little room", "modify", "^model_context_window_exceeded"),
    Claim("a plain cut is rejected", "modify", "400.*different conversation", {"= history": "= history[4:]"}),
    Claim(
        "one question fewer is not enough",
        "modify",
        "^model_context",
        edits={"history[4:]": "demo_without_thinking(history[4:])"},
    ),
    Claim("two questions fewer is", "modify", "^end_turn with 5", edits={"[4:]": "[8:]"}),
]

ALSO_RIGHT = up_to(15)

RETRY = 'case "max_tokens" if calls and'

WRONG = [
    Wrong(
        "runs the call",
        {'case "tool_use" if calls': 'case "tool_use" | "max_tokens" if calls'},
        "`save_note` ran without its text",
    ),
    Wrong(
        "stores the reply", {"text, drop_unfinished(messages)": "text, [*messages, turn]"}, "its open call"
    ),
    Wrong(
        "stores a cut-off search",
        {", usage, reply.stop_reason": " if calls else [*messages, turn], usage, reply.stop_reason"},
        "its search has no result",
    ),
    Wrong(
        "doubles for both",
        {RETRY: 'case "max_tokens" | "model_context_window_exceeded" if calls and'},
        "window was full",
    ),
    Wrong("doubles for prose", {RETRY: 'case "max_tokens" if'}, "Return the partial text"),
    Wrong("doubles for ever", {' and request["max_tokens"] < larger_limit': ""}, "Double the limit once"),
    Wrong("never tries again", {RETRY: 'case "never" if calls and'}, "Ask again with double"),
    Wrong(
        "adds a notice", {'"truncated", text,': '"truncated", text + " [cut]",'}, "partial text, unchanged"
    ),
    Wrong(
        "omits the paused text",
        {'"truncated", text,': '"truncated", split_reply(reply)[0],'},
        "starts with the paused text",
    ),
    Wrong(
        "drops the paused reply from the second try",
        {"= larger_limit\n": "= larger_limit; messages = drop_unfinished(messages)\n"},
        "do not use `drop_unfinished`",
    ),
    Wrong("doubles past the SDK's limit", {"21_333": "64_000"}, "The SDK refuses"),
    Wrong(
        "the second try is not counted",
        {
            "for _ in range(max_calls)": "while len(usage) < max_calls",
            "= larger_limit\n": "= larger_limit; max_calls += 1\n",
        },
        "The request with the higher limit counts",
    ),
]
