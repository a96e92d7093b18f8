"""All that is done differently when the kernel runs in a web page. Nothing else imports this package."""

import gc
import sys
from importlib import import_module
from types import ModuleType

DRIVE = "/drive/"  # where the learner's own files are


def start() -> None:
    """Called once for each kernel, before JupyterLite sets it up."""
    gc.disable()  # The SDK defines thousands of classes, and none of them is garbage.
    for name in ("pyodide_kernel", "anthropic.resources.messages", "loopkit.kit"):
        import_module(name)
    import_module("loopkit.browser.kernel").adapt()
    gc.freeze()
    gc.enable()
    # JupyterLite configures its installer. The real one is slow to load, and has nothing to install from.
    installer = sys.modules["piplite"] = sys.modules["piplite.piplite"] = ModuleType("piplite")
    vars(installer).update(piplite=installer)
