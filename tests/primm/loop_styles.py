"""Ten right answers to notebook 7, each as the cells that a learner runs."""

TYPES = """from dataclasses import dataclass


@dataclass
class Outcome:
    status: str
    text: str
    messages: list
    usage: list
    detail: object = None


class LoopError(Exception):
    def __init__(self, why, messages):
        super().__init__(why)
        self.messages = messages


class CallLimit(LoopError): ...


class UnknownStop(LoopError): ...
"""

STEPS = """
def on_end_turn(reply, messages, usage, handlers):
    text = "".join(b.text for b in reply.content if b.type == 'text')   # all the blocks!
    return Outcome("done", text, [*messages, {"role": "assistant", "content": reply.content}], usage)

def on_tool_use(reply, messages, usage, handlers):
    results = [
        dict(type="tool_result", tool_use_id=b.id, content=handlers[b.name](**b.input))
        for b in reply.content if b.type == "tool_use"
    ]
    messages += [{"role": "assistant", "content": reply.content}, {"role": "user", "content": results}]
"""

LOOP = """
def run_agent(client, question, tools, handlers, *, history=(), max_calls=10, **request):
    messages, usage = [*history, {"role": "user", "content": question}], []
    for _ in range(max_calls):
        reply = client.messages.create(tools=tools, messages=messages, **request)
        usage.append(reply.usage)
        if reply.stop_reason not in BRANCHES:
            raise UnknownStop(f"What is {reply.stop_reason}?", messages)
        if outcome := BRANCHES[reply.stop_reason](reply, messages, usage, handlers):
            return outcome
    raise CallLimit("No requests are left.", messages)
"""

TABLE = '\nBRANCHES = {"end_turn": on_end_turn, "tool_use": on_tool_use}\n'

DECORATOR = """
BRANCHES = {}

def branch(function):
    BRANCHES[function.__name__.removeprefix("on_")] = function
    return function
"""

SUBCLASSES = """
class Branch:
    known = {}

    def __init_subclass__(cls, reason):
        Branch.known[reason] = cls()
"""

AGENT = """
class Agent:
    def __init__(self, client, tools, handlers, request):
        self.send = functools.partial(client.messages.create, tools=tools, **request)
        self.handlers, self.usage = handlers, []

    def run(self, messages, left):
        if not left:
            raise CallLimit("No requests are left.", messages)
        reply = self.send(messages=messages)
        self.usage.append(reply.usage)
        step = globals().get(f"on_{reply.stop_reason}")
        if step is None:
            raise UnknownStop(f"What is {reply.stop_reason}?", messages)
        return step(reply, messages, self.usage, self.handlers) or self.run(messages, left - 1)


run_agent = lambda client, question, tools, handlers, history=(), max_calls=10, **request: Agent(
    client, tools, handlers, request
).run([*history, {"role": "user", "content": question}], max_calls)
"""

STYLES = {
    "comments_and_logging": [
        '"""My loop. Första försöket."""\nimport logging\nlogging.basicConfig(level="ERROR")\n\n# Types\n'
        f"{TYPES}{STEPS}{TABLE}{LOOP}\ndef unused(): return 'for later'\n# The end."
    ],
    "decorator_registry": [TYPES + DECORATOR + LOOP, STEPS.replace("def on_", "@branch\ndef on_")],
    "table_filled_by_for": [
        TYPES + STEPS + "\nBRANCHES = {}" + LOOP,
        "for step in (on_end_turn, on_tool_use):\n    BRANCHES[step.__name__[3:]] = step",
    ],
    "future_import": [
        f"from __future__ import annotations\n{TYPES}{STEPS}{TABLE}"
        + LOOP.replace("**request):", "**request: NotDefined) -> Outcome:")
    ],
    "str_enum": [
        "import enum\n\nclass Stop(str, enum.Enum):\n    END = 'end_turn'\n    TOOL = 'tool_use'",
        TYPES + STEPS + "\nBRANCHES = {Stop.END.value: on_end_turn, Stop.TOOL.value: on_tool_use}" + LOOP,
    ],
    "class_and_lambda": [f"import functools\n{TYPES}{STEPS}{AGENT}"],
    "subclass_registry": [
        TYPES + STEPS + SUBCLASSES + LOOP.replace("BRANCHES", "Branch.known"),
        "class End(Branch, reason='end_turn'):\n    __call__ = staticmethod(on_end_turn)",
        "class Tool(Branch, reason='tool_use'):\n    __call__ = staticmethod(on_tool_use)",
    ],
    "five_cells_from_the_top_down": [
        "# My imports\nimport json\nfrom itertools import *",
        LOOP.replace("range(max_calls)", "islice(count(), json.loads(str(max_calls)))"),
        STEPS,
        TABLE,
        TYPES,
    ],
    "wrapped_in_a_later_cell": [
        TYPES + STEPS + TABLE + LOOP,
        "import functools\n\ndef counted(function):\n    @functools.wraps(function)\n"
        "    def wrapper(*args, **kwargs):\n        wrapper.runs += 1\n"
        "        return function(*args, **kwargs)\n"
        "    wrapper.runs = 0\n    return wrapper\n\nrun_agent = counted(run_agent)",
    ],
    "model_from_the_setup_cell": [
        TYPES + STEPS + TABLE + LOOP.replace("**request)\n", "**{'model': MODEL, **request})\n")
    ],
}
