"""Always exits 0 and reports through its log. It has its own retries, and asks for a title first."""

import asyncio
import logging

import anthropic
from tides import QUESTION, SETTINGS, result_for

client = anthropic.AsyncAnthropic(max_retries=0)


async def send(**request):
    for attempt in range(3):
        try:
            return await client.messages.create(**request)
        except (anthropic.InternalServerError, anthropic.APIConnectionError):
            await asyncio.sleep(0.05 * 2**attempt)
    return await client.messages.create(**request)


async def main():
    await send(model="claude-haiku-4-5", max_tokens=20, messages=[{"role": "user", "content": "A title?"}])
    messages = [QUESTION]
    while len(messages) < 200:
        reply = await send(**SETTINGS, messages=messages)
        messages.append({"role": "assistant", "content": reply.content})
        if reply.stop_reason == "tool_use":
            calls = [block for block in reply.content if block.type == "tool_use"]
            results = await asyncio.gather(*(asyncio.to_thread(result_for, call) for call in calls))
            messages.append({"role": "user", "content": results})
        elif reply.stop_reason == "end_turn":
            return logging.warning(
                "Answer: %s", [block.text for block in reply.content if block.type == "text"]
            )
        elif reply.stop_reason != "pause_turn":
            break
    return logging.error("No answer.")


logging.basicConfig(format="%(asctime)s %(message)s")
try:
    asyncio.run(main())
except anthropic.APIError as error:
    logging.error("The API failed: %s", error)
