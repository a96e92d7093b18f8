// A JupyterLite extension with no build step: it opens, upgrades and downloads the workbook in the browser.
(() => {
  const { appVersion, baseUrl, loopkit: site } = JSON.parse(document.getElementById("jupyter-config-data").textContent);
  const [EDITION, LAST_NOTEBOOK] = ["edition", "notebook"].map((name) => `loopkit ${baseUrl} ${name}`);
  const SPARE_DELAY_MS = 3000; // so that it does not slow a notebook's first cells
  const MOST_PYTHONS = 3; // besides the spare; each holds its own copy of the SDK in memory
  const CANNOT_KEEP_WORK =
    "The workbook did not start, because it could not keep your work here. It needs an address that starts " +
    "with https:// (or localhost), and a browser that lets this site store data.";

  const link = location.href;
  const reload = () => new Promise(() => (history.replaceState(null, "", link), location.reload()));

  // Python reaches the learner's files through JupyterLite's service worker.
  async function waitForServiceWorker() {
    const { serviceWorker } = navigator;
    if (serviceWorker.controller) return;
    const { href } = new URL(`${baseUrl}service-worker.js?enableCache=false`, location);
    // Without this note, JupyterLite takes it for an old one, and removes every service worker of the host.
    localStorage.setItem(`${href}-version`, appVersion);
    await serviceWorker.register(href);
    const { active } = await serviceWorker.ready;
    while (active.state !== "activated") await new Promise((changed) => (active.onstatechange = changed));
    if (!serviceWorker.controller) await reload(); // Shift+Reload bypassed it.
  }

  // After a rebuild, the browser's cache may name files that the host no longer has.
  async function reloadIfOutdated() {
    const response = await fetch(`${baseUrl}jupyter-lite.json`, { cache: "no-cache" });
    if ((await response.json())["jupyter-config-data"].loopkit.runtime !== site.runtime) await reload();
  }

  // If JupyterLite has not noticed the service worker yet, it starts a Python that saves no files.
  function alwaysMountDrive(worker) {
    const post = worker.postMessage.bind(worker);
    worker.postMessage = (message, ...rest) => {
      if (message.path?.[0] === "initialize") message.argumentList[0].value.mountDrive = true;
      post(message, ...rest);
    };
  }

  let pythonFailed;
  const failure = new Promise((resolve) => (pythonFailed = resolve));

  // JupyterLite starts Python only when a notebook has opened. Here one is always started in advance.
  function keepSparePython() {
    const kind = crossOriginIsolated ? "coincident" : "comlink"; // as JupyterLite chooses
    const { Worker } = window;
    const address = `${baseUrl}${site.runtime}/${kind}.mjs`;
    const onerror = ({ message = "Its files could not be loaded." }) => pythonFailed(message);
    const start = () => Object.assign(new Worker(address, { type: "module" }), { onerror });
    let spare = start();
    const replaceSpare = () => setTimeout(() => (spare ??= start()), SPARE_DELAY_MS);
    window.Worker = function (url, options) {
      if (!String(url).includes(`/${kind}.worker.`)) return new Worker(url, options);
      const worker = spare ?? start();
      spare = null;
      alwaysMountDrive(worker);
      worker.addEventListener("message", replaceSpare, { once: true });
      return worker;
    };
  }

  // A notebook whose Python was stopped gets a new one when the learner returns to it.
  function limitPythons(app) {
    let recent = [];
    const stopped = new WeakSet();
    app.shell.currentChanged.connect((_, { newValue }) => {
      const current = newValue?.context?.path.endsWith(".ipynb") && newValue.sessionContext;
      if (!current) return;
      if (stopped.delete(current)) current.changeKernel({ name: "python" });
      recent = [current, ...recent.filter((each) => each !== current && !each.isDisposed)];
      recent.splice(MOST_PYTHONS).forEach((each) => stopped.add(each) && each.shutdown());
    });
  }

  // JupyterLite would download a text file that Python wrote, such as the flashcards, as base64.
  function readTextAsText(contents) {
    const get = contents.get.bind(contents);
    contents.get = (path, options) => get(path, path.endsWith(".txt") ? { format: "text", ...options } : options);
  }

  // In a kernel of its own, so that a busy notebook cannot delay it.
  async function runTask(app, name) {
    const kernel = await app.serviceManager.kernels.startNew({ name: "python" });
    const request = kernel.requestExecute({ code: `from loopkit.browser import tasks; print(tasks.${name}())` });
    let printed = "";
    request.onIOPub = ({ content }) => void (printed += content.text ?? "");
    const { content } = await request.done;
    await kernel.shutdown();
    if (content.status !== "ok") throw new Error(content.evalue);
    return printed.trim();
  }

  const notify = (app, message, type) =>
    app.commands.execute("apputils:notify", { message, type, options: { autoClose: false } });

  async function download(app) {
    const documents = [...app.shell.widgets("main")].map(({ context }) => context);
    await Promise.all(documents.filter((context) => context?.model.dirty).map((context) => context.save()));
    const [name, encoded] = (await runTask(app, "pack_workbook")).split(" ");
    const href = URL.createObjectURL(await (await fetch(`data:application/zip;base64,${encoded}`)).blob());
    Object.assign(document.createElement("a"), { href, download: name }).click();
    notify(app, `To continue in the installed workbook, run: loopkit lab ${name}`, "success");
  }

  // No notebook may be open meanwhile, since it would save its old cells again.
  async function upgrade(app) {
    if (![null, site.runtime].includes(localStorage.getItem(EDITION))) {
      document.body.inert = true;
      const outcome = await runTask(app, "upgrade_workbook").finally(() => (document.body.inert = false));
      if (outcome) notify(app, outcome, "info");
    }
    localStorage.setItem(EDITION, site.runtime);
  }

  async function open(app, linked) {
    await app.started;
    failure.then((cause) => notify(app, `Python failed. Reload the page to try again. ${cause}`, "error"));
    await upgrade(app).catch((error) => notify(app, `Your notebooks were not upgraded: ${error}`, "error"));
    app.shell.currentPathChanged.connect((_, { newValue }) => {
      if (newValue.endsWith(".ipynb")) localStorage.setItem(LAST_NOTEBOOK, newValue);
    });
    const wanted = linked ?? localStorage.getItem(LAST_NOTEBOOK) ?? site.firstNotebook;
    const path = await app.serviceManager.contents.get(wanted).then(() => wanted, () => site.firstNotebook);
    await app.commands.execute("docmanager:open", { path });
  }

  // JupyterLite would open a linked notebook before the upgrade.
  const linked = new URLSearchParams(location.search).get("path");
  history.replaceState(null, "", location.pathname);
  const refuse = () =>
    new Promise(() => document.body.replaceChildren(Object.assign(document.createElement("h3"), { textContent: CANNOT_KEEP_WORK })));
  const ready = Promise.all([waitForServiceWorker().catch(refuse), reloadIfOutdated()]).then(keepSparePython);

  const plugin = {
    id: "loopkit-site:workbook",
    autoStart: true,
    async activate(app) {
      app.commands.addCommand("loopkit:download", {
        label: "Download my work",
        caption: "Your notebooks, files and progress, as one file",
        execute: () => download(app).catch((error) => notify(app, `The download failed: ${error}`, "error")),
      });
      limitPythons(app);
      readTextAsText(app.serviceManager.contents);
      await ready;
      open(app, linked);
    },
  };

  // The interface by which JupyterLab loads any prebuilt extension.
  const container = { init() {}, get: async () => () => ({ __esModule: true, default: plugin }) };
  (window._JUPYTERLAB ??= {})["loopkit-site"] = container;
})();
