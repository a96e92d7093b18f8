"""What the checks of notebooks 7 to 17 share: one staged run of `run_agent`, and ways to look at it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, get_args

from anthropic import APIError
from anthropic.types import StopReason, Usage

from loopkit.kit import (
    DEFAULT_MODEL,
    Attempt,
    Check,
    Exchange,
    Json,
    Mistake,
    Scenario,
    Trial,
    advice_for,
    as_json,
    blocks_of,
    call,
    describe,
    exchanges,
    expect,
    expect_equal,
    faults,
    say,
    text_of,
)
from loopkit.lessons.toolbox import WEB_SEARCH, definition

TOOLS = [
    definition("look_up", "Find what is filed under a key.", key="Such as K-1234."),
    definition("reserve", "Reserve what is filed under a key.", key="Such as K-1234."),
    definition("save_note", "Save a note.", title="A short name.", text="The whole note."),
    WEB_SEARCH,
]
SETTINGS = {"model": DEFAULT_MODEL, "max_tokens": 1000}
LOOP_ERRORS = ("CallLimit", "Stalled", "UnknownStop")
LOOP_KEYWORDS = ("history", "max_calls", "first_choice", "serial", "fallback_model")
OUTCOME_FIELDS = ("status", "text", "messages", "usage", "detail")
INCIDENTAL_KEYS = ("caller", "cache_control")  # A block is the same block with or without these.

# A check's own words for an exception or a 400 that it foresees, by a piece of the error's text.
MessagesForErrors = Mapping[str, str]


def taught_in(notebook: str, checks: Mapping[str, Callable[[Trial], None]]) -> list[Check]:
    return [Check(title, run, notebook) for title, run in checks.items()]


def new_keys(trial: Trial, count: int) -> list[str]:
    return [f"K-{number}" for number in trial.random.sample(range(1000, 10000), count)]


def new_answer(trial: Trial) -> str:
    return f"It is on shelf {trial.random.randrange(1000, 10000)}."


def new_history(trial: Trial, turns: int = 1) -> list[Json]:
    return [
        {"role": role, "content": text}
        for key in new_keys(trial, turns)
        for role, text in (("user", f"My locker is {key}."), ("assistant", "Noted."))
    ]


def lookups(keys: Iterable[str]) -> list[Json]:
    return [call("look_up", key=key) for key in keys]


def rounds_of(keys: Iterable[str]) -> list[Scenario]:
    """One reply for each key, which looks that key up."""
    return [say(block) for block in lookups(keys)]


def with_fields(scenario: Scenario, **fields: Any) -> Scenario:
    """The same reply, with fields that the simulator does not produce by itself."""
    return Scenario(scenario.name, lambda request: scenario.respond(request) | fields)


def only_spaces(scenario: Scenario) -> Scenario:
    return with_fields(scenario, content=[{"type": "text", "text": " \n"}])


def normalised_blocks(messages: Iterable[Json]) -> list[tuple[str, Any]]:
    """(role, block) pairs without optional keys, so that equivalent histories compare equal."""
    return [
        (message["role"], _without_optional_keys(block))
        for message in messages
        for block in blocks_of(message)
    ]


def _without_optional_keys(value: Any) -> Any:
    if isinstance(value, list):
        return [_without_optional_keys(item) for item in value]
    if isinstance(value, dict):
        return {
            k: _without_optional_keys(v)
            for k, v in value.items()
            if v is not None and k not in INCIDENTAL_KEYS
        }
    return value


def calls_in(exchange: Exchange) -> list[Json]:
    return blocks_of(exchange.response, "tool_use")


def text_in(block_holder: Json) -> str:
    """The text of a reply or of a tool result."""
    return text_of(block_holder.get("content"), "")


@dataclass(frozen=True)
class Run:
    attempt: Attempt
    exchanges: Sequence[Exchange]
    ran: Sequence[tuple[str, Json]]  # the name and arguments of each handler that was called
    question: str
    messages_for_errors: MessagesForErrors

    @property
    def ending(self) -> Any:
        """The status that was returned, or the name of the error that was raised."""
        if self.attempt.error is None:
            return self.attempt.value.status
        names = [kind.__name__ for kind in type(self.attempt.error).__mro__]
        return next((name for name in names if name in LOOP_ERRORS), names[0])

    @property
    def stored(self) -> list[Json]:
        """`Outcome.messages`, as the SDK would send it."""
        return list(as_json(self.attempt.value.messages))

    def sent(self, field: str) -> list[Any]:
        return [exchange.request.get(field) for exchange in self.exchanges]

    def results(self, number: int = 1) -> list[Json]:
        """The results that went back for the calls of this reply, in the order of the calls."""
        expect(len(self.exchanges) > number, f"Reply {number} asked for a tool, and no result was sent back.")
        blocks = [block for message in self.exchanges[number].messages for block in blocks_of(message)]
        by_id = {block["tool_use_id"]: block for block in blocks if block["type"] == "tool_result"}
        asked = [block["id"] for block in calls_in(self.exchanges[number - 1])]
        expect(
            by_id.keys() >= set(asked),
            f"Request {number + 1} does not answer every call of reply {number}. Run every call.",
        )
        return [by_id[call_id] for call_id in asked]

    def returns(self, status: str, message: str) -> Any:
        """The Outcome, once it has this status and meets the requirements for every Outcome."""
        expect_equal(self.ending, status, message)
        outcome = self.attempt.value
        expect(
            isinstance(outcome.text, str)
            and isinstance(outcome.messages, list | tuple)
            and isinstance(outcome.usage, list | tuple)
            and not any(isinstance(entry, Usage) for entry in outcome.messages),
            "An `Outcome` takes `status`, then `text` as a string, then the lists `messages` and `usage`.",
        )
        expect_sendable(outcome.messages, "`Outcome.messages`", self.messages_for_errors)
        self.keeps_every_result(outcome.messages, "`Outcome.messages`")
        self.counts_every_reply(outcome.usage)
        return outcome

    def answers(self, answer: str, message: str) -> None:
        text = self.returns("done", message).text
        expect_equal(text, answer, "`text` should be the text of the last reply, and nothing else.")

    def raises(self, name: str, message: str) -> Any:
        expect_equal(self.ending, name, message)
        carried: Any = getattr(self.attempt.error, "messages", None)
        expect(
            isinstance(carried, list) and self.question in str(carried),
            f"`{name}` should carry the conversation so far as `.messages`.",
        )
        self.keeps_every_result(carried, f"The `.messages` of `{name}`")
        return self.attempt.error

    def keeps_every_result(self, messages: Any, where: str) -> None:
        expect(
            sum(len(blocks_of(message, "tool_result")) for message in as_json(messages)) >= len(self.ran),
            f"{where} lacks the result of a call that ran. It is the caller's only record of that call.",
        )

    def counts_every_reply(self, usage: Any) -> None:
        expect_equal(
            [_counts(entry) for entry in as_json(usage)],
            [_counts(exchange.usage) for exchange in self.exchanges if exchange.status == 200],
            "`usage` should hold the `usage` of every reply, in order, even a reply that you do not store. "
            "Here are the input and output tokens of each.",
        )

    def leaves_out_the_reply(self, message: str, since: int = -1) -> None:
        """`messages` holds all that the request at index `since` held, and no reply after that."""
        kept, before = normalised_blocks(self.stored), normalised_blocks(self.exchanges[since].messages)
        added_roles = [role for role, _ in kept[len(before) :]]
        expect("assistant" not in added_roles and all(map(blocks_of, self.stored)), message)
        expect_equal(
            kept[: len(before)], before, "`messages` should keep all that came before the last reply."
        )

    def repeats_the_request(self, changed: str, message: str) -> None:
        """Request 2 is request 1 again, apart from one field."""
        first, second = (
            {**exchange.request, "messages": normalised_blocks(exchange.messages)}
            for exchange in self.exchanges[:2]
        )
        for field in sorted((first.keys() | second.keys()) - {changed}):
            expect_equal(second.get(field), first.get(field), f"{message} Its `{field}` is different.")


def run_loop(
    trial: Trial,
    *scenarios: Scenario,
    then: Scenario | None = None,
    look_up: Callable[[str], Any] | None = None,
    handlers: Mapping[str, Callable[..., Any]] | None = None,
    messages_for_errors: MessagesForErrors | None = None,
    **keywords: Any,
) -> Run:
    """Run the learner's loop on these replies. A crash, or a 400 of its own making, ends the check here."""
    client, ran = trial.client(*scenarios, then=then), []
    parcel, drawer = trial.random.sample(range(100, 1000), 2)
    question = f"Where is parcel {parcel}?"

    def find(name: str, key: str) -> Any:
        ran.append((name, {"key": key}))
        return look_up(key) if look_up else f"{key} is in drawer {drawer}."

    def save_note(title: str = "", text: str = "") -> str:
        ran.append(("save_note", {"title": title, "text": text}))
        return "Saved."

    handlers = handlers or {
        "look_up": lambda key: find("look_up", key),
        "reserve": lambda key: find("reserve", key),
        "save_note": save_note,
    }
    keywords = SETTINGS | keywords
    attempt = trial.attempt("run_agent", client, question, as_json(TOOLS), handlers, **keywords)
    run = Run(attempt, exchanges(client), ran, question, messages_for_errors or {})
    for number, exchange in enumerate(run.exchanges, start=1):
        if exchange.status in (400, 404) and not exchange.scenario:
            _expect_accepted(
                exchange.request, f"Request {number} got a {exchange.status}.", run.messages_for_errors
            )
    if attempt.error:
        _expect_no_crash(run, attempt.error)
    else:
        expect(
            all(hasattr(attempt.value, name) for name in OUTCOME_FIELDS),
            "`run_agent` should return an `Outcome`, or raise.",
            expected=OUTCOME_FIELDS,
            got=attempt.value,
        )
    expect(run.exchanges, "No request was sent through `client`.")
    return run


