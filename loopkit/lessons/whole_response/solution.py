from typing import Any

from anthropic.types import Message


def receipt(response: Message, usd_in: float, usd_out: float) -> dict[str, Any]:
    usage = response.usage
    return {
        "finished": response.stop_reason == "end_turn",
        "stop_reason": response.stop_reason,
        "cost": (usage.input_tokens * usd_in + usage.output_tokens * usd_out) / 1_000_000,
    }
