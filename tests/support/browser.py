"""Real JupyterLab, started by `loopkit lab`, in real Chromium."""

import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import pytest
from playwright.sync_api import expect, sync_playwright

from support.serving import printed

TOKEN = "test-token"
JUPYTER_OPTIONS = [
    "--no-browser",
    "--ip=127.0.0.1",
    "--port=0",
    f"--IdentityProvider.token={TOKEN}",
    "--ServerApp.jpserver_extensions=jupyter_lsp=False",  # It searches the disk for language servers.
    "--LabApp.expose_app_in_browser=True",
    # These three would reach for the network.
    "--LabApp.news_url=",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]
QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
PANEL = "window.jupyterapp.shell.currentWidget"

expect.set_options(timeout=60_000)


def find_chromium():
    found = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if not found:
        (pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip)("no Chromium on the PATH")
    return found


@contextmanager
def chromium():
    found = find_chromium()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=found, args=QUIET)
        yield browser
        browser.close()


@dataclass
class Lab:
    url: str
    log: Path

    def open(self, page, notebook, reload=False):
        """Loading JupyterLab takes seconds, so a page that has it only opens another tab."""
        page.set_default_timeout(60_000)
        if reload or not page.url.startswith(f"{self.url}/lab"):
            page.goto(f"{self.url}/lab/tree/{quote(notebook)}?token={TOKEN}&reset")
        else:
            page.evaluate("jupyterapp.restored.then(() => null)")
            command(page, "docmanager:open", path=notebook)
        is_open = f"window.jupyterapp && {PANEL}?.context?.path === {notebook!r}"
        page.wait_for_function(f"{is_open} && {PANEL}.sessionContext.session?.kernel?.status === 'idle'")


@contextmanager
def running_lab(folder, *options, command=(sys.executable, "-m", "loopkit")):
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        names = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
        env = os.environ | {name: str(Path(home, name)) for name in names} | {"PYTHONUNBUFFERED": "1"}
        log = Path(home, "log")
        with log.open("wb") as output:
            arguments = [*command, "lab", str(folder), *options, *JUPYTER_OPTIONS]
            process = subprocess.Popen(
                arguments, env=env, stdout=output, stderr=output, stdin=subprocess.DEVNULL
            )
        try:
            yield Lab(printed(process, log, r"(http://127\.0\.0\.1:[1-9]\d*)/lab"), log)
        finally:
            process.terminate()
            process.wait(60)


def command(page, name, **arguments):
    """Run a JupyterLab command, as its menu item does, and wait for it."""
    page.evaluate(
        "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }", [name, arguments]
    )


def panel(page):
    """The notebook in front. Those in other tabs stay in the page."""
    return page.locator(f'[id="{page.evaluate(PANEL + ".id")}"]')


def cell(page, cell_id):
    """Scroll to the cell with this id, select it and return its locator."""
    index = page.evaluate(
        f"""async id => {{
            const notebook = {PANEL}.content;
            notebook.activeCellIndex = notebook.widgets.findIndex(cell => cell.model.id === id);
            await notebook.scrollToItem(notebook.activeCellIndex, 'start');
            return notebook.activeCellIndex;
        }}""",
        cell_id,
    )
    assert index >= 0, f"no cell has the id {cell_id}"
    return panel(page).locator(f'.jp-Cell[data-windowed-list-index="{index}"]')
