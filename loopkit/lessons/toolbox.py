"""Small tools and helpers that several lessons share. Notebook 5 shows how a tool is written."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any
from zlib import crc32

if TYPE_CHECKING:
    from anthropic.types import Message

SKIES = ("clear", "cloudy", "raining", "windy")


def get_weather(city: str) -> str:
    """Made up, but always the same for one city."""
    seed = crc32(city.lower().encode())
    return f"{seed % 31}C and {SKIES[seed % len(SKIES)]}"


def get_order(order_id: str) -> str:
    return f"Order {order_id} belongs to customer C-{10 + crc32(order_id.encode()) % 90}"


def get_customer(customer_id: str) -> str:
    return f"Customer {customer_id} is served by depot D-{1 + crc32(customer_id.encode()) % 9}"


def get_depot(depot_id: str) -> str:
    return f"Depot {depot_id} closes at {16 + crc32(depot_id.encode()) % 5}:00"


def text_of(reply: "Message") -> str:
    return "".join(block.text for block in reply.content if block.type == "text")


def definition(name: str, description: str, **arguments: str) -> Any:
    """A tool whose arguments are all required strings, each given with its help text."""
    properties = {argument: {"type": "string", "description": text} for argument, text in arguments.items()}
    schema = {"type": "object", "properties": properties, "required": list(arguments)}
    return {"name": name, "description": description, "input_schema": schema}


WEATHER_TOOL = definition(
    "get_weather",
    "Report the temperature and the sky in one city right now. Not for forecasts.",
    city="A city name, such as Oslo.",
)

WEB_SEARCH: Any = {"type": "web_search_20250305", "name": "web_search"}

# Each one's result holds the id that the next one needs.
ORDER_TOOLS = [
    definition("get_order", "Find the customer who placed an order.", order_id="An order id, such as A-104."),
    definition("get_customer", "Find the depot that serves a customer.", customer_id="Such as C-17."),
    definition("get_depot", "Find when a depot closes.", depot_id="Such as D-3."),
]

HANDLERS: dict[str, Callable[..., Any]] = {
    tool.__name__: tool for tool in (get_weather, get_order, get_customer, get_depot)
}
