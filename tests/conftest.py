import os

from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


def is_setting(name):
    return name.startswith(("ANTHROPIC_", "LOOPKIT_"))


def pytest_configure(config):
    """Unless the run is `-m live`, nothing from this machine or from a .env file reaches a test."""
    if config.option.markexpr == "live":
        return
    for name in filter(is_setting, list(os.environ)):
        del os.environ[name]
    os.environ["PYTHON_DOTENV_DISABLED"] = "1"


def pytest_collection_modifyitems(config, items):
    """Only `-m live` itself selects what costs money: `-m "not browser"` must not."""
    if config.option.markexpr != "live":
        items[:] = [item for item in items if not item.get_closest_marker("live")]
