import re

import pytest
from anthropic import BadRequestError
from support.blind_strategies import STRATEGIES, score
from support.frontend import Frontend
from support.workbook import ROOT, edited

from loopkit import simulate
from loopkit.lessons.clinic import take_home_close, take_home_trim
from loopkit.lessons.clinic.patient import HEALTHY
from loopkit.lessons.clinic.patients import BY_NUMBER, PATIENTS
from loopkit.lessons.clinic.widget import Diagnosis, case_notes, causes_for, places_in, verdict
from loopkit.lessons.toolbox import WEATHER_TOOL
from loopkit.lessons.truncation.staging import weather_chat
from loopkit.primm.exercises.checking import load
from loopkit.progress.store import Store

NOTEBOOK = ROOT / "notebooks" / "practice" / "clinic.ipynb"
HEALTHY_LOOP = HEALTHY.read_text(encoding="utf-8")

each_patient = pytest.mark.parametrize("patient", PATIENTS, ids=lambda patient: patient.number)


def first_failure(exercise, source, seed=0):
    results = exercise.grade(load(source), seed)
    return next((f"{each.message} {each.traceback}" for each in results if each.status != "passed"), "")


def got(chat, turn=-1):
    return chat.turns[turn].ending


def statuses(chat):
    return [exchange.status for exchange in chat.exchanges]


def rejected(chat, words):
    return statuses(chat)[-1] == 400 and words in chat.exchanges[-1].error


def inputs(chat):
    return [exchange.usage["input_tokens"] for exchange in chat.exchanges]


def calls_per_reply(chat):
    replies = [exchange.response["content"] for exchange in chat.exchanges]
    return [sum(block["type"] == "tool_use" for block in blocks) for blocks in replies]


# For each patient: the symptom in its transcript, and what the check says about its code.
SYMPTOMS = {
    1: (lambda chat: "Ada" not in got(chat) and len(chat.exchanges[-1].messages) == 1, "is not complete"),
    2: (lambda chat: got(chat).startswith("I will") and not chat.tool_runs, "ended with `tool_use`"),
    3: (lambda chat: rejected(chat, "unexpected `tool_use_id`") and chat.tool_runs, "rejected request 3"),
    4: (lambda chat: len(chat.tool_runs) > 3 and len({e.sent for e in chat.exchanges}) == 1, "got an error"),
    5: (lambda chat: got(chat) == "" and statuses(chat) == [200, 200], "Text still follows"),
    6: (lambda chat: calls_per_reply(chat)[0] == 2 and len(chat.tool_runs) == 1, "for each of its calls"),
    7: (lambda chat: isinstance(got(chat), RuntimeError) and len(chat.tool_runs) == 1, "got an error"),
    8: (lambda chat: got(chat, 1) == "" and set(statuses(chat)) == {200}, "ended with `refusal`"),
    9: (
        lambda chat: chat.exchanges[-1].usage["output_tokens"] == 42 and got(chat).endswith(" Eng"),
        "ended with `max_tokens`",
    ),
    10: (lambda chat: got(chat) == "It sets out" and set(statuses(chat)) == {200}, "ended with `refusal`"),
    11: (lambda chat: calls_per_reply(chat) == [2, 0, 1, 1, 0], "for each of its calls"),
    12: (lambda chat: min(inputs(chat)[1:]) > 5 * inputs(chat)[0], "still took"),
    13: (lambda chat: rejected(chat, "messages.0.content.0: unexpected"), "rejected request 5"),
    14: (
        lambda chat: rejected(chat, "found without") and chat.exchanges[1].error == chat.exchanges[2].error,
        "rejected request 2",
    ),
    15: (lambda chat: got(chat, 0) == "" and rejected(chat, "must be non-empty"), "rejected request 3"),
    16: (
        lambda chat: chat.tool_runs[1] == ("save_note", {}) and chat.exchanges[2].stop_reason == "max_tokens",
        "was run with `{}`",
    ),
    17: (lambda chat: rejected(chat, "must have a single result"), "rejected request 3"),
    18: (lambda chat: rejected(chat, "cannot be empty if `is_error`"), "rejected request 4"),
    19: (lambda chat: rejected(chat, 'Unexpected role "tool"'), "rejected request 3"),
    20: (lambda chat: rejected(chat, "signature"), "rejected request 2"),
    21: (lambda chat: {e.stop_reason for e in chat.exchanges} == {"tool_use"}, "got an error"),
    22: (lambda chat: len(chat.tool_runs) == 2 and len(chat.exchanges[4].messages) == 1, "should run once"),
}


