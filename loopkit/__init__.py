"""The names that a notebook imports. Each loads on first use, so the command line starts at once."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from loopkit.audience import predict
    from loopkit.client.connection import connect, connect_async
    from loopkit.client.log import exchanges, recording
    from loopkit.client.simulated import simulate
    from loopkit.doctor import diagnose
    from loopkit.primm.predictions.after import after
    from loopkit.primm.predictions.notes import Notes
    from loopkit.primm.views.transcript import transcript
    from loopkit.simulator import scenarios

    MODEL: str

__all__ = [
    "MODEL",
    "Notes",
    "after",
    "connect",
    "connect_async",
    "diagnose",
    "exchanges",
    "predict",
    "recording",
    "scenarios",
    "simulate",
    "transcript",
]

_MODULE_OF = {
    "Notes": "primm.predictions.notes",
    "after": "primm.predictions.after",
    "connect": "client.connection",
    "connect_async": "client.connection",
    "diagnose": "doctor",
    "exchanges": "client.log",
    "predict": "audience",
    "recording": "client.log",
    "simulate": "client.simulated",
    "transcript": "primm.views.transcript",
}


def __getattr__(name: str) -> Any:
    if name == "MODEL":
        return import_module("loopkit.client.settings").read_settings().model
    if name == "scenarios":
        return import_module("loopkit.simulator.scenarios")
    if name in _MODULE_OF:
        return getattr(import_module(f"loopkit.{_MODULE_OF[name]}"), name)
    raise AttributeError(f"module 'loopkit' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
