"""A second solution for each of notebooks 7 to 17. `up_to(N)` is the text of this file up to stage N.

Each stage extends the class before it, and knows only what has been taught by then. It differs from the
reference wherever the exercises allow: plain dicts, results in reverse order, the flag for `serial`,
async handlers that run, merged pauses, stored cut-off text, and retries of its own.
"""

# ruff: noqa: E402, F811

# Stage 7
from enum import Enum
from types import SimpleNamespace


class CallLimit(RuntimeError): ...


class UnknownStop(RuntimeError): ...


def user(*blocks):
    return {"role": "user", "content": list(blocks)}


def words(text):
    return {"type": "text", "text": text}


def result(call, content):
    return {"type": "tool_result", "tool_use_id": call.id, "content": content}


class Agent:
    def __init__(self, client, question, tools, handlers, history=None, max_calls=12, **request):
        self.client, self.handlers, self.cap = client, handlers, max_calls
        self.history, self.request = list(history or []), dict(request, tools=list(tools))
        self.messages, self.usage = [*self.history, user(words(question))], []

    def run(self):
        while len(self.usage) < self.cap:
            self.read(self.send(self.body()))
            if outcome := getattr(self, f"on_{self.reply.stop_reason}", self.on_anything_else)():
                return outcome
        return self.fail(CallLimit, self.cap)

    def body(self):
        return dict(self.request, messages=self.messages)

    def send(self, body):
        return self.client.messages.create(**body)

    def read(self, reply):
        self.reply, self.usage = reply, [*self.usage, reply.usage.to_dict()]
        self.text = "\n".join(block.text for block in reply.content if block.type == "text")
        self.calls = [block for block in reply.content if block.type == "tool_use"]

    def store(self):
        self.messages.append(
            {"role": "assistant", "content": [each.to_dict() for each in self.reply.content]}
        )

    def results(self):
        return [result(call, self.handlers[call.name](**call.input)) for call in self.calls]

    def end(self, status, text="", detail=None):
        status = Enum("Status", {status.upper(): status}, type=str)(status)
        return SimpleNamespace(
            status=status, text=text, detail=detail, messages=self.messages, usage=self.usage
        )

    def fail(self, kind, why):
        error = kind(why)
        error.messages = self.messages
        raise error

    def on_tool_use(self):
        self.store()
        self.messages.append(user(*self.results()))

    def on_end_turn(self):
        self.store()
        return self.end("done", self.text)

    def on_anything_else(self):
        self.fail(UnknownStop, self.reply.stop_reason)


def run_agent(*args, **kwargs):
    return Agent(*args, **kwargs).run()


# Stage 8
from concurrent.futures import ThreadPoolExecutor


def answer(call, handlers):
    return result(call, [words(handlers[call.name](**call.input))])


def run_calls(calls, handlers):
    with ThreadPoolExecutor(len(calls)) as pool:
        others = [pool.submit(answer, call, handlers) for call in calls[1:]]
        return [answer(calls[0], handlers), *(future.result() for future in others)][::-1]


class Agent(Agent):
    def results(self):
        return run_calls(self.calls, self.handlers)


# Stage 9
import json


class Stalled(RuntimeError): ...


class Agent(Agent):
    last_round, repeats, may_ask = None, 0, True

    def on_tool_use(self):
        if not self.calls:
            self.fail(Stalled, "no call")
        super().on_tool_use()
        contents = [block["content"] for block in self.messages[-1]["content"]]
        this_round = json.dumps([[call.name, call.input] for call in self.calls] + contents)
        self.last_round, self.repeats = this_round, self.repeats + 1 if this_round == self.last_round else 1
        if self.repeats == 3:
            self.fail(Stalled, this_round)

    def on_end_turn(self):
        return super().on_end_turn() if self.text.split() else self.on_no_text()

    def on_no_text(self):
        if not self.may_ask:
            return self.end("empty")
        self.messages[-1], self.may_ask = user(*self.messages[-1]["content"], words("Go on.")), False
        return None


# Stage 10
class Agent(Agent):
    def __init__(self, *args, first_choice=None, **kwargs):
        super().__init__(*args, **kwargs)
        self.choice = first_choice

    def body(self):
        return dict(super().body(), tool_choice=dict(self.choice or {"type": "auto"}))

    def store(self):
        super().store()
        self.choice = None


# Stage 11
class Agent(Agent):
    def __init__(self, *args, serial=False, **kwargs):
        super().__init__(*args, **kwargs)
        self.serial = serial

    def body(self):
        body = super().body()
        body["tool_choice"]["disable_parallel_tool_use"] = self.serial
        return body


# Stage 12
import asyncio
import inspect
import traceback

BLOCK_KEYS = {"text": {"type", "text"}, "image": {"type", "source"}, "document": {"type", "source"}}