def test_there_are_22_patients():
    assert [patient.number for patient in PATIENTS] == list(SYMPTOMS) == list(range(1, 23))


@each_patient
def test_a_patient_shows_its_symptom_and_fails_for_that_reason(patient):
    shows, message = SYMPTOMS[patient.number]
    assert shows(patient.present())
    result = patient.exercise.grade(load(patient.source))[0]
    assert result.status == "failed" and message in result.message


@each_patient
def test_the_healthy_loop_passes(patient):
    assert first_failure(patient.exercise, HEALTHY_LOOP, seed=patient.number) == ""


@each_patient
@pytest.mark.parametrize(
    "body",
    [
        "pass",
        "return 'Ada, 23C and raining, 14C and clear. Sent.'",
        "raise RuntimeError('No answer')",
        "client.messages.create(messages=[dict(role='user', content='Hi')], **request); raise RuntimeError",
    ],
    ids=["nothing", "canned", "raises", "asks and raises"],
)
def test_a_gutted_function_does_not(patient, body):
    assert first_failure(
        patient.exercise, f"def ask(client, messages, question, handlers, **request): {body}"
    )


@each_patient
def test_the_place_is_where_it_parts_from_the_healthy_loop(patient):
    sick, well = patient.present(), patient.present(HEALTHY_LOOP)
    assert set(patient.places) <= set(places_in(sick))
    pairs = enumerate(zip(sick.exchanges, well.exchanges, strict=False), start=1)
    differs = next((number for number, (one, other) in pairs if one.request != other.request), None)
    parted = [f"Request {differs}", f"Reply {differs - 1}"] if differs else []
    shared = 0
    for one, other in zip(sick.turns, well.turns, strict=True):
        shared += min(len(one.exchanges), len(other.exchanges))
        if one.ending != other.ending:
            parted.append(f"Reply {shared}")
            break
    assert set(parted) & set(patient.places)


@each_patient
def test_what_is_staged_says_so(patient):
    chat = patient.present()
    is_staged = any(exchange.scenario for exchange in chat.exchanges) or bool(patient.visits[0].mishaps)
    assert is_staged == ("staged" in patient.staged)
    assert patient.staged.replace("`", "")[:15] in repr(case_notes(patient, chat, is_diagnosed=False))


@each_patient
def test_the_code_fits_a_cell_and_the_notebooks_exist(patient):
    lines = patient.source.splitlines()
    assert len(lines) <= 45 and max(map(len, lines)) <= 92
    assert "Any" not in patient.source
    assert all((ROOT / "notebooks" / f"{stem}.ipynb").exists() for stem in patient.notebooks)


def test_no_blind_strategy_finds_the_cause():
    asked = [([each.cause for each in causes_for(patient)], patient.cause) for patient in PATIENTS]
    assert all(len(set(labels)) == 4 for labels, _ in asked)
    assert [name for name, strategy in STRATEGIES.items() if score(strategy, asked).beats_chance] == []


RESULTS = "results = [result_of(call, handlers) for call in calls]"
CANCELLED = """try:
            results = [result_of(call, handlers) for call in calls]
        except KeyboardInterrupt:
            stop = {"type": "tool_result", "content": "Cancelled.", "is_error": True}
            messages.append({"role": "user", "content": [stop | {"tool_use_id": c.id} for c in calls]})
            """
MORE_ROOM = """if reply.stop_reason == "max_tokens":
            request["max_tokens"] *= 2
            continue
        text = """
TRIM = take_home_trim.solution.read_text(encoding="utf-8")
TRIM_WITH_THINKING = edited(TRIM, {"[without_thinking(message)": "[message"})
TEXT_ONLY = "messages[:] = [each for each in messages if 'tool_use' not in str(each)]"
HIGHER_LIMIT = "request['max_tokens'] = 4000\n        "
ONE_AT_A_TIME = "create(tool_choice={'type': 'auto', 'disable_parallel_tool_use': True}, "
CLOSE = take_home_close.solution.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("number", "edits"),
    [
        (5, {"[*results, reminder]": "results", "create(": "create(system='Keep it short.', "}),
        (9, {"text = ": MORE_ROOM}),
        (12, {'"content": output': '"content": output[:300] + "..." * (len(output) > 300)'}),
        (13, {"messages[-7:]": "messages"}),  # The trim alone caused the 400: the chat fits the window.
        (13, {"messages[-7:]": "trim(messages, 7)", "def ask": TRIM + "def ask"}),
        (14, {RESULTS: CANCELLED + "raise"}),
        (14, {"messages=messages": "messages=close_open_calls(messages)", "def ask": CLOSE + "def ask"}),
        (16, {"text = ": MORE_ROOM}),
        (18, {"str(error)": "repr(error)"}),
        (21, {"text = ": "request.pop('tool_choice', None)\n        text = "}),
        (
            22,
            {
                "del messages[before:]": "raise",
                "client.messages": "client.with_options(max_retries=5).messages",
            },
        ),
    ],
)
def test_another_sound_repair_passes(number, edits):
    patient = BY_NUMBER[number]
    assert first_failure(patient.exercise, edited(patient.source, edits)) == ""


