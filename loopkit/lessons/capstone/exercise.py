"""The gauntlet: 27 scenarios, each made of checks that a learner has met in notebooks 7 to 17."""

from collections.abc import Callable
from typing import Any

from loopkit.kit import Check, Exercise, Namespace, Trial, View
from loopkit.lessons.errors_and_retries import exercise as errors
from loopkit.lessons.one_at_a_time import exercise as serial
from loopkit.lessons.parallel_calls import exercise as parallel
from loopkit.lessons.pause_turn import exercise as pauses
from loopkit.lessons.refusals import exercise as refusals
from loopkit.lessons.stop_sequences import exercise as markers
from loopkit.lessons.the_loop import exercise as loop
from loopkit.lessons.tool_errors import exercise as tool_errors
from loopkit.lessons.truncation import exercise as truncation
from loopkit.lessons.wrong_endings import exercise as endings

TAUGHT_IN = {check.run: check.notebook for check in errors.make.checks}


def scenario(title: str, *parts: Callable[[Trial], None]) -> Check:
    def run(trial: Trial) -> None:
        for part in parts:
            part(trial)

    return Check(title, run, TAUGHT_IN[parts[0]])


make = Exercise(
    name="capstone",
    needs=["run_agent"],
    checks=[
        scenario("No tool is needed", loop.no_tool_needed),
        scenario("Three dependent lookups, with a cap of four", loop.three_rounds),
        scenario("A preamble says DONE, then calls a tool", endings.preamble_is_no_answer),
        scenario("Thinking, then a call", loop.reply_goes_back_whole),
        scenario("An answer in three text blocks", loop.every_text_block),
        scenario("A follow-up with `history`", loop.history_is_used),
        scenario("Three calls to one tool, and the first is slowest", parallel.first_call_is_slowest),
        scenario("One of three calls raises", tool_errors.one_of_three_fails),
        scenario("An unknown tool, then a wrong argument", tool_errors.model_gets_it_wrong),
        scenario("An exception with no message", tool_errors.silent_exception),
        scenario("Tools return a dict, `None` and an empty list", tool_errors.values_that_are_not_text),
        scenario("A forced first call, in serial mode", serial.forced_and_serial),
        scenario("New calls without end", loop.endless_calls),
        scenario("The same call and result, again and again", endings.same_round_again),
        scenario("Polling whose result changes", endings.polling_finishes),
        scenario("An empty `end_turn` after results", endings.nothing_to_say),
        scenario("`tool_use` with no call in it", endings.no_call_in_it),
        scenario("Two pauses in a long chat, then a call", pauses.two_pauses_then_a_call),
        scenario("A refusal with no content and no category", refusals.bare_refusal),
        scenario(
            "A refusal after text and a call; a refusal after a pause",
            refusals.refusal_in_mid_reply,
            refusals.refusal_after_a_pause,
        ),
        scenario("Prose cut by `max_tokens`; prose cut by the window", truncation.prose_is_cut),
        scenario("A write cut off inside its arguments", truncation.call_is_cut),
        scenario("The second of two markers fires", markers.second_marker_fires),
        scenario("`schema_enforcement_failed` with a call", markers.invalid_reply),
        scenario("A stop reason from the future", loop.unknown_stop_reason),
        scenario("A 429, a 529 and a dropped connection after a write", errors.trouble_after_a_write),
        scenario("A 400; a 529 without end", errors.trouble_without_end),
    ],
    hints=[
        "Begin with the failure whose notebook has the lowest number. The later ones often share its cause.",
        'Open a failure and read its transcript from the end. Its notebook says what is asked, under "Make".',
        "Compare your branches with the table above: eight stop reasons, and a last one that raises. For "
        "each, ask whether the reply is stored, whether its calls run, and whether the loop goes on.",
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
