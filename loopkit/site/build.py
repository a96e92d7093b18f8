"""Puts JupyterLite, the notebooks and the runtime together in one folder."""

import json
import shutil
import sys
import tempfile
from importlib.metadata import files
from pathlib import Path

from loopkit.site.programs import run
from loopkit.site.runtime import PAGE, build_runtime
from loopkit.workbook.copies import refresh
from loopkit.workbook.folders import OWN_FOLDER, notebooks_in
from loopkit.workbook.lab import FIRST_NOTEBOOK, JUPYTER_FILES

CONFIG_FILE = "jupyter-lite.json"
# JupyterLite installs each of these when a kernel starts, unless it is told that they are there.
PRELOADED = ["comm", "ipykernel", "ipython", "jedi", "micropip", "piplite", "pyodide-kernel"]
REDIRECT = "<script>location.replace(`lab/index.html${location.search}`)</script>"
SETTINGS = {
    "@jupyterlab/docmanager-extension:plugin": {"autosaveInterval": 5},
    "@jupyterlab/notebook-extension:panel": {
        "toolbar": [{"name": "download", "command": "loopkit:download"}]
    },
    "@jupyterlab/notebook-extension:tracker": {
        "autoStartDefaultKernel": True,  # A very early Shift+Enter would otherwise ask for a kernel.
        "kernelShutdown": True,  # Closing a tab frees its memory.
    },
}


def build_site(folder: Path) -> str:
    """Nothing in `folder` changes until the whole site is ready. Files of other names stay."""
    if any(folder.glob("[!.]*")) and not (folder / CONFIG_FILE).exists():
        raise ValueError(f"{folder} holds other files. Name a new or empty folder, or an earlier site.")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        site, kernel = scratch / "site", _extension_of("jupyterlite-pyodide-kernel")
        _copy_notebooks(scratch / "files")
        runtime = build_runtime(scratch, kernel)
        _build_jupyterlite(scratch, runtime, kernel)
        shutil.move(scratch / runtime, site)
        # JupyterLite's own index reads its settings before it redirects. It also holds some, so it stays.
        index = site / "index.html"
        index.write_text(index.read_text("utf-8").replace("<head>", f"<head>{REDIRECT}", 1), "utf-8")
        size = sum(path.stat().st_size for path in site.rglob("*") if path.is_file())
        shutil.copytree(site, folder, dirs_exist_ok=True)
    for outdated in {manifest.parent for manifest in folder.glob("python-*/python.mjs")} - {folder / runtime}:
        shutil.rmtree(outdated)
    return (
        f"The site is in {folder.resolve()} ({size / 1e6:.0f} MB). Host it over HTTPS, or try it with:\n"
        f'  python -m http.server --bind 127.0.0.1 --directory "{folder}"'
    )


def _copy_notebooks(folder: Path) -> None:
    """Without outputs, in case someone has run them in the checkout."""
    if problems := refresh(folder).problems:
        raise ValueError(problems[0])
    (folder / OWN_FOLDER).rmdir()
    for path in notebooks_in(folder):
        notebook = json.loads(path.read_bytes())
        notebook["metadata"].pop("widgets", None)
        for cell in notebook["cells"]:
            cell.update({"outputs": [], "execution_count": None} if "outputs" in cell else {})
        path.write_text(json.dumps(notebook))


def _build_jupyterlite(scratch: Path, runtime: str, kernel: Path) -> None:
    extensions = [
        kernel,
        _extension_of("jupyterlab-widgets"),
        JUPYTER_FILES / "loopkit",
        PAGE / "loopkit-site",
    ]
    build = {
        "output_dir": "site",
        "apps": ["lab"],
        "no_sourcemaps": True,
        "no_unused_shared_packages": True,
        "ignore_sys_prefix": True,  # Other extensions of this environment stay out.
        "federated_extensions": list(map(str, extensions)),
    }
    python = {
        "pyodideUrl": f"./{runtime}/python.mjs",
        "disablePyPIFallback": True,
        "loadPyodideOptions": {"packages": PRELOADED},
    }
    page = {
        "appName": "The Loop by Hand",
        "exposeAppInBrowser": True,
        "litePluginSettings": {"@jupyterlite/pyodide-kernel-extension:kernel": python},
        "loopkit": {"runtime": runtime, "firstNotebook": FIRST_NOTEBOOK},
        "settingsOverrides": SETTINGS,
        # Tabs are not restored, since each would start a Python of its own.
        "enableMemoryStorage": True,
        "workspacesStorageDrivers": ["memoryStorageDriver"],
    }
    (scratch / "jupyter_lite_config.json").write_text(json.dumps({"LiteBuildConfig": build}))
    (scratch / CONFIG_FILE).write_text(
        json.dumps({"jupyter-lite-schema-version": 0, "jupyter-config-data": page})
    )
    run("build JupyterLite", sys.executable, "-m", "jupyterlite_core", "build", folder=scratch)


def _extension_of(distribution: str) -> Path:
    manifests = (each for each in files(distribution) or () if each.match("labextensions/*/*/package.json"))
    return Path(next(manifests).locate()).resolve().parent
