"""A refund whose last argument is optional, so that half of its call still fits the schema."""

from typing import Any

from loopkit.kit import Block, call

REFUND_TOOL: Any = {
    "name": "refund",
    "description": "Refund an order. With no amount, the whole price is paid back.",
    "input_schema": {
        "type": "object",
        "properties": {
            "order": {"type": "string"},
            "reason": {"type": "string"},
            "amount": {"type": "number"},
        },
        "required": ["order"],
    },
}

REFUND_REPLY: tuple[Block, ...] = (
    "I am sorry about the delay. I will refund the postage.",
    call("refund", order="A-104", reason="late delivery", amount=5),
)
