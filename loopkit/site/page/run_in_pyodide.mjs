// node run_in_pyodide.mjs SCRIPT: runs a Python script in Pyodide, in the current folder.
import { readFileSync } from "node:fs";
import { loadPyodide } from "pyodide";

const python = await loadPyodide();
python.mountNodeFS("/build", ".");
python.FS.chdir("/build");
python.runPython(readFileSync(process.argv[2], "utf8"));
