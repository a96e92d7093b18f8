"""Prints text as it arrives, and reports only through its exit code."""

import sys

import anthropic
from tides import QUESTION, SETTINGS, result_for

client, messages = anthropic.Anthropic(), [QUESTION]
for _ in range(10):
    with client.messages.stream(**SETTINGS, messages=messages, cache_control={"type": "ephemeral"}) as stream:
        for text in stream.text_stream:
            print(text, end="", flush=True)
        reply = stream.get_final_message()
    if reply.stop_reason not in ("tool_use", "pause_turn"):
        sys.exit(reply.stop_reason != "end_turn")
    messages.append({"role": "assistant", "content": reply.content})
    if results := [result_for(block) for block in reply.content if block.type == "tool_use"]:
        messages.append({"role": "user", "content": results})
sys.exit(2)
