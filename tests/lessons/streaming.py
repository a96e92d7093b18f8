from support.lesson_cases import Claim, Wrong

PREDICTIONS = {
    "first": "It is not caught, after 1 request",
    "second": "Returns a call that lacks `amount`",
}


def failure(name, shows):
    return Claim(f"this is what follows {name}", "investigate", shows, moves={"Staged failure": name})


CLAIMS = [
    Claim(
        "blocks start and stop, and the stop reason comes late",
        "events",
        "^message_start (content_block_start .*?content_block_stop ){2}message_delta.*tool_use.*_stop$",
    ),
    Claim("the joined pieces are JSON", "pieces", r"""'\{"order[^}]*', '.*'amount': 5\}$"""),
    Claim("text comes in pieces", "helper", r"\|.*\|.*end_turn"),
    Claim(
        "the overload is a plain status error",
        "first",
        "I am sorry.*Requests: 1.*APIStatusError.*overloaded_error",
    ),
    Claim("half a call has no stop reason", "second", r"None \[.*'text', \{'order': 'A-104'\}\]"),
    Claim("a whole stream has message_stop", "investigate", "✓.*message_stop.*Stop reason tool_use"),
    failure("a 529 before the stream", "529, 529, 529 Raised OverloadedError"),
    failure("an error event", "^(?!.*message_stop).*Statuses 200 Raised APIStatusError"),
    failure("a broken connection", "^(?!.*message_stop).*Statuses 200 Raised APIConnectionError"),
    failure("an early end", "^(?!.*message_stop).*✗.*Statuses 200 Raised nothing"),
    Claim("the broken stream pays too much", "modify", "Broken stream Refunded for A-104: the whole price"),
    Claim(
        "the stop reason prevents it",
        "modify",
        "^Broken stream Whole stream Refunded for A-104: 5$",
        edits={'== "tool_use"': '== "tool_use" == reply.stop_reason'},
    ),
    Claim("only a whole stream returns", "two-places", r"→ tool_use .*ConnectionError\] → None .*\. → None$"),
    Claim("the refund is paid once", "in-the-loop", r"Starting again.*done, with refunds: \[\{[^}]*: 5\}\]$"),
]

ALSO_RIGHT = """
from time import sleep
import anthropic

def once(stream, show):
    try:
        for piece in stream.text_stream:
            show(piece)
        message = stream.get_final_message()
    except (anthropic.APIStatusError, anthropic.APIConnectionError, AssertionError):
        return None
    return message if message.stop_reason is not None else None

def send(client, show, left=2, **request):
    with client.messages.stream(**request) as stream:
        message = once(stream, show)
    if message:
        return message
    assert left, "no whole stream"
    sleep(0.01)
    show("\\n[Starting again]\\n")
    return send(client, show, left - 1, **request)
"""

WRONG = [
    Wrong("shows the text so far", {"event.text": "event.snapshot"}, "each piece of the text once"),
    Wrong("shows the event", {"show(event.text)": "show(event)"}, "Give `show` a string"),
    Wrong("returns the blocks", {"event.message": "event.message.content"}, "as a `Message`"),
    Wrong("catches only a 529", {"APIError": "OverloadedError"}, "After an `error` event"),
    Wrong("catches only a status", {"APIError": "APIStatusError"}, "Catch `APIConnectionError` too"),
    Wrong(
        "trusts an early end",
        {"            except": "                return stream.get_final_message()\n            except"},
        "ended early",
    ),
    Wrong(
        "expects at least one event",
        {"            except": "                stream.get_final_message()\n            except"},
        "before its first event",
    ),
    Wrong("does not tell the user", {"show(RESTART)": "pass"}, "Call `show(RESTART)`"),
    Wrong("does not wait", {"time.sleep(attempt / 2)": "pass"}, "Wait with `time.sleep`"),
    Wrong("forgets an import", {"import time\n": ""}, "raised `NameError`"),
    Wrong("tries too often", {"range(3)": "range(4)"}, "three attempts in all"),
    Wrong("returns the error", {"raise ConnectionError": "return ConnectionError"}, "third broken stream"),
    Wrong(
        "retries on top of the SDK",
        {
            "from typing": "from contextlib import suppress\nfrom typing",
            "with client": "with suppress(APIError), client",
        },
        "inside the `with`",
    ),
    Wrong(
        "takes a cut-off for a broken stream",
        {'"message_stop":': '"message_stop" and event.message.stop_reason != "max_tokens":'},
        "the loop has a branch",
    ),
]
