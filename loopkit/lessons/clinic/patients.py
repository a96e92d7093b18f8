"""The 22 patients. docs/symptoms.md lists them too, and a test keeps it in step."""

from dataclasses import replace

from loopkit.kit import (
    Json,
    Scenario,
    blocks_of,
    call,
    future_stop_reason,
    normal,
    overloaded,
    quiet_end_turn,
    refusal,
    say,
)
from loopkit.lessons.clinic import cures
from loopkit.lessons.clinic.patient import Patient
from loopkit.lessons.clinic.visit import Visit, past_lookup
from loopkit.lessons.toolbox import ORDER_TOOLS, definition, get_customer, get_order, get_weather

# Lines of the healthy loop that several bugs replace.
CAP = "MAX_CALLS = 6"
ADD_QUESTION = 'messages.append({"role": "user", "content": question})'
SEND = "reply = client.messages.create(messages=messages, **request)"
ADD_REPLY = 'messages.append({"role": "assistant", "content": reply.content})'
FINISH = f"""if reply.stop_reason == "end_turn":
    if text:
        {ADD_REPLY}
    return text"""
GIVE_UP = """if reply.stop_reason != "tool_use":
    raise RuntimeError(f"No answer: {reply.stop_reason}")"""
FINISH_UNLESS_CALLED = FINISH.replace('== "end_turn"', '!= "tool_use"')
FIND_CALLS = 'calls = [block for block in reply.content if block.type == "tool_use"]'
RUN_CALLS = "results = [result_of(call, handlers) for call in calls]"
ADD_RESULTS = 'messages.append({"role": "user", "content": results})'
ADD_BOTH = f"{ADD_REPLY}\n{ADD_RESULTS}"

OSLO, LIMA, CAIRO = (f"What is the weather in {city}?" for city in ("Oslo", "Lima", "Cairo"))
ONE_LOOKUP = Visit([OSLO], [get_weather("Oslo")])
HELLO_AND_LOOKUP = Visit(["Hello", OSLO], [get_weather("Oslo")])
TWO_LOOKUPS = Visit([OSLO, LIMA], [get_weather("Lima")])

NOTE_TOOL = definition("save_note", "Save a note for the user.", text="The whole text of the note.")
EMAIL_TOOL = definition("send_email", "Send an email.", to="The address.", body="What to say.")
REPORT = (
    "The outage began at 09:12, when a certificate expired on the payments gateway. Retries from the mobile "
    "application quadrupled the traffic, and the queue overflowed within minutes. Engineers replaced the "
    "certificate at 09:47, and the backlog had cleared by 10:30. Expiry dates are now monitored, and the "
    "application waits longer between its attempts."
)


def save_note(text: str) -> str:
    return f"Saved {len(text)} characters."


def order_with_audit_log(order_id: str) -> str:
    return get_order(order_id) + "\nAudit log:" + "\nviewed by the warehouse, nothing changed" * 600


def customer_with_orders(customer_id: str) -> str:
    return get_customer(customer_id) + ". Past orders: " + "bread, milk, " * 2000


def email_visit(failures: int, answer: list[str]) -> Visit:
    return Visit(
        ["Email ada@example.com saying the build is green"],
        answer,
        [EMAIL_TOOL],
        {"send_email": lambda to, body: "Sent."},
        scenarios=[normal(), *[overloaded()] * failures],
    )


def _busy_after_a_tool(request: Json) -> Json:
    has_run = any(blocks_of(message, "tool_result") for message in request["messages"])
    return (overloaded() if has_run else normal()).respond(request)


LONG_CHAT = [message for number in range(6) for message in past_lookup(f"toolu_{number}")]
# This model rejects a request in which anything before a thinking block has changed.
THINKING_MODEL = {"model": "claude-sonnet-5-6"}
INTRODUCTION = [{"role": "user", "content": "My name is Ada."}, {"role": "assistant", "content": "Noted."}]
THINKING_ON = {"max_tokens": 2048, "thinking": {"type": "enabled", "budget_tokens": 1024}}
DEPOT_QUESTION = "When does the depot for order A-104 close?"
REDACTED = {"type": "redacted_thinking", "data": "c3RhZ2Vk"}

