"""Signs of a loop bug that show only from one request to the next. Each check yields indexes into the log."""

from collections.abc import Callable, Iterator
from itertools import groupby, pairwise

from loopkit.doctor import text_patterns
from loopkit.doctor.loop_bugs import REPEATS_TOO_MANY
from loopkit.simulator import MergedRequest, text_of


def same_request_again(log: list[MergedRequest]) -> Iterator[int]:
    for request, run in groupby(range(len(log)), key=lambda index: log[index].request):
        indexes = list(run)
        if len(indexes) >= REPEATS_TOO_MANY and request["messages"]:
            yield indexes[1]


def history_restarts(log: list[MergedRequest]) -> Iterator[int]:
    """The first messages of a run are sent again, after tools have already run."""
    for index, (before, now) in enumerate(pairwise(log), 1):
        messages = now.request["messages"]
        rewound = messages and before.request["messages"][: len(messages)] == messages
        if rewound and any(turn >= len(now.turns) for turn, _, _ in before.blocks["tool_result"]):
            yield index


def reply_not_stored(log: list[MergedRequest]) -> Iterator[int]:
    for index, (before, now) in enumerate(pairwise(log), 1):
        old, new = before.request["messages"], now.request["messages"]
        added = new[len(old) :]
        if (
            old
            and added
            and new[: len(old)] == old
            and {old[-1]["role"], *(m["role"] for m in added)} == {"user"}
        ):
            yield index


def history_not_sent(log: list[MergedRequest]) -> Iterator[int]:
    """A batch job also sends single messages, so the question must refer to an earlier one."""
    asked: set[str] = set()
    for index, merged in enumerate(log):
        if len(merged.request["messages"]) == 1:
            question = text_of(merged.request["messages"][0]["content"]).strip()
            if asked and question not in asked and text_patterns.REFERS_BACK.search(question[:200]):
                yield index
            asked.add(question)


LOG_BUGS: list[Callable[[list[MergedRequest]], Iterator[int]]] = [
    same_request_again,
    history_restarts,
    reply_not_stored,
    history_not_sent,
]
