"""The names that a notebook imports. Each loads on first use, so the command line starts at once."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from loopkit.client.connection import connect, connect_async
    from loopkit.client.log import exchanges, recording
    from loopkit.client.simulated import simulate
    from loopkit.doctor import diagnose
    from loopkit.primm.folding import after
    from loopkit.primm.prediction import predict
    from loopkit.primm.question import Notes
    from loopkit.primm.transcripts import transcript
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

_HOMES = {
    "Notes": "primm.question",
    "after": "primm.folding",
    "connect": "client.connection",
    "connect_async": "client.connection",
    "diagnose": "doctor",
    "exchanges": "client.log",
    "predict": "primm.prediction",
    "recording": "client.log",
    "simulate": "client.simulated",
    "transcript": "primm.transcripts",
}


def __getattr__(name: str) -> Any:
    if name == "MODEL":
        return import_module("loopkit.client.settings").read_settings().model
    if name == "scenarios":
        return import_module("loopkit.simulator.scenarios")
    if name in _HOMES:
        return getattr(import_module(f"loopkit.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'loopkit' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