def call_tool(handlers, name, args):
    try:
        value = handlers[name](**args)
        if inspect.isawaitable(value):
            with ThreadPoolExecutor(1) as pool:
                value = pool.submit(asyncio.run, value).result()
        as_text = json.dumps(value, indent=1, default=str)
    except Exception as error:
        return ["".join(traceback.format_exception_only(error)), True]
    items = value if type(value) is list else []
    is_blocks = items and all(
        type(each) is dict and set(each) == BLOCK_KEYS.get(each.get("type")) for each in items
    )
    return [value if is_blocks or type(value) is str else as_text, False]


def answer(call, handlers):
    content, failed = call_tool(handlers, call.name, call.input)
    return result(call, content) | ({"is_error": True} if failed else {})


# Stage 13
def without_open_searches(messages):
    """Unlike the reference, it keeps the searches that did finish."""
    lists = [message["content"] for message in messages if type(message["content"]) is list]
    answered = {block.get("tool_use_id") for blocks in lists for block in blocks}
    for blocks in lists:
        blocks[:] = [each for each in blocks if each["type"] != "server_tool_use" or each["id"] in answered]
        while blocks and blocks[-1]["type"] == "thinking":
            blocks.pop()
    return [message for message in messages if message["content"]]


class Agent(Agent):
    def read(self, reply):
        super().read(reply)
        if self.messages[-1]["role"] == "assistant" and (
            self.text.split() or reply.stop_reason != "end_turn"
        ):
            paused = [block["text"] for block in self.messages[-1]["content"] if "text" in block]
            self.text = "".join([*paused, self.text])
        if reply.container is not None:
            self.request["container"] = reply.container.id

    def store(self):
        super().store()
        if self.messages[-2]["role"] == "assistant":
            rest = self.messages.pop()
            self.messages[-1]["content"] += rest["content"]

    def on_pause_turn(self):
        self.store()

    def on_no_text(self):
        self.messages = without_open_searches(self.messages)
        if self.may_ask and self.messages[-1]["role"] == "assistant":
            self.messages.append(user())
        return super().on_no_text()

    def end(self, *args, **kwargs):
        self.messages = without_open_searches(self.messages)
        return super().end(*args, **kwargs)


# Stage 14
class Agent(Agent):
    def __init__(self, *args, fallback_model=None, **kwargs):
        super().__init__(*args, **kwargs)
        self.fallback = fallback_model

    def on_refusal(self):
        if self.fallback:
            self.request["model"], self.fallback = self.fallback, None
            return None
        if self.last_round is None:
            self.messages = self.history
        return self.end("refused", detail=self.reply.stop_details.to_dict())


# Stage 15
class Agent(Agent):
    may_double = True

    def on_max_tokens(self):
        if not (self.calls and self.may_double):
            return self.on_model_context_window_exceeded()
        self.request.update(max_tokens=2 * self.request["max_tokens"], timeout=3600)  # So the SDK allows it.
        self.may_double = False
        return None

    def end_with_text(self, status, detail):
        if self.text.split() and not self.calls:
            self.store()
        return self.end(status, self.text, detail)

    def on_model_context_window_exceeded(self):
        return self.end_with_text("truncated", self.reply.stop_reason)


# Stage 16
class Agent(Agent):
    def on_stop_sequence(self):
        return self.end_with_text("stopped", self.reply.stop_sequence)

    def on_schema_enforcement_failed(self):
        return self.end("invalid")


# Stage 17
from email.utils import parsedate_to_datetime
from time import sleep, time

import anthropic


def wait_after(error, attempt):
    """The seconds to wait, or None if a retry cannot help."""
    if isinstance(error, anthropic.APIConnectionError):
        return attempt
    headers = error.response.headers
    by_status = error.status_code in (408, 409, 429) or error.status_code >= 500
    if not json.loads(headers.get("x-should-retry", json.dumps(by_status))):
        return None
    asked = headers.get("retry-after", str(attempt))
    return int(asked) if asked.isdigit() else parsedate_to_datetime(asked).timestamp() - time()


class Agent(Agent):
    def send(self, body, attempt=1):
        try:
            return self.client.with_options(max_retries=0).messages.create(**body)
        except anthropic.APIError as error:
            if attempt == 6 or (wait := wait_after(error, attempt)) is None:
                raise
        sleep(wait)
        return self.send(body, attempt + 1)

    def run(self):
        try:
            return super().run()
        except (Exception, KeyboardInterrupt) as error:
            last = self.messages[-1]["content"]
            if any(block["type"] == "tool_use" for block in last):
                unknown = [result(call, "It may have run.") | {"is_error": True} for call in self.calls]
                self.messages.append(user(*unknown))
            error.messages, error.usage = without_open_searches(self.messages), self.usage
            raise