def expect_counted(trial: Trial, reply: Scenario, what: str, **keywords: Any) -> None:
    """The request that follows `reply` counts toward `max_calls`."""
    for cap in (1, 2):
        run = run_loop(trial, reply, *rounds_of(new_keys(trial, 3)), say("Found."), max_calls=cap, **keywords)
        expect_equal(
            len(run.exchanges),
            cap,
            f"{what} counts toward `max_calls` too. Here is the number of requests with `max_calls={cap}`.",
        )


def expect_sendable(messages: Any, where: str, messages_for_errors: MessagesForErrors) -> None:
    with_question = [*as_json(messages), {"role": "user", "content": "Thanks."}]
    _expect_accepted(
        {**SETTINGS, "tools": TOOLS, "messages": with_question},
        f"{where} plus a new question would get a 400.",
        messages_for_errors,
    )


def _expect_no_crash(run: Run, error: Exception) -> None:
    described = describe(error)
    for keyword in LOOP_KEYWORDS:
        expect(
            f"unexpected keyword argument '{keyword}'" not in described,
            f"`run_agent` does not take `{keyword}` yet. Add it to the signature, before `**request`.",
        )
    for piece, message in run.messages_for_errors.items():
        expect(piece not in described, message)
    reason = run.exchanges[-1].stop_reason if run.exchanges else None
    expect(
        run.ending != "UnknownStop" or reason not in get_args(StopReason),
        f"Your loop raised `UnknownStop` on `{reason}`, which needs a branch of its own.",
    )
    if run.ending not in LOOP_ERRORS and not isinstance(error, APIError):
        raise error


def _expect_accepted(request: Json, otherwise: str, messages_for_errors: MessagesForErrors) -> None:
    for fault in faults(request):
        advice = advice_for(fault.rule, fault.message)
        general = f"{advice.problem} {advice.fix}"
        why = next(
            (message for piece, message in messages_for_errors.items() if piece in fault.message), general
        )
        raise Mistake(f"{otherwise} {why}\n\nThe API says: {fault.message}")


def _counts(usage: Any) -> Any:
    return (usage.get("input_tokens"), usage.get("output_tokens")) if isinstance(usage, dict) else usage