@pytest.mark.parametrize(
    ("number", "edits", "message"),
    [
        (2, {"if text:": "if text and 'I will' not in text:"}, "ended with `tool_use`"),
        (4, {"history = [": "history = messages = ["}, "without the first one"),
        (5, {"*results, reminder": "reminder, *results"}, "rejected request 2"),
        (5, {"[*results, reminder]})": "results}); request['system'] = [reminder]"}, "Invalid `signature`"),
        (6, {"create(": ONE_AT_A_TIME}, "Batches have been turned off"),
        (11, {"create(": ONE_AT_A_TIME}, "Batches have been turned off"),
        (8, {"return text": "return text or 'Nothing found.'"}, "ended with `refusal`"),
        (9, {"reply = ": HIGHER_LIMIT + "reply = "}, "ended with `max_tokens`"),
        (16, {"reply = ": HIGHER_LIMIT + "reply = "}, "from a reply that was cut off"),
        (
            12,
            {'"content": output': '"content": output.split("Audit")[0] + "." * ("Audit" in output)'},
            "still took",
        ),
        (12, {'"content": output': '"content": output[:300]'}, "Say so in the result"),
        (5, {"[*results, reminder]": "[dict(r, content=r['content'] + '!') for r in results]"}, "added"),
        (13, {"-7:": "-200:"}, "only delays the 400"),
        (13, {"-7:": "-5001:"}, "only delays the 400"),
        (13, {"messages[-7:]": "trim(messages, 7)", "def ask": TRIM_WITH_THINKING + "def ask"}, "signature"),
        (14, {RESULTS: CANCELLED + "messages.clear(); raise"}, "is not complete"),
        (17, {"results = []": f"results = []; {TEXT_ONLY}"}, "are missing from the history"),
        (18, {"str(error)": "str(error) or 'Failed.'"}, "does not say what went wrong"),
        (20, {'"thinking",': '"thinking", "signature",'}, "data: Field required"),
        (22, {"client.messages": "client.with_options(max_retries=5).messages"}, "should run once"),
        (22, {"del messages[before:]": "pass"}, "should run once"),
        (7, {"MAX_CALLS = 1": "MAX_CALLS = 2"}, "got an error"),
        (7, {"for _ in range(MAX_CALLS)": "while True"}, "did not finish"),
        (
            8,
            {"text = ": "if reply.stop_reason == 'refusal': raise RuntimeError\n        text = "},
            "budget_exh",
        ),
        (9, {"text = ": "if reply.stop_reason == 'max_tokens': raise Cut\n        text = "}, "NameError"),
        (13, {"-7:": "-8:"}, "only moves the cut"),
        (13, {"-7:": "-21:"}, "rejected request"),
        (14, {RESULTS: CANCELLED + "raise RuntimeError"}, "did not reach the caller"),
        (15, {'"content": said': '"content": reply.content'}, "empty turn"),
        (16, {"if not calls:": "if not calls or not calls[-1].input:"}, "`send_email` was run with"),
        (18, {'str(error), "is_error": True': "repr(error)"}, "looks like data"),
        (19, {"json.dumps(call.input)": "call.input"}, "Unexpected role"),
        (20, {"in reply.content]": "in reply.content[1:]]"}, "exactly as it came"),
        (20, {"    for _": "    request.pop('thinking', None)\n    for _"}, "turned off"),
        (
            22,
            {
                "del messages[before:]": "raise",
                "client.messages": "client.with_options(max_retries=0).messages",
            },
            "got an error",
        ),
    ],
)
def test_a_half_repair_draws_its_message(number, edits, message):
    patient = BY_NUMBER[number]
    assert message in first_failure(patient.exercise, edited(patient.source, edits))


