from concurrent.futures import ThreadPoolExecutor

import pytest
from support.claiming import work_through
from support.workbook import NOTEBOOKS

each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


@pytest.fixture(scope="module")
def runs(request, tmp_path_factory):
    """Starts the selected notebooks four at a time, since a test and its kernel often only wait."""
    selected = [
        item.callspec.params["path"]
        for item in request.session.items
        if "runs" in item.fixturenames and item.module is request.module
    ]
    # The last notebooks sleep the most, so they start first.
    folders = {path: tmp_path_factory.mktemp("notebook") for path in reversed(selected)}
    pool = ThreadPoolExecutor(4)
    yield {path: (folder, pool.submit(work_through, path, folder)) for path, folder in folders.items()}
    pool.shutdown(cancel_futures=True)


@each_notebook
def test_claims_hold_on_the_simulator(path, runs):
    folder, run = runs[path]
    run.result()
    assert not (folder / ".loopkit").exists(), "a headless run wrote progress"


@pytest.mark.live
@each_notebook
def test_claims_hold_live(path, tmp_path):
    from loopkit.client.settings import read_settings

    settings = read_settings()
    if not settings.key:
        pytest.fail("`pytest -m live` needs ANTHROPIC_API_KEY in .env.")
    live = {
        "LOOPKIT_MODE": "live",
        "LOOPKIT_MODEL": settings.model,
        "LOOPKIT_BUDGET_USD": str(settings.budget_usd),
        "ANTHROPIC_API_KEY": settings.key,
        "ANTHROPIC_BASE_URL": settings.base_url,
    }
    work_through(path, tmp_path, live=Secret(live))


class Secret(dict):
    """pytest prints a failing function's arguments."""

    def __repr__(self):
        return "<live settings>"
