import os
import sys

import pytest
from hypothesis import HealthCheck, settings

# jsonschema would spend a second building this optional grammar, which notebooks do not use.
sys.modules.setdefault("rfc3987_syntax", None)
# Hundreds of kernels and commands import loopkit, and each would compile it again.
sys.dont_write_bytecode = False
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

MOST_WORKERS = 6
COMMON = {"database": None, "deadline": None, "suppress_health_check": [HealthCheck.too_slow]}
settings.register_profile("quick", derandomize=True, max_examples=50, **COMMON)
settings.register_profile("deep", derandomize=False, max_examples=2000, **COMMON)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


def is_setting(name):
    return name.startswith(("ANTHROPIC_", "LOOPKIT_"))


def pytest_configure(config):
    """Unless the run is `-m live`, nothing from this machine or from a .env file reaches a test."""
    if config.option.markexpr == "live":
        return
    for name in filter(is_setting, list(os.environ)):
        del os.environ[name]
    os.environ["PYTHON_DOTENV_DISABLED"] = "1"


@pytest.hookimpl(tryfirst=True)
def pytest_cmdline_main(config):
    """Use every core, unless `-n` is given or one file is named. A learner's own pytest must not get this."""
    config.option.importmode = "importlib"  # Here, because a learner's test imports the file beside it.
    is_one_file = len(config.args) == 1 and ".py" in config.args[0]
    if config.option.numprocesses is None and not is_one_file and not hasattr(config, "workerinput"):
        config.option.numprocesses = min((os.cpu_count() or 1) + 1, MOST_WORKERS)  # Tests often only wait.
        config.option.dist, config.option.loadscopereorder = "loadfile", False


def pytest_collection(session):
    """The fork server does its imports on another core, while the notebook tests are collected."""
    if session.config.args[0].endswith("test_notebooks.py") and not session.config.option.markexpr:
        from support.kernels import CAN_FORK, start_fork_server

        if CAN_FORK:
            start_fork_server()


def pytest_collection_modifyitems(config, items):
    """Only `-m live` itself selects what costs money: `-m "not browser"` must not."""
    if config.option.markexpr != "live":
        items[:] = [item for item in items if not item.get_closest_marker("live")]
    if not config.option.markexpr:
        items[:] = [item for item in items if not item.get_closest_marker("thorough")]
    # The slow tests start first, so that no worker ends long after the others.
    items.sort(key=lambda item: not item.get_closest_marker("browser"))
