"""Raises for every ending but an answer, and leaves retries to the SDK."""

import anthropic
from tides import QUESTION, SETTINGS, result_for


class Agent:
    def __init__(self):
        self.client, self.history = anthropic.Anthropic(max_retries=4), []

    def ask(self, question):
        self.history.append(question)
        for _ in range(25):
            reply = self.client.messages.create(**SETTINGS, messages=self.history)
            self.history.append(reply.to_param())
            match reply.stop_reason:
                case "end_turn":
                    return "".join(block.text for block in reply.content if block.type == "text")
                case "tool_use":
                    results = [result_for(block) for block in reply.content if block.type == "tool_use"]
                    self.history.append({"role": "user", "content": results})
                case "pause_turn":
                    pass
                case other:
                    raise RuntimeError(other)
        raise TimeoutError


print(Agent().ask(QUESTION))
