"""A button for each stand-alone script, which runs `loopkit gauntlet` on it."""

import json
import subprocess
import sys
from pathlib import Path

from ipywidgets import Button, HBox

from loopkit.kit import Json, OutputArea, View, badge, code, details, inline, note, stack, table
from loopkit.lessons.capstone.scripts import SCRIPTS

CALL = 'get_note(note_id="note-004")'
GUARD = Path(__file__).with_name("simulator_only.py")


def run_gauntlet(script: Path, *options: str) -> Json:
    """Writes the script unless the file exists. Returns the gauntlet's JSON, which may be an `error`."""
    source = SCRIPTS[script.name]
    try:
        if not script.exists():
            if "my_loop" in source and not script.with_name("my_loop.py").exists():
                return {"error": "There is no my_loop.py yet. Run the cell above that saves your loop."}
            script.write_text(source, encoding="utf-8")
        if b"get_note" not in script.read_bytes():
            return {"error": f"{script.name} holds another program, so it was not run. Rename that file."}
    except OSError as error:
        return {"error": f"{script.name} cannot be written or read ({error.strerror})."}
    gauntlet = [sys.executable, "-m", "loopkit", "gauntlet", "--json", "--timeout", "60", "--call", CALL]
    program = [sys.executable, "-B", str(GUARD), script.name]
    try:
        done = subprocess.run([*gauntlet, *options, "--", *program], cwd=script.parent, capture_output=True)
    except OSError as error:
        return {"error": str(error)}
    return dict(json.loads(done.stdout)) if done.stdout else {"error": done.stderr.decode(errors="replace")}


def comparison(reports: dict[str, Json]) -> View:
    """One column for each script that ran."""
    errors = [
        stack(note(f"`{name}` was not tested.", "bad"), code(report["error"]))
        for name, report in reports.items()
        if "error" in report
    ]
    ran = {name: report["scenarios"] for name, report in reports.items() if "scenarios" in report}
    if not ran:
        return stack(*errors)
    by_scenario: dict[str, dict[str, Json]] = {}
    for name, verdicts in ran.items():
        for verdict in verdicts:
            by_scenario.setdefault(verdict["scenario"], {})[name] = verdict
    rows, skipped = [], []
    for scenario, found in by_scenario.items():
        if all(verdict["status"] == "skipped" for verdict in found.values()):
            skipped.append([scenario, next(iter(found.values()))["reason"]])
        else:
            rows.append([scenario, *(_cell(found.get(name)) for name in ran)])
    return stack(
        *errors,
        table(["Scenario (simulated)", *ran], rows),
        details(f"Skipped: {len(skipped)}", table(["Scenario", "Why"], skipped)),
    )


def _cell(verdict: Json | None) -> View:
    if not verdict or verdict["status"] == "skipped":
        return badge("skipped")
    if verdict["status"] == "passed":
        return badge("passed", "good")
    return details(badge("failed", "bad"), inline(f"{verdict['reason']} {verdict['fix']}"))


def gauntlet_buttons() -> None:
    reports: dict[str, Json] = {}
    folder = Path.cwd()

    def button(name: str) -> Button:
        def test(_: Button) -> None:
            result.show(note(f"The gauntlet is running `{name}`. This can take a minute."))
            reports[name] = run_gauntlet(folder / name)
            result.show(comparison(reports))

        made = Button(description=f"Test {name}", layout={"width": "auto"})
        made.on_click(test)
        return made

    OutputArea(HBox([button(name) for name in SCRIPTS]))
    result = OutputArea()
