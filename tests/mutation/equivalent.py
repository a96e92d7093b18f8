"""Mutants that still meet every requirement of their exercise, so that no check may fail them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Equivalent:
    line: str  # a piece of the original line
    change: str  # a piece of the change, as the tool prints it
    reason: str

    def covers(self, mutant):
        return self.line in mutant.line and self.change in mutant.change


ANY_WORDING = "The exercise leaves the wording of this error to the learner."

EQUIVALENT = [
    # Notebooks 1 to 6
    Equivalent("max_tokens=200, messages=messages", "200 -> ", "Any limit will do that the reply fits in."),
    Equivalent("if stop_reason not in STEPS", "-> False", "The `KeyError` that follows names the value."),
    Equivalent("Unhandled stop reason", "-> pass", "The `KeyError` that follows names the value."),
    # The loop, notebooks 7 to 17
    Equivalent("max_calls: int = 10", "10 -> ", "Any default will do: the requirement is to obey the value."),
    Equivalent("super().__init__(why)", "-> pass", "The exception still holds `why`, in its `args`."),
    Equivalent("raise CallLimit(", "requests.' -> ''", ANY_WORDING),
    Equivalent("raise Stalled(", ".' -> ''", ANY_WORDING),
    Equivalent("return False", "return False -> pass", "`None` is false too."),
    Equivalent("if name not in handlers", "-> False", "The `KeyError` is caught, and names the tool."),
    Equivalent("There is no tool", "-> pass", "The `KeyError` is caught, and names the tool."),
    Equivalent("value.close()", "value.close() -> ", "It only prevents Python's never-awaited warning."),
    Equivalent("kept = list(messages)", "-> messages", "Every caller returns, or replaces its list."),
    Equivalent("else list(history)", "list(history) -> history", "It holds the same messages."),
    # The further notebooks
    Equivalent("time.sleep(attempt / 2)", "2 -> ", "Any wait will do."),
    Equivalent("continue", "continue -> pass", "It is the last statement of its loop."),
    Equivalent("raise ConnectionError(", ".' -> ''", ANY_WORDING),
    Equivalent(
        "pool.shutdown(wait=False)", "-> pass", "A pool that is garbage-collected ends its threads too."
    ),
    Equivalent("<= budget / 2", "budget // 2", "A count is a whole number."),
    Equivalent("The newest question alone is over", ".' -> ''", ANY_WORDING),
    # The clinic and the capstone
    Equivalent("MAX_CALLS = 6", "6 -> ", "Any cap will do that allows three rounds."),
    Equivalent("2000", "2000 -> 2001", "Any length will do that keeps a request under the token limit."),
    Equivalent("2000", "2000 -> 1999", "Any length will do that keeps a request under the token limit."),
    Equivalent("if len(output) > 2000", ">= 2000", "It moves that length by one."),
    Equivalent('raise RuntimeError(f"No answer', "-> ''", ANY_WORDING),
    Equivalent('raise RuntimeError("No answer', "-> ''", ANY_WORDING),
    Equivalent("max(starts, default=0)", "0 -> ", "Only an empty history has no question. It stays empty."),
    Equivalent("if note_id not in notes", "-> False", "The `KeyError` that follows names the id."),
    Equivalent("There is no note", "-> pass", "The `KeyError` that follows names the id."),
]
