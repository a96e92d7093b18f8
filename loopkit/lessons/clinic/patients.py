"""The 22 patients. docs/symptoms.md lists them too, and a test keeps it in step."""

from dataclasses import replace

from loopkit.kit import Json, call, future_stop_reason, normal, overloaded, quiet_end_turn, refusal, say
from loopkit.lessons.clinic import cures
from loopkit.lessons.clinic.patient import Patient
from loopkit.lessons.clinic.visit import Visit
from loopkit.lessons.toolbox import ORDER_TOOLS, definition, get_order, get_weather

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


def email_visit(failures: int, answer: list[str]) -> Visit:
    return Visit(
        ["Email ada@example.com saying the build is green"],
        answer,
        [EMAIL_TOOL],
        {"send_email": lambda to, body: "Sent."},
        scenarios=[normal(), *[overloaded()] * failures],
    )


def past_lookup(call_id: str) -> list[Json]:
    return [
        {"role": "user", "content": OSLO},
        {"role": "assistant", "content": [call("get_weather", city="Oslo") | {"id": call_id}]},
        {"role": "user", "content": [{"type": "tool_result", "tool_use_id": call_id, "content": "4C"}]},
        {"role": "assistant", "content": "It is 4C."},
    ]


LONG_CHAT = [message for number in range(30) for message in past_lookup(f"toolu_{number}")]

