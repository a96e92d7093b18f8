"""The gauntlet: every check of `run_agent` from notebooks 7 to 17, grouped into scenarios."""

from collections.abc import Callable, Sequence
from typing import Any

from loopkit.kit import Check, Exercise, Namespace, Trial, View
from loopkit.lessons.errors_and_retries import exercise as errors
from loopkit.lessons.one_at_a_time import exercise as serial
from loopkit.lessons.parallel_calls import exercise as parallel
from loopkit.lessons.pause_turn import exercise as pauses
from loopkit.lessons.refusals import exercise as refusals
from loopkit.lessons.stop_sequences import exercise as markers
from loopkit.lessons.the_loop import exercise as loop
from loopkit.lessons.tool_choice import exercise as choices
from loopkit.lessons.tool_errors import exercise as tool_errors
from loopkit.lessons.truncation import exercise as truncation
from loopkit.lessons.wrong_endings import exercise as endings

TAUGHT_IN = {check.run: check.notebook for check in errors.make.checks}

# Add at the end: the numbers are in the ids of learners' own tests.
SCENARIOS = {
    "No tool is needed": [loop.no_tool_needed],
    "One lookup; three dependent lookups, with a cap of four": [loop.one_round, loop.three_rounds],
    "A reply says DONE, then calls a tool": [endings.preamble_is_no_answer],
    "Thinking, then a call": [loop.reply_goes_back_whole],
    "An answer in three text blocks": [loop.every_text_block],
    "A follow-up with `history`": [loop.history_is_used],
    "Several calls to one tool, and the first is slowest": [
        parallel.first_call_is_slowest,
        loop.two_calls_in_a_reply,
    ],
    "One of three calls raises": [tool_errors.one_of_three_fails],
    "An unknown tool, then a wrong argument": [tool_errors.model_gets_it_wrong],
    "An exception with no message": [tool_errors.silent_exception],
    "Tools return a dict, `None`, a list and a date": [
        tool_errors.values_that_are_not_text,
        tool_errors.value_with_a_date,
    ],
    "A forced first call": [choices.forced_then_free, choices.free_by_default],
    "New calls without end": [loop.endless_calls],
    "The same call and result, again and again": [endings.same_round_again],
    "Repeats that are not a stall": [
        endings.polling_finishes,
        endings.near_misses,
        endings.one_call_of_two_changes,
    ],
    "An empty `end_turn`, every time": [endings.nothing_to_say],
    "`tool_use` with no call in it": [endings.no_call_in_it],
    "Pauses in a long chat": [pauses.two_pauses_then_a_call, pauses.one_pause, pauses.endless_pauses],
    "A refusal with no content and no category": [refusals.bare_refusal],
    "A refusal after text and a call": [refusals.refusal_in_mid_reply],
    "Text cut by `max_tokens` or by the window": [truncation.prose_is_cut],
    "A write cut off inside its arguments": [
        truncation.call_is_cut,
        truncation.call_is_cut_twice,
        truncation.window_cuts_a_call,
    ],
    "A stop sequence matches": [markers.second_marker_matches, markers.nothing_to_store],
    "`schema_enforcement_failed` with a call": [markers.invalid_reply],
    "A stop reason from the future": [loop.unknown_stop_reason],
    "A 429, a 529 and a lost connection after a write": [errors.failures_after_a_write],
    "A 529 without end": [errors.endless_failures],
    "A `system` prompt": [loop.settings_on_every_request],
    "A single call that needs the caller's thread": [parallel.lone_call],
    "One empty reply, then an answer": [endings.asked_to_continue],
    "A batch with `serial=True`": [serial.batch_in_order, serial.forced_and_serial],
    "A tool returns an image": [tool_errors.blocks_from_a_handler],
    "An `async` handler": [tool_errors.async_handler],
    "An answer spread over paused replies": [pauses.text_is_joined],
    "A reply with a container": [pauses.container_is_sent_back],
    "A refused question": [refusals.refused_question_is_dropped],
    "A refusal, with a fallback model": [refusals.fallback_answers, refusals.fallback_refuses],
    "A cut-off call with `max_tokens=16000`": [truncation.limit_is_near_the_maximum],
    "An unfinished search, then a reply that is left out": [
        markers.stopped_after_a_search,
        markers.invalid_after_a_search,
        truncation.cut_after_a_search,
        refusals.refusal_after_a_search,
        pauses.empty_after_a_search,
    ],
    "Which failures to retry, and after what wait": [
        errors.temporary_failures,
        errors.permanent_failures,
        errors.retry_after,
    ],
    "The API stays down after a tool has run": [errors.api_error_keeps_the_record],
    "Other exceptions after a tool has run": [errors.other_errors_keep_the_record, errors.interrupted_batch],
}


def scenario(title: str, parts: Sequence[Callable[[Trial], None]]) -> Check:
    def run(trial: Trial) -> None:
        for part in parts:
            part(trial)

    return Check(title, run, max(TAUGHT_IN[part] for part in parts))


make = Exercise(
    name="capstone",
    needs=["run_agent"],
    checks=[scenario(title, parts) for title, parts in SCENARIOS.items()],
    hints=[
        "Begin with the failure whose notebook has the lowest number. The later ones often share its cause.",
        'Open a failure and read its transcript from the end. Its notebook says what is asked, under "Make".',
        "Compare your branches with the table above: eight stop reasons, and a last one that raises. For "
        "each, ask whether the reply is stored, whether its calls run, and whether the loop continues.",
    ],
    solution=errors.make.solution,
    follows=errors.make,
    is_scoreboard=True,
)


def as_code(agent: Callable[..., Any]) -> Namespace:
    """The module's name tells a traceback which lines are the learner's own."""
    return {"run_agent": agent, "__name__": getattr(agent, "__module__", "__main__")}


def score(agent: Callable[..., Any]) -> View:
    """The scoreboard of any function with `run_agent`'s signature. Nothing is recorded."""
    return make.report(make.grade(as_code(agent)))
