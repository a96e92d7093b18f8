"""The built site on a plain static host, and a frontend that works a notebook in its page."""

import json
import subprocess
import sys
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import urljoin

from playwright.sync_api import expect, sync_playwright

from loopkit.workbook.folders import shipped_folder
from support.browser import PANEL, QUIET, cell, command, find_chromium
from support.frontend import Frontend

SUB_PATH = "a class/the loop"
PLAIN_HOST = "class.test"  # also this machine, but a browser does not trust it as it does localhost
WATCH_WIDGETS = f"""() => {{
    window.widgetStates = {{}};
    {PANEL}.sessionContext.iopubMessage.connect((_, {{ content: {{ comm_id, data }} }}) => {{
        if (comm_id && data?.state) widgetStates[comm_id] = {{ ...widgetStates[comm_id], ...data.state }};
    }});
}}"""
READ_PAGE = f"""async () => {{
    await {PANEL}.sessionContext.session.kernel.requestKernelInfo();  // Its reply follows every earlier one.
    const cells = {PANEL}.model.toJSON().cells.filter((cell) => cell.cell_type === "code");
    return JSON.stringify([cells, widgetStates]);
}}"""


class QuietFiles(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def static_host(folder):
    """Gives the address of the site, which must be in `folder / SUB_PATH`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietFiles, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{SUB_PATH}/"
        server.shutdown()


def build(folder, source=None):
    """`source` is a folder that holds another version of the project."""
    subprocess.run([sys.executable, "-m", "loopkit", "site", folder / SUB_PATH], cwd=source, check=True)


@contextmanager
def visit(profile, address):
    """Opens Chromium on the address, with every other host blocked, and closes it again."""
    rules = f"--host-resolver-rules=MAP {PLAIN_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    options = {"executable_path": find_chromium(), "viewport": {"width": 1280, "height": 720}}
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch_persistent_context(profile, args=[*QUIET, rules], **options)
        asked = []
        browser.on("request", lambda request: asked.append(request.url))
        browser.set_default_timeout(90_000)
        browser.pages[0].goto(address)
        if PLAIN_HOST not in address:
            browser.pages[0].wait_for_function(f"window.jupyterapp && {PANEL}?.context")
        yield browser.pages[0]
        browser.close()
    others = {url for url in asked if not url.startswith((urljoin(address, "/"), "blob:", "data:"))}
    assert not others, f"The site asked for {others}"


def wait_for(page, name):
    is_open = f"window.jupyterapp && {PANEL}?.context?.path === {name!r}"
    page.wait_for_function(f"{is_open} && {PANEL}.sessionContext.session?.kernel?.status === 'idle'")


class PageFrontend(Frontend):
    """Runs the cells of the real page. A prediction is committed with real clicks."""

    def __init__(self, path, page):
        super().__init__(path, None)
        self.page, self.path = page, path.relative_to(shipped_folder()).as_posix()
        self.client = SimpleNamespace(widget_state={})

    def __enter__(self):
        command(self.page, "docmanager:open", path=self.path)
        wait_for(self.page, self.path)
        self.page.evaluate(WATCH_WIDGETS)
        self._read([])
        return self

    def __exit__(self, *_):
        self.page.evaluate(
            f"""async () => {{
                const panel = {PANEL};
                await panel.context.save();
                await panel.sessionContext.shutdown();
                panel.dispose();
            }}"""
        )

    def run_all(self):
        command(self.page, "notebook:run-all-cells")
        self._read(self.cells)
        return self

    def run(self, cell_id, source=None, may_fail=False):
        cell(self.page, cell_id)
        if source:
            self.page.evaluate(
                f"text => {PANEL}.content.activeCell.model.sharedModel.setSource(text)", source
            )
        command(self.page, "notebook:run-cell")
        self._read([] if may_fail else [cell_id])
        errors = [line for output in self.cells[cell_id].outputs for line in output.get("traceback", [])]
        return "".join([self.text(cell_id), *errors])

    def commit(self, cell_id, option, confidence="3"):
        form = cell(self.page, cell_id)
        for label in (option.replace("`", ""), confidence):
            form.get_by_role("radio", name=label, exact=True).click()
        form.get_by_role("button", name="Commit").click()
        expect(form.locator(".lk-verdict")).to_be_attached()
        self._read([])

    def _comm(self, cell_id, model_id, data):
        self.deliver(cell_id, model_id, data)
        self._read([])

    def deliver(self, cell_id, model_id, data):
        printed = self.page.evaluate(
            f"""async ([comm_id, data]) => {{
                Object.assign(widgetStates[comm_id], data.state);
                const kernel = {PANEL}.sessionContext.session.kernel, printed = [];
                const [msg_id, session] = [crypto.randomUUID(), kernel.clientId];
                const request = kernel.sendShellMessage({{
                    channel: "shell", header: {{ msg_id, session, msg_type: "comm_msg", version: "5.3" }},
                    parent_header: {{}}, metadata: {{}}, buffers: [], content: {{ comm_id, data }},
                }});
                request.onIOPub = ({{ content }}) => void (content.text && printed.push(content.text));
                await request.done;
                return printed.join("");
            }}""",
            [model_id, data],
        )
        assert not printed, f"{self.name}, cell {cell_id}: {printed}"

    def _read(self, must_succeed):
        cells, self.client.widget_state = json.loads(self.page.evaluate(READ_PAGE))
        for each in cells:
            own = self.cells.setdefault(each["id"], SimpleNamespace(id=each["id"]))
            own.source, own.outputs = each["source"], each["outputs"]
            errors = [output["traceback"] for output in own.outputs if "traceback" in output]
            assert not (errors and own.id in must_succeed), f"{self.name}, cell {own.id}: {errors}"
