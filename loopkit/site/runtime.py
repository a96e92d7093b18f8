"""The Python that runs in the page: Pyodide, with every package compiled to bytecode."""

import hashlib
import json
import re
import shutil
import sys
from importlib.metadata import requires, version
from pathlib import Path

from jupyterlite_pyodide_kernel.constants import (
    PYODIDE_KERNEL_NPM_NAME,
    PYODIDE_PYTHON_VERSION,
    PYODIDE_VERSION,
)

from loopkit.site.lazy_sdk import make_lazy
from loopkit.site.programs import run

PAGE = Path(__file__).with_name("page")
PLATFORM = "wasm32-pyemscripten_2026_0"
NEEDED = ("fastjsonschema", "httpx2", "ipython", "ipywidgets", "pydantic", "python-dotenv")
# These serve a terminal, plots or JupyterLab itself. Jedi alone would double the download.
UNUSED = ("jedi", "jupyterlab-widgets", "matplotlib-inline", "prompt-toolkit", "widgetsnbextension")


def build_runtime(scratch: Path, kernel_extension: Path) -> str:
    """Returns the name of its folder in `scratch`. That holds a digest, so no browser uses a stale copy."""
    run("download Pyodide", "npm", "install", "--prefix=.", f"pyodide@{PYODIDE_VERSION}", folder=scratch)
    _collect_packages(scratch, kernel_extension)
    runtime, pyodide = scratch / "runtime", scratch / "node_modules" / "pyodide"
    runtime.mkdir()
    for name in ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm"):
        shutil.copyfile(pyodide / name, runtime / name)
    lock = json.loads((pyodide / "pyodide-lock.json").read_bytes())
    (runtime / "pyodide-lock.json").write_text(json.dumps(lock | {"packages": {}}))  # It fetches no other.
    for worker in kernel_extension.glob("static/*.worker.*.js"):
        own = f"../extensions/{PYODIDE_KERNEL_NPM_NAME}/static/{worker.name}"
        (runtime / f"{worker.name.split('.')[0]}.mjs").write_text(
            f'import "{own}";\nimport "./python.mjs";\n'
        )
    shutil.copyfile(PAGE / "python.mjs", runtime / "python.mjs")
    # Bytecode is particular to one version of Python, so Pyodide compiles it.
    shutil.copyfile(PAGE / "run_in_pyodide.mjs", scratch / "run.mjs")
    run("compile the packages", "node", "run.mjs", Path(__file__).with_name("bytecode.py"), folder=scratch)
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(runtime.iterdir()))).hexdigest()
    name = f"python-{digest[:12]}"
    runtime.rename(scratch / name)
    return name


def _collect_packages(scratch: Path, kernel_extension: Path) -> None:
    (scratch / "unused.txt").write_text("\n".join(UNUSED))
    install = [sys.executable, "-m", "uv", "pip", "install", "--target=packages", "--only-binary=:all:"]
    install += ["--link-mode=copy"]  # A link would let the edits below reach uv's cache.
    install += [f"--python={sys.executable}", f"--python-version={PYODIDE_PYTHON_VERSION}"]
    ranges = [each for each in requires("loopkit") or () if re.split("[<>]", each)[0] in NEEDED]
    kernel = next(kernel_extension.rglob("pyodide_kernel-*.whl"))
    for options in [
        [
            f"--python-platform={PLATFORM}",
            "--excludes=unused.txt",
            f"anthropic=={version('anthropic')}",
            *ranges,
        ],
        # MarkupSafe has no wheel for the browser, but it works without its compiled part.
        ["--python-platform=linux", "--no-deps", "jinja2<4", "markupsafe<4", str(kernel)],
    ]:
        run("download the packages", *install, *options, folder=scratch)

    make_lazy(scratch / "packages" / "anthropic")
    own = scratch / "packages" / "loopkit"
    shutil.copytree(Path(__file__).parents[1], own, ignore=shutil.ignore_patterns("notebooks", ".*"))
    shutil.copytree(scratch / "files", own / "notebooks")
