"""nbclient with hands: it runs cells, then moves their widgets with the messages that a browser sends."""

import html
import os
import re
import tempfile
from contextlib import ExitStack

import nbformat
from jupyter_core.utils import run_sync
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

from support.kernels import kernel_manager

WIDGET = "application/vnd.jupyter.widget-view+json"
NO_NETWORK = """
def _no_network(*args, **kwargs):
    raise SystemExit("a notebook tried to reach the network")
__import__("socket").getaddrinfo = _no_network
"""


class Frontend:
    def __init__(self, notebook, folder, *, live=None, prelude="", has_learner=False, env=None):
        """`notebook` is a path, or cell sources by id. `live` holds the settings for a run with a network."""
        if isinstance(notebook, dict):
            cells = [nbformat.v4.new_code_cell(source, id=name) for name, source in notebook.items()]
            self.name, self.notebook = "notebook", nbformat.v4.new_notebook(cells=cells)
        else:
            self.name, self.notebook = notebook.name, nbformat.read(notebook, 4)
        self.folder, self.has_learner = folder, has_learner
        self.prelude = prelude if live else NO_NETWORK + prelude
        self.env = os.environ | (live or {"LOOPKIT_MODE": "simulated"}) | (env or {})
        self.cells = {cell.id: cell for cell in self.notebook.cells if cell.cell_type == "code"}

    def __enter__(self):
        with ExitStack() as stack:
            scratch = stack.enter_context(tempfile.TemporaryDirectory())
            self.client = NotebookClient(
                self.notebook,
                kernel_manager(scratch),
                timeout=120,
                shutdown_kernel="immediate",
                record_timing=False,
                on_cell_executed=self._take_payload,
            )
            env = self.env | {"IPYTHONDIR": scratch}
            stack.enter_context(self.client.setup_kernel(cwd=str(self.folder), env=env, cleanup_kc=True))
            self.client.kc.allow_stdin = self.has_learner
            self._settle(self.client.kc.execute(self.prelude, silent=True), "the prelude")
            self.stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        self.stack.close()

    def run_all(self):
        for cell_id in self.cells:
            self.run(cell_id)
        return self

    def run(self, cell_id, source=None):
        """Run a cell, with new source if that is given, and return its text."""
        cell = self.cells[cell_id]
        cell.source = source or cell.source
        index = next(place for place, each in enumerate(self.notebook.cells) if each is cell)
        self.client.clear_display_id_mapping(index)
        try:
            self.client.execute_cell(cell, index)
        except CellExecutionError as error:
            raise AssertionError(f"{self.name}, cell {cell_id}: {error.ename}: {error.evalue}") from error
        return self.text(cell_id)

    def _take_payload(self, cell, cell_index, execute_reply):
        for payload in execute_reply["content"].get("payload", []):
            if payload["source"] == "set_next_input" and payload["replace"]:
                cell.source = payload["text"]

    def outputs(self, cell_id):
        """With each Output widget replaced by what it holds."""

        def unwrapped(output):
            view = output.get("data", {}).get(WIDGET)
            state = self.client.widget_state.get(view["model_id"], {}) if view else {}
            return state.get("outputs", [output])

        return [each for output in self.cells[cell_id].outputs for each in unwrapped(output)]

    def html(self, cell_id):
        def markup(output):
            data = output.get("data", {})
            plain = "" if WIDGET in data else output.get("text") or data.get("text/plain", "")
            return data.get("text/html") or html.escape(plain)

        return re.sub(r"<style>.*?</style>", "", "\n".join(map(markup, self.outputs(cell_id))), flags=re.S)

    def text(self, cell_id):
        """What the cell shows, without its widgets, on one line."""
        words = re.sub(r"<[^>]+>", " ", re.sub(r"</?(code|b|a)\b[^>]*>", "", self.html(cell_id)))
        return " ".join(html.unescape(words).split())

    def controls(self, cell_id):
        """The state of each widget that the cell shows, by its id."""
        shown = [
            output["data"][WIDGET] for output in self.outputs(cell_id) if WIDGET in output.get("data", {})
        ]
        found, waiting = {}, [view["model_id"] for view in shown]
        while waiting:
            model_id = waiting.pop(0)
            found[model_id] = self.client.widget_state[model_id]
            waiting += [child.removeprefix("IPY_MODEL_") for child in found[model_id].get("children", [])]
        return found

    def move(self, cell_id, label, value):
        """Set the control with this label. For a list of options, `value` is an option's label."""
        model_id, state = self._control(cell_id, label)
        options = list(state.get("_options_labels", []))
        if isinstance(value, list):
            self.send(cell_id, model_id, {"index": [options.index(each) for each in value]})
        else:
            self.send(cell_id, model_id, {"index": options.index(value)} if options else {"value": value})

    def click(self, cell_id, label):
        model_id, _ = self._control(cell_id, label)
        self._comm(cell_id, model_id, {"method": "custom", "content": {"event": "click"}})

    def commit(self, cell_id, option, confidence="3"):
        self.move(cell_id, "", option.replace("`", ""))
        self.move(cell_id, "Confidence", confidence)
        self.click(cell_id, "Commit")

    def happened(self, cell_id):
        found = re.search(r'data-happened="(.*?)"', self.html(cell_id))
        return found and html.unescape(found[1])

    def send(self, cell_id, model_id, state):
        self.client.widget_state[model_id].update(state)
        self._comm(cell_id, model_id, {"method": "update", "state": state, "buffer_paths": []})

    def _control(self, cell_id, label):
        for model_id, state in self.controls(cell_id).items():
            is_passive = state["_model_name"] in ("HTMLModel", "LabelModel")
            if state.get("description") == label and not is_passive:
                return model_id, state
        raise AssertionError(f"{self.name}, cell {cell_id}: no control is labelled {label!r}")

    def _comm(self, cell_id, model_id, data):
        message = self.client.kc.session.msg("comm_msg", {"comm_id": model_id, "data": data})
        self.client.kc.shell_channel.send(message)
        self._settle(message["header"]["msg_id"], f"cell {cell_id}")

    @run_sync
    async def _settle(self, message_id, place):
        """Apply what the kernel sends until it is idle. A callback may redraw, but not print or raise."""
        stray = nbformat.v4.new_code_cell()
        while True:
            message = await self.client.kc.get_iopub_msg(timeout=120)
            if message["msg_type"] not in ("status", "execute_input"):
                self.client.process_message(message, stray, -1)
            is_ours = message["parent_header"].get("msg_id") == message_id
            if is_ours and message["content"].get("execution_state") == "idle":
                break
        assert not stray.outputs, f"{self.name}, {place}: {stray.outputs}"
