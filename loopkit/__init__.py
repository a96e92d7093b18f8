"""The names that a notebook imports. Each loads on first use, so the command line starts at once."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from loopkit.audience import predict as predict
    from loopkit.client.connection import connect as connect
    from loopkit.client.connection import connect_async as connect_async
    from loopkit.client.log import exchanges as exchanges
    from loopkit.client.log import recording as recording
    from loopkit.client.simulated import simulate as simulate
    from loopkit.doctor import diagnose as diagnose
    from loopkit.primm.predictions.after import after as after
    from loopkit.primm.predictions.notes import Notes as Notes
    from loopkit.primm.views.transcript import transcript as transcript
    from loopkit.simulator import scenarios as scenarios

    MODEL: str

_MODULE_OF = {
    "Notes": "primm.predictions.notes",
    "after": "primm.predictions.after",
    "connect": "client.connection",
    "connect_async": "client.connection",
    "diagnose": "doctor",
    "exchanges": "client.log",
    "predict": "audience",
    "recording": "client.log",
    "scenarios": "simulator",
    "simulate": "client.simulated",
    "transcript": "primm.views.transcript",
}
__all__ = sorted(["MODEL", *_MODULE_OF])


def __getattr__(name: str) -> Any:
    if name == "MODEL":
        return import_module("loopkit.client.settings").read_settings().model
    if name in _MODULE_OF:
        return getattr(import_module(f"loopkit.{_MODULE_OF[name]}"), name)
    raise AttributeError(f"module 'loopkit' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