PATIENTS = [
    Patient(
        number=1,
        complaint="It forgets what I said",
        story="Each answer is polite, but a minute later it does not know my name.",
        bug={ADD_QUESTION: 'messages = [{"role": "user", "content": question}]'},
        visits=[Visit(["My name is Ada.", "I like trains.", "What is my name?"], ["Ada"], tools=())],
        places=["Request 2"],
        cause="Each question starts a new history",
        distractors=[22, 9, 15],
        giveaway="Every request holds one message, however long the chat is.",
        notebooks=["01-conversations"],
        goal="A later question can use what an earlier one said",
        hint="The caller passes `messages` in. What has happened to that list by the time of the request?",
        fix="Append the question to the chat's list, and send all of it.",
    ),
    Patient(
        number=2,
        complaint="It promises to check, then stops",
        story="A greeting works. If I ask for the weather, it says that it will look, and nothing follows.",
        bug={
            FINISH: 'if text:\n    messages.append({"role": "assistant", "content": text})\n    return text'
        },
        visits=[
            HELLO_AND_LOOKUP,
            replace(ONE_LOOKUP, scenarios=[say("Oslo is often wet.", call("get_weather", city="Oslo"))]),
        ],
        places=["Reply 2"],
        cause="Any reply with text is taken as final",
        distractors=[11, 9, 5],
        giveaway="The last stop reason is `tool_use`, no tool ran, and the user got the text "
        "before the call.",
        notebooks=["09-wrong-endings"],
        goal="A question that needs a lookup gets its answer",
        hint="A reply can hold text and a call. Which test decides that the run is over?",
        fix="Finish on `end_turn`, whatever blocks the reply holds.",
    ),
    Patient(
        number=3,
        complaint="Every lookup ends in a 400",
        story="It works until it needs a tool. The tool itself works: we can see it run.",
        bug={ADD_BOTH: ADD_RESULTS},
        visits=[HELLO_AND_LOOKUP],
        places=["Request 3", "Reply 2"],
        cause="The reply with the call is not stored",
        distractors=[14, 13, 17],
        giveaway="A result follows the question directly, with no call before it.",
        notebooks=["06-returning-results"],
        goal="The request that carries a result is accepted",
        hint=(
            "A round of tools should add two messages to the history. Count the messages that this loop adds."
        ),
        fix="Append the assistant's whole reply, and then the results of its calls.",
    ),
    Patient(
        number=4,
        complaint="It repeats one lookup",
        story="The weather service gets the same question many times. Our users get an error.",
        bug={
            ADD_BOTH: 'history = [*messages, {"role": "assistant", "content": reply.content}]\n'
            'history.append({"role": "user", "content": results})'
        },
        visits=[ONE_LOOKUP],
        places=["Request 2", "Reply 1"],
        cause="Neither call nor result is ever stored",
        distractors=[21, 3, 17],
        giveaway="The requests are identical, so the input tokens stay the same.",
        notebooks=["09-wrong-endings"],
        goal="One lookup leads to an answer",
        hint="Which list gets the new messages, and which list is sent?",
        fix="Append the reply and its results to the list that the next request sends.",
    ),
    Patient(
        number=5,
        complaint="It says nothing after a tool",
        story="Since last week's release, some lookups give an empty answer. There is no error anywhere.",
        bug={
            ADD_RESULTS: 'reminder = {"type": "text", "text": "Remember to keep it short."}\n'
            'messages.append({"role": "user", "content": [*results, reminder]})'
        },
        visits=[ONE_LOOKUP, replace(ONE_LOOKUP, request=THINKING_MODEL)],
        effect=[normal(), quiet_end_turn()],
        staged=(
            "The empty reply is staged. The documentation says that it can happen, but a live model often "
            "answers normally."
        ),
        places=["Request 2"],
        cause="The loop adds text after the results",
        distractors=[15, 18, 11],
        giveaway="Text follows the result, and the next reply is an empty `end_turn`.",
        notebooks=["06-returning-results"],
        goal="Results are sent with no text after them",
        cure=cures.results_travel_alone,
        hint="The reminder applies to the whole chat. Where do such instructions belong?",
        fix=(
            "Send the results with no text after them. Put the reminder in `system` in every request, "
            "including the first."
        ),
    ),
    Patient(
        number=6,
        complaint="The second city is missing",
        story="If I ask about two cities, the answer has only one. Every request gets a 200.",
        bug={
            f"{FIND_CALLS}\n{RUN_CALLS}\n{ADD_BOTH}": """\
call = next(block for block in reply.content if block.type == "tool_use")
messages.append({"role": "assistant", "content": [call]})
messages.append({"role": "user", "content": [result_of(call, handlers)]})"""
        },
        visits=[Visit(["What is the weather in Oslo and Lima?"], [get_weather("Oslo"), get_weather("Lima")])],
        effect=[normal(), say(f"In Oslo it is {get_weather('Oslo')}.")],
        staged=(
            "The last reply is staged. A live model might call the tool again, which costs you one more "
            "request."
        ),
        places=["Request 2", "Reply 1"],
        cause="Only the first call is kept and run",
        distractors=[11, 7, 16],
        giveaway="A reply has two calls, and the next request holds only one of them.",
        notebooks=["08-parallel-calls"],
        goal="Every call of a reply is answered in the next message",
        cure=cures.calls_are_answered_together,
        hint="`next(...)` stops at the first match. There is no 400, because the other call is not stored.",
        fix="Store the whole reply, run every call, and send all the results in one message.",
    ),
    Patient(
        number=7,
        complaint="Easy questions raise an error",
        story="It answers a greeting, but one lookup ends in an error, although the tool runs.",
        bug={CAP: "MAX_CALLS = 1"},
        visits=[HELLO_AND_LOOKUP],
        places=["Reply 2"],
        cause="The cap allows only a single request",
        distractors=[2, 4, 21],
        giveaway="The tool ran, but no request ever carried its result.",
        notebooks=["07-the-loop"],
        goal="A question that needs a lookup gets its answer",
        hint="How many requests does one lookup take? And three lookups, one after another?",
        fix=(
            "N rounds of tools take N + 1 requests. Keep the cap, and set it well above the number that a "
            "question needs."
        ),
    ),
    Patient(
        number=8,
        complaint="Empty records, and no errors",
        story="The nightly job reports complete success. A few of its records are empty.",
        bug={f"{FINISH}\n{GIVE_UP}": FINISH_UNLESS_CALLED},
        visits=[
            Visit(
                ["Who sent letter 1?", "Who sent letter 2?", "Who sent letter 3?"],
                scenarios=[say("Ada Byron."), refusal(), say("Grace Murray.")],
            ),
            Visit(["Who sent letter 4?"], then=future_stop_reason()),
        ],
        staged="The replies are staged.",
        places=["Reply 2"],
        cause="Any ending except a call counts as done",
        distractors=[5, 15, 18],
        giveaway=(
            "A reply has the status 200 and the stop reason `refusal`. Its empty text is returned as the "
            "answer."
        ),
        notebooks=["14-refusals"],
        goal="Only `end_turn` is returned as an answer; other endings raise, even unknown ones",
        hint="Look at the `if` above `return text`. For which stop reasons is its condition true?",
        fix=(
            "Return only on `end_turn`. Raise an exception for every stop reason that the loop does not "
            "handle."
        ),
    ),
    Patient(
        number=9,
        complaint="Summaries end in the middle of a word",
        story="Short summaries are fine. Long ones stop early, and are saved as if they were finished.",
        bug={'reply.stop_reason == "end_turn"': 'reply.stop_reason in ("end_turn", "max_tokens")'},
        visits=[
            Visit(
                ["Summarise Monday's report.", "Summarise Tuesday's report."],
                request={"max_tokens": 42},
                scenarios=[say("Nothing happened on Monday.")],
                then=say(REPORT),
            ),
            Visit(
                ["Summarise the year."],
                request={"max_tokens": 42},
                then=say(REPORT, stop_reason="max_tokens"),
            ),
        ],
        staged="The text that the model tries to write is staged.",
        places=["Reply 2"],
        cause="A cut-off reply is taken as complete",
        distractors=[13, 12, 7],
        giveaway="The stop reason is `max_tokens`, and the output tokens equal the limit.",
        notebooks=["15-truncation"],
        goal="A cut-off reply is never returned as the answer",
        hint="Two stop reasons lead to `return text`. Does each of them mean that the model had finished?",
        fix=(
            "On `max_tokens`, raise an exception or send the request again with a larger limit. Always test "
            "for this stop reason, because a reply can reach even a large limit."
        ),
    ),
    Patient(
        number=10,
        complaint="The error handler never runs",
        story=(
            "We send an alert when the model refuses. No alert has ever been sent, but some users get "
            "unfinished answers."
        ),
        bug={
            CAP: f"import anthropic\n\n{CAP}",
            SEND: f"""try:
    {SEND}
except anthropic.APIStatusError as error:
    raise RuntimeError("No answer: the model refused") from error""",
            f"{FINISH}\n{GIVE_UP}": f"""if reply.stop_reason == "max_tokens":
    raise RuntimeError("No answer: it was cut off")
{FINISH_UNLESS_CALLED}""",
        },
        visits=[
            Visit(["Hello", "Describe the attachment."], scenarios=[normal()], then=refusal("It sets out"))
        ],
        staged="The refusal is staged.",
        places=["Reply 2"],
        cause="The code expects a refusal to raise",
        distractors=[22, 18, 7],
        giveaway="Every status is 200, even for the refusal, so the SDK raises nothing.",
        notebooks=["17-errors-and-retries", "14-refusals"],
        goal="After a refusal, `ask` raises an exception and does not return the unfinished text",
        hint=(
            "The SDK raises `APIStatusError` only for a status of 400 or above. In which field does a "
            "refusal arrive?"
        ),
        fix="Look for a refusal in `stop_reason`, and keep `except` for failed requests.",
    ),
    Patient(
        number=11,
        complaint="It stopped sending batches",
        story="Early in a chat it looks up several cities at once. Later it looks them up one at a time.",
        bug={
            ADD_RESULTS: 'for result in results:\n    messages.append({"role": "user", "content": [result]})'
        },
        visits=[
            Visit(
                ["What is the weather in Oslo and Lima?", "What is the weather in Cairo and Quito?"],
                [get_weather("Quito")],
            )
        ],
        effect=[normal(), normal(), say(call("get_weather", city="Cairo"))],
        staged=(
            "The single call in reply 3 is staged. The documentation warns that a model may stop making "
            "several calls at once, but a live model does not always stop."
        ),
        places=["Request 2"],
        cause="Each result gets a message of its own",
        distractors=[6, 5, 21],
        giveaway="The results of one reply are in several user messages, one after another.",
        notebooks=["08-parallel-calls", "11-one-at-a-time"],
        goal="Every call of a reply is answered in the next message",
        cure=cures.calls_are_answered_together,
        hint=(
            "The model copies the pattern that it sees in the history. How many messages does this loop use "
            "for the results of one reply?"
        ),
        fix="Put all the results of one reply in one user message.",
    ),
    Patient(
        number=12,
        complaint="The bill is too high",
        story="The answers are right. But each answer costs several times what we estimated.",
        bug={'if len(output) > 2000:\n    output = output[:2000] + " [the rest was cut]"\nreturn': "return"},
        visits=[
            Visit([DEPOT_QUESTION], ["closes at"], ORDER_TOOLS, {"get_order": order_with_audit_log}),
            Visit([DEPOT_QUESTION], ["closes at"], ORDER_TOOLS, {"get_customer": customer_with_orders}),
        ],
        places=["Request 2"],
        cause="A very long result is stored whole",
        distractors=[17, 22, 11],
        giveaway="The input tokens rise sharply after one result, and stay high.",
        notebooks=["01-conversations"],
        goal=f"The answer is still found, no request takes over {cures.MOST_INPUT_TOKENS:,} input tokens, "
        "and a shortened result says that it was cut",
        cure=cures.input_stays_small,
        hint="The model needs only the start of that result. Where does a tool's output enter the history?",
        fix="Shorten a long result before you first send it, and add a note that says that it was cut.",
    ),
    Patient(
        number=13,
        complaint="Long chats fail",
        story=(
            "The first few questions always work. Then a question gets a 400, although it is no harder than "
            "the others."
        ),
        bug={"create(messages=messages,": "create(messages=messages[-7:],"},
        visits=[
            Visit([OSLO, LIMA, CAIRO], [get_weather("Cairo")]),
            Visit([LIMA], [get_weather("Lima")], history=LONG_CHAT),
            Visit([OSLO, LIMA, CAIRO], [get_weather("Cairo")], request=THINKING_MODEL),
        ],
        places=["Request 5"],
        cause="Only the newest few messages are sent",
        distractors=[3, 14, 17],
        giveaway="The history starts with a result whose call was removed.",
        notebooks=["15-truncation"],
        goal=(
            "Every request starts with a question, in short and long chats. You may send the whole "
            "history or trim it. The check also runs a chat that has thinking blocks"
        ),
        cure=cures.requests_open_on_a_question,
        last_check=cures.a_full_window_opens_on_a_question,
        hint=(
            "A slice keeps a fixed number of messages, so it can separate a call from its result. Is this "
            "chat so long that it needs a trim?"
        ),
        fix=(
            "Send the whole history while it fits in the context window. If you must trim, cut at a "
            "question and remove every thinking block."
        ),
    ),
    Patient(
        number=14,
        complaint="After Cancel, every message fails",
        story="A user stopped a slow lookup. Since then that chat always fails, but new chats work.",
        bug={f"{FIND_CALLS}\n{RUN_CALLS}\n{ADD_REPLY}": f"{ADD_REPLY}\n{FIND_CALLS}\n{RUN_CALLS}"},
        visits=[
            Visit([OSLO, "Hello", LIMA], [get_weather("Lima")], mishaps={1: KeyboardInterrupt}),
            Visit([OSLO, "What is my name?"], ["Ada"], history=INTRODUCTION, mishaps={1: KeyboardInterrupt}),
        ],
        staged="Cancel is staged, as a `KeyboardInterrupt` inside the tool.",
        places=["Request 2", "Reply 1"],
        cause="A call is stored without its result",
        distractors=[3, 18, 15],
        giveaway="Every question gets the same 400, which names the id of the same call.",
        notebooks=["06-returning-results"],
        goal=(
            "The `KeyboardInterrupt` still reaches the caller of `ask`, and the chat then continues with "
            "its earlier messages"
        ),
        cure=cures.cancel_gets_through,
        hint="Suppose that the line which runs the tools never finishes. What does `messages` end with?",
        fix=(
            "Give an error result to each call that has no result. The history then shows that the tool may "
            "have run. If the tools only read, you can instead store calls and results together, after the "
            "tools have run."
        ),
    ),
    Patient(
        number=15,
        complaint="It worked, then the next question failed",
        story="The note was saved, but the agent said nothing. Every question after that gets a 400.",
        bug={
            f"if text:\n    {ADD_REPLY}": (
                'said = [{"type": "text", "text": text}]\n'
                'messages.append({"role": "assistant", "content": said})'
            )
        },
        visits=[
            Visit(
                ["Save a note: buy milk", "Thanks"],
                tools=[NOTE_TOOL],
                handlers={"save_note": save_note},
                scenarios=[normal(), quiet_end_turn()],
            )
        ],
        staged="The empty reply is staged. A live model sometimes has nothing to add.",
        places=["Request 3", "Reply 2"],
        cause="An empty reply is saved as empty text",
        distractors=[5, 14, 18],
        giveaway="An assistant turn holds a text block with no text in it.",
        notebooks=["09-wrong-endings"],
        goal="The chat continues after an empty reply, with no empty turn in its history",
        cure=cures.no_turn_is_empty,
        hint="What is `text` when a reply has no blocks, and where does the loop store it?",
        fix=(
            "Leave an empty reply out of the history. The API accepts one user message directly after "
            "another."
        ),
    ),
    Patient(
        number=16,
        complaint="It leaves out an argument",
        story="The schema of `save_note` requires `text`. For long notes, the model does not send it.",
        bug={
            f"{FINISH}\n{GIVE_UP}\n{FIND_CALLS}": f"""{FINISH}
{FIND_CALLS}
if not calls:
    raise RuntimeError(f"No answer: {{reply.stop_reason}}")"""
        },
        visits=[
            Visit(
                ["Save a note: buy milk", f"Save a note: {REPORT}", "Thanks"],
                tools=[NOTE_TOOL],
                handlers={"save_note": save_note},
                request={"max_tokens": 70},
            ),
            replace(
                email_visit(0, []),
                request={"max_tokens": 70},
                scenarios=[say(call("send_email", to="ada@example.com", body=REPORT))],
            ),
            replace(
                email_visit(0, []),
                request={"max_tokens": 70},
                scenarios=[],
                then=say(
                    call("send_email", to="ada@example.com", body="The build"), stop_reason="max_tokens"
                ),
            ),
        ],
        places=["Reply 3", "Request 4"],
        cause="A call runs although it was cut off",
        distractors=[19, 20, 6],
        giveaway="A call has an empty input, in a reply that stopped at `max_tokens`.",
        notebooks=["15-truncation"],
        goal="A cut-off call is never run, and the chat works afterwards",
        cure=cures.only_whole_calls_run,
        hint=(
            "This loop runs tools whenever it finds a call. Which field of the reply should the loop read "
            "first?"
        ),
        fix=(
            "Run calls only when the stop reason is `tool_use`. Discard a cut-off reply. Then raise an "
            "exception, or send the request again with a larger limit."
        ),
    ),
    Patient(
        number=17,
        complaint="The second question is rejected",
        story="The first question always works. If the answer needed a tool, the next question gets a 400.",
        bug={
            ADD_QUESTION: f"{ADD_QUESTION}\nresults = []",
            "if text:": f"# Save the turn's end for next time.\nif results:\n    {ADD_RESULTS}\nif text:",
        },
        visits=[TWO_LOOKUPS],
        places=["Request 3"],
        cause="The last results are stored two times",
        distractors=[11, 22, 3],
        giveaway="Two results carry the id of one call.",
        notebooks=["06-returning-results"],
        goal="A second question works after one that used a tool",
        hint="Find every line that adds `results` to the history.",
        fix="Write each message to the history once, in one place.",
    ),
    Patient(
        number=18,
        complaint="It fails only when a tool times out",
        story=(
            "We catch tool errors and report them to the model. That works for every error except a timeout."
        ),
        bug={'f"{type(error).__name__}: {error}"': "str(error)"},
        visits=[Visit([OSLO, LIMA], ["Lima"], mishaps={2: TimeoutError})],
        staged="The timeout is staged.",
        places=["Request 4"],
        cause="A failure is reported with empty text",
        distractors=[14, 15, 10],
        giveaway="A result has `is_error` set and empty content.",
        notebooks=["12-tool-errors"],
        goal="The model is told that the tool timed out, in a result that has `is_error`",
        cure=cures.failure_is_flagged,
        hint="Try `str(TimeoutError())` in a cell.",
        fix="Put the name of the exception's class in the result, so that the result is never empty.",
    ),
    Patient(
        number=19,
        complaint="It worked with another vendor",
        story="We changed the client and the tool definitions. Plain chat works, but lookups do not.",
        bug={
            CAP: f"import json\n\n{CAP}",
            ADD_BOTH: """\
blocks = [call.to_dict() | {"input": json.dumps(call.input)} for call in calls]
messages.append({"role": "assistant", "content": blocks})
for call, result in zip(calls, results, strict=True):
    output = result["content"]
    messages.append({"role": "tool", "tool_call_id": call.id, "content": output})""",
        },
        visits=[HELLO_AND_LOOKUP],
        places=["Request 3"],
        cause="The history has another API's format",
        distractors=[3, 11, 20],
        giveaway="A message has the role `tool`, and a call's arguments are a string.",
        notebooks=["06-returning-results"],
        goal="The request that carries a result is accepted",
        hint="There are two faults, and the API names one at a time. `results` already has the right format.",
        fix="Send the reply's blocks back unchanged. Then send `tool_result` blocks in a `user` message.",
    ),
    Patient(
        number=20,
        complaint="Turning on thinking broke it",
        story="The loop ran for months. We added `thinking` to the request, and now each lookup is a 400.",
        bug={
            ADD_BOTH: f"""fields = {{"type", "text", "thinking", "id", "name", "input"}}
blocks = [block.model_dump(include=fields) for block in reply.content]
messages.append({{"role": "assistant", "content": blocks}})
{ADD_RESULTS}"""
        },
        visits=[
            replace(ONE_LOOKUP, request=THINKING_ON),
            replace(
                ONE_LOOKUP, request=THINKING_ON, scenarios=[say(REDACTED, call("get_weather", city="Oslo"))]
            ),
        ],
        places=["Request 2"],
        cause="Blocks are rebuilt and lose a field",
        distractors=[19, 16, 21],
        giveaway="A thinking block goes back without its signature.",
        notebooks=["03-content-blocks", "06-returning-results"],
        goal="Thinking stays on, and every block goes back unchanged",
        cure=cures.thinking_goes_back,
        hint="Compare the fields that this loop copies with the field that the error asks for.",
        fix=(
            "Append `reply.content` as it is. Code that copies only known fields fails when the API adds a "
            "new type of block."
        ),
    ),
    Patient(
        number=21,
        complaint="It never answers",
        story="It sometimes guessed, so we made it use its tools. Now it only uses tools.",
        bug={ADD_QUESTION: f'{ADD_QUESTION}\nrequest["tool_choice"] = {{"type": "any"}}'},
        visits=[ONE_LOOKUP],
        places=["Request 2", "Request 1"],
        cause="A tool call is forced on every request",
        distractors=[4, 7, 2],
        giveaway="The history grows as it should, but every stop reason is `tool_use`.",
        notebooks=["10-tool-choice"],
        goal="One lookup leads to an answer",
        hint="When `tool_choice` is `any`, what may the model do after it gets the result?",
        fix="Force a call only in the first request. Use `auto` in the later requests.",
    ),
    Patient(
        number=22,
        complaint="The email was sent twice",
        story=(
            "It happens only when the API is busy. The agent says that it sent one email, but Ada receives "
            "two."
        ),
        bug={
            CAP: f"import anthropic\n\n{CAP}",
            "def ask(": """\
def ask(client, messages, question, handlers, **request):
    before = len(messages)
    try:
        return run(client, messages, question, handlers, **request)
    except anthropic.OverloadedError:
        del messages[before:]
        return run(client, messages, question, handlers, **request)


def run(""",
        },
        visits=[
            email_visit(3, []),
            email_visit(1, ["Sent."]),
            replace(email_visit(0, []), scenarios=[], then=Scenario("busy_after_a_tool", _busy_after_a_tool)),
        ],
        staged="The 529s are staged.",
        places=["Request 5", "Reply 4"],
        cause="A retry starts the whole run again",
        distractors=[4, 17, 10],
        giveaway="After the 529s, the history holds only the question again.",
        notebooks=["17-errors-and-retries"],
        goal="Only one email is sent, even if the API stays busy. After a single 529, the run still finishes",
        cure=cures.one_email,
        hint=(
            "Requests 3 and 4 are the SDK's retries, which do not run any tool again. `ask` has a retry of "
            "its own. What does that retry repeat?"
        ),
        fix="Retry only the request that failed, or let the SDK retry it. Never retry the whole run.",
    ),
]

BY_NUMBER = {patient.number: patient for patient in PATIENTS}
