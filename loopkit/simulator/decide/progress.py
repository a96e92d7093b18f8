"""The model has no state, so it plans from the start each time and ticks off the calls already made."""

import re
from dataclasses import dataclass, field

from loopkit.simulator.decide.tools import Tool
from loopkit.simulator.decide.turn import Call, Turn
from loopkit.simulator.wire import Json

CORRECTION = re.compile(r"""(?i)(?:did you mean|correct \w+ is|again with) ["']([^"']{1,100})["']""")
RETRY_MAY_HELP = re.compile(r"(?i)\b(?:re-?try|try(?:ing)? (?:it |once )?again|temporar|transient)")
RETRY_IS_USELESS = re.compile(r"(?i)(?:not|n't|never|no point(?: in)?) (?:help|re-?try|try|temp)|again with")
READS_AS_A_FAILURE = re.compile(r"(?i).{0,30}\b(?:error|fail|incorrect|invalid)")


class Waiting(Exception):
    """The clause cannot go on until a call that is due has its result."""


@dataclass
class Declined(Exception):
    reason: str = ""
    tool: Tool | None = None  # The one that was probably meant.


@dataclass
class Progress:
    turn: Turn
    due: list[Call] = field(default_factory=list)
    done: list[Call] = field(default_factory=list)

    def make(self, tool: Tool, inputs: list[Json]) -> list[Call]:
        return self.make_all([(tool, arguments) for arguments in inputs])

    def make_all(self, calls: list[tuple[Tool, Json]]) -> list[Call]:
        """The finished calls. Two equal calls are one if they only read, and two if they change something."""
        results = [self._result(tool, Call(tool.name, given, tool.on_server)) for tool, given in calls]
        if None in results:
            raise Waiting
        return list(filter(None, results))

    def _result(self, tool: Tool, call: Call, is_a_retry: bool = False) -> Call | None:
        free = [each for each in self.turn.calls if each.name == call.name and each not in self.done]
        shared = [] if tool.has_side_effects or is_a_retry else self.done[::-1]
        made = next((each for each in shared + free if each.key == call.key), None)
        made = made or next((each for each in free if self._stands_in(each, call)), None)
        if not made:
            is_new = tool.has_side_effects or all(call.key != each.key for each in self.due)
            self.due += [call] if is_new else []
            return None
        is_new = made not in self.done
        self.done.append(made)
        again = _retry(made, tool) if is_new and not is_a_retry else None
        return self._result(tool, again, is_a_retry=True) if again else made

    def _stands_in(self, made: Call, planned: Call) -> bool:
        """A history may hold a call that was cut off, or that another model worded differently."""
        given = " ".join([self.turn.question, *(each.result for each in self.done)]).lower()
        texts = (str(each).lower() for each in made.input.values() if isinstance(each, str | list))
        ours, theirs = planned.input.items(), made.input.items()
        return any(text not in given for text in texts) or ours <= theirs or theirs <= ours


def _retry(call: Call, tool: Tool) -> Call | None:
    """A failed call is made once more if its error says that this may help, or offers a corrected value."""
    if call.on_server or not (call.failed or READS_AS_A_FAILURE.match(call.result)):
        return None
    if offer := CORRECTION.search(call.result):
        is_safe = len(call.input) == 1 and not tool.has_side_effects
        return Call(call.name, dict.fromkeys(call.input, offer[1])) if is_safe else None
    return call if RETRY_MAY_HELP.search(call.result) and not RETRY_IS_USELESS.search(call.result) else None
