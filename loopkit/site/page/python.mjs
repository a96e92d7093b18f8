// Stands where JupyterLite expects Pyodide. Its Python has every package, and starts when this file loads.
import { loadPyodide as loadBare } from "./pyodide.mjs";

async function download(name) {
  const response = await fetch(new URL(name, import.meta.url));
  if (!response.ok) throw new Error(`${name} could not be loaded (${response.status}).`);
  return new Response(response.body.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

// JupyterLite never answers a question about a file that was deleted or renamed in its file browser.
function neverCacheDriveFiles(FS) {
  const { lookupNode } = FS;
  FS.lookupNode = (folder, name) => (folder.mount.mountpoint === "/drive" ? FS.lookup : lookupNode)(folder, name);
}

async function start() {
  const [packages, unpacked] = ["packages.bin", "unpacked.bin"].map(download);
  packages.catch(reportError); // Pyodide would start without them, and fail less clearly.
  const python = await loadBare({
    indexURL: new URL(".", import.meta.url).href,
    env: { PYTHONPATH: "/lib/packages.zip", PYTHONDONTWRITEBYTECODE: "1" },
    fsInit: async (FS) => FS.writeFile("/lib/packages.zip", new Uint8Array(await packages), { canOwn: true }),
    enableRunUntilComplete: false, // So `asyncio.run` fails in a cell, as it does in JupyterLab.
  });
  python.unpackArchive(await unpacked, "zip", { extractDir: python._api.sitePackages });
  neverCacheDriveFiles(python.FS);
  python.pyimport("loopkit.browser").start();
  return python;
}

const started = start();
started.catch(reportError); // The page shows it.
export const loadPyodide = () => started;
