from typing import Any

MAX_CALLS = 6


def result_of(call: Any, handlers: Any) -> dict[str, Any]:
    result = {"type": "tool_result", "tool_use_id": call.id}
    try:
        output = str(handlers[call.name](**call.input))
    except Exception as error:
        return result | {"content": f"{type(error).__name__}: {error}", "is_error": True}
    if len(output) > 2000:
        output = output[:2000] + " [the rest was cut]"
    return result | {"content": output}


def ask(client: Any, messages: Any, question: str, handlers: Any, **request: Any) -> str:
    messages.append({"role": "user", "content": question})
    for _ in range(MAX_CALLS):
        reply = client.messages.create(messages=messages, **request)
        text = "".join(block.text for block in reply.content if block.type == "text")
        if reply.stop_reason == "end_turn":
            if text:
                messages.append({"role": "assistant", "content": reply.content})
            return text
        if reply.stop_reason != "tool_use":
            raise RuntimeError(f"No answer: {reply.stop_reason}")
        calls = [block for block in reply.content if block.type == "tool_use"]
        results = [result_of(call, handlers) for call in calls]
        messages.append({"role": "assistant", "content": reply.content})
        messages.append({"role": "user", "content": results})
    raise RuntimeError("No answer: too many requests")
