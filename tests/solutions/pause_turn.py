from solutions import Wrong
from solutions.errors_and_retries import ALSO_RIGHT as ALSO_RIGHT

RESUME = "paused = turn\n"
RESULT = '{"type": "tool_result", "tool_use_id": reply.content[-1].id, "content": "Done."}'

WRONG = [
    Wrong("rebuilds the list", {RESUME: "messages, paused = messages[-1:], turn\n"}, "messages vanished"),
    Wrong(
        "invents a result",
        {RESUME: f'paused = [*turn, {{"role": "user", "content": [{RESULT}]}}]\n'},
        "That id belongs to the server",
    ),
    Wrong("resumes once", {'case "pause_turn":': 'case "pause_turn" if not paused:'}, "can pause as well"),
    Wrong(
        "says go on",
        {RESUME: 'paused = [*turn, {"role": "user", "content": "Go on."}]\n'},
        "add nothing of your own",
    ),
    Wrong("sends the same request", {RESUME: "pass\n"}, "should end with the paused reply"),
    Wrong("stores the pause at once", {RESUME: "messages += turn\n"}, "Leave the paused parts"),
]
