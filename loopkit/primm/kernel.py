"""The little that loopkit asks of the Jupyter kernel."""

from typing import Any

from IPython.core.getipython import get_ipython


def shell() -> Any:
    ipython = get_ipython()
    if not hasattr(ipython, "kernel"):
        raise RuntimeError("This part of loopkit needs a notebook. Open one with `loopkit lab`.")
    return ipython


def running_cell() -> dict[str, Any]:
    """The execute request: `code`, `allow_stdin` and so on."""
    return dict(shell().kernel.get_parent().get("content", {}))


def has_learner() -> bool:
    """A frontend with a person at it allows input(); nbclient and other headless runners do not."""
    return bool(running_cell().get("allow_stdin"))