OTHER_TRIM = """
def trim(messages, keep):
    kept, turn = [], []
    for message in reversed(messages):
        turn.insert(0, message)
        from_loop = "'tool_result'" in str(message) or "Please continue" in str(message)
        if message["role"] == "user" and not from_loop:
            if kept and len(kept + turn) > keep:
                break
            kept, turn = turn + kept, []
    if len(kept) < len(messages):
        kept = [dict(message) for message in kept]
        for message in kept:
            if type(message["content"]) is list:
                blocks = [b if type(b) is dict else b.to_dict() for b in message["content"]]
                message["content"] = [b for b in blocks if "thinking" not in b["type"]]
    return kept
"""
OTHER_CLOSE = """
import copy

def close_open_calls(messages):
    out = copy.deepcopy(messages)
    for index in reversed(range(len(out))):
        content = out[index]["content"]
        blocks = [] if isinstance(content, str) else map(dict, content)
        ids = [block["id"] for block in blocks if block["type"] == "tool_use"]
        if not ids:
            continue
        if index + 1 == len(out) or "tool_use_id" not in str(out[index + 1]):
            out.insert(index + 1, {"role": "user", "content": []})
        results = out[index + 1]["content"]
        for key in set(ids) - {result["tool_use_id"] for result in results}:
            results.append(dict(type="tool_result", tool_use_id=key, content="Maybe ran.", is_error=True))
    return out
"""


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("exercise", "source"),
    [
        (take_home_trim, TRIM),
        (take_home_trim, OTHER_TRIM),
        (take_home_close, CLOSE),
        (take_home_close, OTHER_CLOSE),
    ],
    ids=["trim", "another trim", "close", "another close"],
)
def test_a_right_take_home_passes(exercise, source, seed):
    assert first_failure(exercise, source, seed) == ""


def test_a_model_that_thinks_accepts_the_trimmed_chat_and_no_plain_cut():
    request = {"model": "claude-sonnet-5-6", "max_tokens": 500, "tools": [WEATHER_TOOL]}
    chat = [*weather_chat(request, ["Oslo", "Lima"]), {"role": "user", "content": "Hello"}]
    assert simulate().messages.create(**request, messages=load(TRIM)["trim"](chat, 5)).content
    with pytest.raises(BadRequestError, match="signature"):
        simulate().messages.create(**request, messages=chat[-5:])


CUT = "[without_thinking(message) for message in messages[start:]] if start else messages"
NO_RESULTS = 'all(block["type"] != "tool_result" for block in content)'


@pytest.mark.parametrize(
    ("edits", "message"),
    [
        ({CUT: "messages[-keep:]"}, "a result whose call was removed"),
        ({'message["role"] != "user" or': ""}, "a reply whose question was removed"),
        ({"Please continue.": ""}, "starts with the loop's own"),
        ({CUT: "list(messages)"}, "too many messages"),
        ({"min(fitting": "max(fitting"}, "could have kept more"),
        ({NO_RESULTS: "False"}, "could have kept more"),
        ({"or all(": "or any("}, "a result whose call was removed"),
        ({"max(starts, default=0)": "len(messages)"}, "nothing is left"),
        ({CUT: "messages[start:]"}, "A `thinking` block is left"),
        ({', "redacted_thinking"': ","}, "A `redacted_thinking` block is left"),
        ({" if start else messages": ""}, "The thinking is still valid"),
        ({'dict(block)["type"]': 'block["type"]'}, "TypeError"),
        ({CUT: "messages[:1] + " + CUT}, "not the last messages"),
        ({f"return {CUT}": f"messages[:] = {CUT}; return messages"}, "changed the caller's list"),
        ({f"return {CUT}": "pass"}, "should return a list"),
    ],
)
def test_a_wrong_trim_draws_its_message(edits, message):
    assert message in first_failure(take_home_trim, edited(TRIM, edits))


MERGE = 'message = {"role": "user", "content": owed + blocks_of(message)}'


@pytest.mark.parametrize(
    ("edits", "message"),
    [
        ({"if owed else closed": "if False else closed"}, "found without `tool_result`"),
        ({"owed + blocks_of(message)": "blocks_of(message) + owed"}, "found without `tool_result`"),
        ({"owed + blocks_of(message)": "owed"}, "`text` blocks have changed"),
        ({"    answered =": "    return messages[:1]\n    answered ="}, "`tool_use` blocks have changed"),
        ({' and block["id"] not in answered': ""}, "already repaired"),
        ({', "is_error": True': ""}, "lacks `is_error`"),
        ({": INTERRUPTED": ": 'The tool never ran. You may try again.'"}, "may have run"),
        ({": INTERRUPTED": ": 'Skipped, so nothing changed.'"}, "may have run"),
        ({": INTERRUPTED": ": 'Unknown error. The tool was not executed.'"}, "may have run"),
        ({'"content": INTERRUPTED': '"content": ""'}, "cannot be empty"),
        ({MERGE: 'closed.append({"role": "user", "content": owed})'}, "several messages"),
        ({MERGE: 'message["content"] = owed + blocks_of(message)'}, "changed the caller's list"),
        ({"list(map(dict, content))": "content"}, "AttributeError"),
        ({'== "tool_use"': '.endswith("tool_use")'}, "The server finishes"),
    ],
)
def test_a_wrong_close_draws_its_message(edits, message):
    assert message in first_failure(take_home_close, edited(CLOSE, edits))