PATIENTS = [
    Patient(
        number=1,
        complaint="It forgets what I said",
        story="Each answer is polite enough, but a minute later it is as if we had never met.",
        bug={ADD_QUESTION: 'messages = [{"role": "user", "content": question}]'},
        visits=[Visit(["My name is Ada.", "I like trains.", "What is my name?"], ["Ada"])],
        places=["Request 2"],
        cause="Each question starts a fresh history",
        distractors=[22, 9, 15],
        giveaway="Every request holds one message, however long the chat has run.",
        notebooks=["01-conversations"],
        goal="A later question can use what an earlier one said",
        hint="The caller passes `messages` in. What has happened to that list by the time of the request?",
        fix="Append the question to the chat's list, and send all of it.",
    ),
    Patient(
        number=2,
        complaint="It promises to check, then quits",
        story="Small talk is fine. Ask for anything real, and you get an announcement and nothing more.",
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
        giveaway="The last stop reason is `tool_use`, no tool ran, and the user got the preamble.",
        notebooks=["09-wrong-endings"],
        goal="A question that needs a lookup gets its answer",
        hint="A reply can hold text and a call. Which test decides that the run is over?",
        fix="Finish on `end_turn`, whatever blocks the reply holds.",
    ),
    Patient(
        number=3,
        complaint="Every lookup ends in a 400",
        story="It chats happily until it needs a tool. The tool itself works: we can see it run.",
        bug={ADD_BOTH: ADD_RESULTS},
        visits=[HELLO_AND_LOOKUP],
        places=["Request 3", "Reply 2"],
        cause="The reply with the call is not stored",
        distractors=[14, 13, 17],
        giveaway="A result follows the question directly, with no call before it.",
        notebooks=["06-returning-results"],
        goal="The request that carries a result is accepted",
        hint="A round of tools adds two messages to the history. Count the ones that this loop adds.",
        fix="Append the assistant's reply, whole, before its results.",
    ),
    Patient(
        number=4,
        complaint="One lookup, over and over",
        story="The weather service says that we ask it the same thing in bursts. Our users get an error.",
        bug={
            ADD_BOTH: 'history = [*messages, {"role": "assistant", "content": reply.content}]\n'
            'history.append({"role": "user", "content": results})'
        },
        visits=[ONE_LOOKUP],
        places=["Request 2", "Reply 1"],
        cause="Neither call nor result is ever stored",
        distractors=[21, 3, 17],
        giveaway="The requests are identical, so the input tokens stay flat.",
        notebooks=["09-wrong-endings"],
        goal="One lookup leads to an answer",
        hint="Which list gets the new messages, and which list is sent?",
        fix="Append the reply and its results to the list that the next request sends.",
    ),
    Patient(
        number=5,
        complaint="It goes silent after a tool",
        story="Since last week's release, some lookups come back blank. There is no error anywhere.",
        bug={
            ADD_RESULTS: 'reminder = {"type": "text", "text": "Remember to keep it short."}\n'
            'messages.append({"role": "user", "content": [*results, reminder]})'
        },
        visits=[ONE_LOOKUP],
        effect=[normal(), quiet_end_turn()],
        staged="The silence is staged. It is a documented risk, and a live model often answers anyway.",
        places=["Request 2"],
        cause="The loop adds text after the results",
        distractors=[15, 18, 11],
        giveaway="Text trails the result, and the next reply is an empty `end_turn`.",
        notebooks=["06-returning-results"],
        goal="Results go back with no text after them",
        cure=cures.results_travel_alone,
        hint="The reminder is a standing instruction. Where do those belong?",
        fix="Send the results alone, and put standing instructions in `system`.",
    ),
    Patient(
        number=6,
        complaint="The second city is missing",
        story="Ask about two places and you hear about one. Every request gets a 200.",
        bug={
            f"{FIND_CALLS}\n{RUN_CALLS}\n{ADD_BOTH}": """\
call = next(block for block in reply.content if block.type == "tool_use")
messages.append({"role": "assistant", "content": [call]})
messages.append({"role": "user", "content": [result_of(call, handlers)]})"""
        },
        visits=[Visit(["What is the weather in Oslo and Lima?"], [get_weather("Oslo"), get_weather("Lima")])],
        effect=[normal(), say(f"In Oslo it is {get_weather('Oslo')}.")],
        staged="The last reply is staged. A live model might ask again, which costs you a round.",
        places=["Request 2", "Reply 1"],
        cause="Only the first call is kept and run",
        distractors=[11, 7, 16],
        giveaway="Two calls arrive, and the next request shows only one of them.",
        notebooks=["08-parallel-calls"],
        goal="Every call of a reply is answered in the next message",
        cure=cures.calls_are_answered_together,
        hint="`next(...)` stops at the first match. The API cannot object, as the other call is dropped too.",
        fix="Store the whole reply, run every call, and send all the results in one message.",
    ),
    Patient(
        number=7,
        complaint="Easy questions raise",
        story="It says hello, but a single lookup is too much for it, although the tool does run.",
        bug={CAP: "MAX_CALLS = 1"},
        visits=[HELLO_AND_LOOKUP],
        places=["Reply 2"],
        cause="The cap allows only one model call",
        distractors=[2, 4, 21],
        giveaway="The tool ran, but no request ever carried its result.",
        notebooks=["07-the-loop"],
        goal="A question that needs a lookup gets its answer",
        hint="How many model calls does one lookup take? And three lookups in a row?",
        fix="N rounds of tools take N + 1 calls. Set the cap well above that, and keep it.",
    ),
    Patient(
        number=8,
        complaint="Blank records, no errors",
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
        cause="Any ending but a call counts as done",
        distractors=[5, 15, 18],
        giveaway="A 200 stops with `refusal`, and its lack of text is returned as the answer.",
        notebooks=["14-refusals"],
        goal="Only `end_turn` is returned as an answer; other endings raise, even unknown ones",
        hint="List the stop reasons that pass the test in front of `return text`.",
        fix="Return on `end_turn` alone, and let the last branch raise.",
    ),
    Patient(
        number=9,
        complaint="Summaries end mid-word",
        story="Short ones are fine. Long ones just stop, and are filed as if they were finished.",
        bug={'reply.stop_reason == "end_turn"': 'reply.stop_reason in ("end_turn", "max_tokens")'},
        visits=[
            Visit(
                ["Summarise Monday's report.", "Summarise Tuesday's report."],
                request={"max_tokens": 43},
                scenarios=[say("Nothing happened on Monday.")],
                then=say(REPORT),
            )
        ],
        staged="What the model sets out to write is staged.",
        places=["Reply 2"],
        cause="A cut-off reply is taken as complete",
        distractors=[13, 12, 7],
        giveaway="The stop reason is `max_tokens`, and the output tokens equal the limit.",
        notebooks=["15-truncation"],
        goal="A cut-off reply is never returned as the answer",
        hint="Two stop reasons lead to `return text`. Does each of them mean that the model had finished?",
        fix="On `max_tokens`, raise or ask again with more room. A higher limit alone only moves the edge.",
    ),
    Patient(
        number=10,
        complaint="The error handler never fires",
        story="We raise an alarm when the model declines. It has never gone off, yet users get half answers.",
        bug={
            CAP: f"import anthropic\n\n{CAP}",
            SEND: f"""try:
    {SEND}
except anthropic.APIStatusError as error:
    raise RuntimeError("No answer: the model declined") from error""",
            f"{FINISH}\n{GIVE_UP}": f"""if reply.stop_reason == "max_tokens":
    raise RuntimeError("No answer: it was cut off")
{FINISH_UNLESS_CALLED}""",
        },
        visits=[
            Visit(["Hello", "Describe the attachment."], scenarios=[normal()], then=refusal("It sets out"))
        ],
        staged="The refusal is staged.",
        places=["Reply 2"],
        cause="A refusal is expected as an exception",
        distractors=[22, 18, 7],
        giveaway="Every status is 200, the refusal's too, so the SDK has nothing to raise.",
        notebooks=["17-errors-and-retries", "14-refusals"],
        goal="A refusal raises, and its partial text is not returned",
        hint="`except` sees statuses of 400 and up. In which field does a refusal arrive?",
        fix="Look for a refusal in `stop_reason`, and keep `except` for failed requests.",
    ),
    Patient(
        number=11,
        complaint="It stopped batching",
        story="A chat starts by looking up several cities at once. Later it plods through them one by one.",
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
        staged="The lone call in reply 3 is staged. The docs warn of this drift, but it is not certain.",
        places=["Request 2"],
        cause="Each result gets a message of its own",
        distractors=[6, 5, 21],
        giveaway="The results of one reply stand in several user messages in a row.",
        notebooks=["08-parallel-calls", "11-one-at-a-time"],
        goal="Every call of a reply is answered in the next message",
        cure=cures.calls_are_answered_together,
        hint="The model takes its cue from the history. How many messages does one batch of results become?",
        fix="Put all the results of one reply in one user message.",
    ),
    Patient(
        number=12,
        complaint="The bill is huge",
        story="The answers are right and short. Each one costs several times what we estimated.",
        bug={'if len(output) > 2000:\n    output = output[:2000] + " [the rest was cut]"\nreturn': "return"},
        visits=[
            Visit(
                ["When does the depot for order A-104 close?"],
                ["closes at"],
                ORDER_TOOLS,
                {"get_order": order_with_audit_log},
            )
        ],
        places=["Request 2"],
        cause="A bulky result is resent every round",
        distractors=[17, 22, 11],
        giveaway="The input tokens jump after one result, and never come down.",
        notebooks=["01-conversations"],
        goal=f"The answer is still found, and no request takes over {cures.MOST_INPUT_TOKENS:,} input tokens",
        cure=cures.input_stays_small,
        hint="The model needs only that result's first line. Where does a tool's output enter the history?",
        fix="Shorten a large result before you store it, and say in it that you did.",
    ),
    Patient(
        number=13,
        complaint="Long chats die",
        story="The first few questions always work. Then, on one that is no harder, there is a 400.",
        bug={"create(messages=messages,": "create(messages=messages[-7:],"},
        visits=[
            Visit([OSLO, LIMA, CAIRO], [get_weather("Cairo")]),
            Visit([LIMA], [get_weather("Lima")], history=LONG_CHAT),
        ],
        places=["Request 5"],
        cause="Only the newest few messages are sent",
        distractors=[3, 14, 17],
        giveaway="The history opens with a result whose call has been cut away.",
        notebooks=["15-truncation"],
        goal="However long the chat, each request opens with a user's question",
        cure=cures.requests_open_on_a_question,
        hint="A slice counts messages and knows nothing of pairs. At which messages is it safe to start?",
        fix="Cut only where a user's question begins, or do not cut at all.",
    ),
    Patient(
        number=14,
        complaint="After Cancel, every message fails",
        story="A user stopped a slow lookup. That chat has been dead ever since, though new chats work.",
        bug={f"{FIND_CALLS}\n{RUN_CALLS}\n{ADD_REPLY}": f"{ADD_REPLY}\n{FIND_CALLS}\n{RUN_CALLS}"},
        visits=[Visit([OSLO, "Hello", LIMA], [get_weather("Lima")], mishaps={1: KeyboardInterrupt})],
        staged="Cancel is staged, as a `KeyboardInterrupt` inside the tool.",
        places=["Request 2", "Reply 1"],
        cause="A call is stored without its result",
        distractors=[3, 18, 15],
        giveaway="The same 400 comes back for every question, and names the same old message.",
        notebooks=["06-returning-results"],
        goal="Cancel still reaches the caller, and the chat works afterwards",
        cure=cures.cancel_gets_through,
        hint="Suppose that the line which runs the tools never finishes. What does `messages` end with?",
        fix="Store calls and results together, once the tools have run, or answer open calls with errors.",
    ),
    Patient(
        number=15,
        complaint="It worked, then the next question failed",
        story="The note was saved, though the agent said nothing. Whatever you ask after that gets a 400.",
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
        goal="The chat goes on after an empty reply, with no empty turn in its history",
        cure=cures.no_turn_is_empty,
        hint="What is `text` when a reply has no blocks, and where does it go?",
        fix="Leave an empty reply out of the history. Two user messages in a row are accepted.",
    ),
    Patient(
        number=16,
        complaint="It keeps omitting an argument",
        story="`save_note` requires `text`, and the schema says so. For long notes the model leaves it out.",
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
        ],
        places=["Reply 3", "Request 4"],
        cause="A call is run despite being cut off",
        distractors=[19, 20, 6],
        giveaway="A call with an empty input stands in a reply that stopped at `max_tokens`.",
        notebooks=["15-truncation"],
        goal="A cut-off call is never run, and the chat works afterwards",
        cure=cures.only_whole_calls_run,
        hint="This loop runs tools whenever it finds a call. What else in the reply should it consult?",
        fix="Run calls only on `tool_use`. Drop a cut-off reply, then raise or ask again with more room.",
    ),
    Patient(
        number=17,
        complaint="A resumed chat is rejected",
        story="A new chat always works. Come back to one that used a tool, and it is a 400.",
        bug={
            ADD_QUESTION: f"{ADD_QUESTION}\nresults = []",
            "if text:": f"# Save the turn's end for next time.\nif results:\n    {ADD_RESULTS}\nif text:",
        },
        visits=[TWO_LOOKUPS],
        places=["Request 3"],
        cause="The last results are saved twice over",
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
        story="We catch tool errors and report them to the model. That works for every error but this one.",
        bug={'f"{type(error).__name__}: {error}"': "str(error)"},
        visits=[Visit([OSLO, LIMA], ["Lima"], mishaps={2: TimeoutError})],
        staged="The timeout is staged.",
        places=["Request 4"],
        cause="A failure is reported with blank text",
        distractors=[14, 15, 10],
        giveaway="A result has `is_error` set and empty content.",
        notebooks=["12-tool-errors"],
        goal="The model is told of the timeout, in a result flagged as an error",
        cure=cures.failure_is_flagged,
        hint="Try `str(TimeoutError())` in a cell.",
        fix="Put the exception's class in the text, so that it is never empty.",
    ),
    Patient(
        number=19,
        complaint="It worked with another vendor",
        story="We swapped the client and the tool definitions. Plain chat works, and lookups do not.",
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
        cause="The history has another API's shape",
        distractors=[3, 11, 20],
        giveaway="A message has the role `tool`, and a call's arguments are a string.",
        notebooks=["06-returning-results"],
        goal="The request that carries a result is accepted",
        hint="There are two faults, and the API names one at a time. `results` already has the right shape.",
        fix="Send the reply's blocks back as they came, then `tool_result` blocks in a `user` message.",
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
            Visit(
                [OSLO],
                [get_weather("Oslo")],
                request={"max_tokens": 2048, "thinking": {"type": "enabled", "budget_tokens": 1024}},
            )
        ],
        places=["Request 2"],
        cause="Blocks are rebuilt and lose a field",
        distractors=[19, 16, 21],
        giveaway="A thinking block goes back without its signature.",
        notebooks=["03-content-blocks", "06-returning-results"],
        goal="Thinking stays on, and its block goes back unchanged",
        cure=cures.thinking_goes_back,
        hint="Compare the fields that this loop copies with the one that the error asks for.",
        fix="Append `reply.content` as it is. A list of known fields breaks on the next new one.",
    ),
    Patient(
        number=21,
        complaint="It never answers",
        story="It used to guess now and then, so we made it look things up. Now that is all it does.",
        bug={ADD_QUESTION: f'{ADD_QUESTION}\nrequest["tool_choice"] = {{"type": "any"}}'},
        visits=[ONE_LOOKUP],
        places=["Request 2", "Request 1"],
        cause="A tool call is forced on every request",
        distractors=[4, 7, 2],
        giveaway="The history grows as it should, but every stop reason is `tool_use`.",
        notebooks=["10-tool-choice"],
        goal="One lookup leads to an answer",
        hint="Under `any`, what is the model allowed to do once it has the result?",
        fix="Force the first request at most, and leave the later ones on `auto`.",
    ),
    Patient(
        number=22,
        complaint="The email went twice",
        story="It happens only when the API is busy. The agent reports one email, and Ada has two.",
        bug={
            CAP: f"import anthropic\n\n{CAP}",
            "def ask(": """\
def ask(client, messages, question, handlers, **request):
    before = len(messages)
    try:
        return run(client, messages, question, handlers, **request)
    except anthropic.InternalServerError:
        del messages[before:]
        return run(client, messages, question, handlers, **request)


def run(""",
        },
        visits=[email_visit(3, []), email_visit(1, ["Sent."])],
        staged="The 529s are staged.",
        places=["Request 5", "Reply 4"],
        cause="A retry starts the whole run again",
        distractors=[4, 17, 10],
        giveaway="After the 529s, the history is back to the bare question.",
        notebooks=["17-errors-and-retries"],
        goal="One email goes out however busy the API is, and a single 529 is survived",
        cure=cures.one_email,
        hint="Requests 3 and 4 are the SDK's retries, and repeat no tool. What does the loop's own repeat?",
        fix="Retry the one request that failed, or leave that to the SDK. Never retry the run around it.",
    ),
]

BY_NUMBER = {patient.number: patient for patient in PATIENTS}