def table_row(patient):
    links = ", ".join(f"[{int(stem[:2])}](../notebooks/{stem}.ipynb)" for stem in patient.notebooks)
    cells = [patient.number, patient.complaint, patient.cause, patient.giveaway, patient.fix, links]
    return "| " + " | ".join(map(str, cells)) + " |"


def test_the_docs_list_every_patient():
    page = (ROOT / "docs" / "symptoms.md").read_text(encoding="utf-8")
    assert re.findall(r"^\| \d.*", page, re.MULTILINE) == [table_row(patient) for patient in PATIENTS]


def test_a_learner_diagnoses_repairs_and_is_remembered(tmp_path):
    patient, label = BY_NUMBER[13], "13. Long chats fail"
    with Frontend(NOTEBOOK, tmp_path, has_learner=True) as notebook:
        notebook.run_all()
        notebook.move("investigate", "Patient", label)
        notebook.click("investigate", "Commit")
        assert patient.giveaway not in notebook.text("investigate")
        assert not re.search("at fault|! no call", notebook.text("investigate"))
        assert "stays hidden" in notebook.run("repair")

        notebook.move("investigate", "Where", "Request 5")
        notebook.move("investigate", "", BY_NUMBER[3].cause)
        notebook.click("investigate", "Commit")
        shown = notebook.text("investigate")
        assert "✓ Request 5" in shown and BY_NUMBER[3].giveaway in shown and patient.giveaway in shown
        assert "✗ at fault ! no call" in shown

        typed = "mine = 1\nlesson.show_code()"
        assert "would be lost" in notebook.run("repair", typed)
        assert notebook.cells["repair"].source == typed
        notebook.run("repair", "lesson.show_code()")
        notebook.run("repair")
        assert "The API rejected request 5" in notebook.run("check")

        notebook.move("investigate", "Patient", "1. It forgets what I said")
        assert BY_NUMBER[1].giveaway not in notebook.text("investigate")
        notebook.run("repair", edited(notebook.cells["repair"].source, {"[-7:]": ""}))
        assert re.search("Patient 13.*All 3 checks passed", notebook.run("check"))
        assert list(Store(tmp_path).passes()) == ["clinic-13"]
        notebook.run("investigate")
        notebook.move("investigate", "Patient", f"{label} (cured)")
        assert patient.giveaway in notebook.text("investigate")


def test_a_diagnosis_outlasts_the_kernel(tmp_path):
    with Frontend(NOTEBOOK, tmp_path, has_learner=True) as notebook:
        notebook.run_all().move("investigate", "Where", "Request 1")
        notebook.move("investigate", "", PATIENTS[0].cause)
        notebook.click("investigate", "Commit")
        shown = notebook.text("investigate")
    Store(tmp_path).record_pass(PATIENTS[1].exercise.name, "code")
    with Frontend(NOTEBOOK, tmp_path, has_learner=True) as notebook:
        assert notebook.run_all().text("investigate") == shown
        assert "You named the cause" in shown
        assert "PATIENT = 1" in notebook.cells["repair"].source
        notebook.move("investigate", "Patient", f"2. {PATIENTS[1].complaint} (cured)")
        notebook.run("repair", "lesson.show_code()")
        assert "PATIENT = 2" in notebook.cells["repair"].source


def test_a_typo_in_your_own_patient_gets_one_line(tmp_path):
    with Frontend(NOTEBOOK, tmp_path) as notebook:
        notebook.run("setup")
        with pytest.raises(AssertionError, match="Unreadable"):
            notebook.run("doctor", edited(notebook.cells["doctor"].source, {'"user",': '"user"'}))
        (line,) = notebook.cells["doctor"].outputs[0].traceback
        assert "\n" not in line


def test_a_verdict_names_one_place_when_either_of_two_is_right():
    patient = BY_NUMBER[14]
    for place in patient.places:
        shown = verdict(patient, Diagnosis(place, patient.number))._repr_html_().lower()
        assert set(re.findall(r"(?:request|reply) \d", shown)) == {place.lower()}
