// A JupyterLab extension with no build step. It acts only on notebooks that use loopkit.
(() => {
  const WIDGET = "application/vnd.jupyter.widget-view+json";
  const WITHOUT_CONTROLS = "Run this cell to get its controls."; // as in output_area.py
  const SAVE_DELAY_MS = 500;
  const BANNER_STYLE = `position: absolute; z-index: 10; inset: auto 0 0; padding: 0.6em 1em;
    color: var(--jp-ui-font-color0); background: var(--jp-layout-color2);
    border-top: 3px solid var(--jp-brand-color1); font-size: var(--jp-content-font-size1)`;

  const codeCells = (panel) => [...panel.model.cells].filter((cell) => cell.type === "code");
  const indexOf = (panel, element) => panel.content.widgets.findIndex((cell) => cell.node.contains(element));

  // JupyterLab would show "model not found" for a widget whose kernel is gone.
  function replaceWidgets(panel, isDead) {
    const { dirty } = panel.model; // A save would make this look like the notebook where the learner stopped.
    for (const { outputs } of codeCells(panel)) {
      for (let index = 0; index < outputs.length; index++) {
        const { data } = outputs.get(index);
        if (data[WIDGET] && isDead(data)) {
          outputs.set(index, { output_type: "display_data", data: { "text/plain": WITHOUT_CONTROLS }, metadata: {} });
        }
      }
    }
    panel.model.dirty = dirty;
  }

  async function replaceDeadWidgets(panel) {
    // These redraw by display id, which a page forgets when it closes, even if the kernel lives on.
    replaceWidgets(panel, (data) => data["text/plain"] === WITHOUT_CONTROLS);
    const saved = new Set();
    replaceWidgets(panel, (data) => void saved.add(data[WIDGET].model_id));
    await panel.sessionContext.ready;
    const reply = await panel.sessionContext.session?.kernel?.requestCommInfo({});
    Object.keys(reply?.content.comms ?? {}).forEach((id) => saved.delete(id));
    replaceWidgets(panel, (data) => saved.has(data[WIDGET].model_id));
  }

  // Nothing runs unasked, since a cell can cost money in live mode.
  function offerToRunAgain(app, panel) {
    const banner = Object.assign(document.createElement("div"), { role: "status", style: BANNER_STYLE });
    const button = Object.assign(document.createElement("button"), {
      className: "jp-Button jp-mod-styled jp-mod-accept",
      textContent: "Run the cells up to here",
      onclick() {
        panel.content.activate();
        app.commands.execute("notebook:run-all-above");
        app.commands.execute("notebook:run-cell");
      },
    });
    banner.append("Your work is kept, but the cells must run again. ", button, " or choose Run, then Run All Cells.");
    const onKernelLost = () => {
      replaceWidgets(panel, () => true);
      panel.node.append(banner);
    };
    panel.sessionContext.statusChanged.connect((_, status) => /restarting|dead/.test(status) && onKernelLost());
    panel.sessionContext.kernelChanged.connect((_, { oldValue }) => oldValue && !panel.isDisposed && onKernelLost());
    panel.sessionContext.iopubMessage.connect((_, { header, content }) => {
      const setup = codeCells(panel).find(usesLoopkit)?.sharedModel.getSource();
      if (header.msg_type === "execute_input" && content.code === setup) banner.remove();
    });
    const stoppedAt = panel.model.getMetadata("loopkit")?.selected;
    if (stoppedAt || codeCells(panel).some((cell) => cell.executionCount)) panel.node.append(banner);
  }

  async function returnToSelectedCell(panel) {
    const id = panel.model.getMetadata("loopkit")?.selected;
    const index = panel.content.widgets.findIndex((cell) => cell.model.id === id);
    if (index < 0) return;
    await panel.revealed;
    const notebook = panel.content;
    notebook.activeCellIndex = index;
    // JupyterLab draws the cells a few at a time, so follow this one until the learner acts.
    const onResize = new ResizeObserver(() => {
      if (notebook.activeCellIndex === index) notebook.activeCell.node.scrollIntoView({ block: "center" });
      else onResize.disconnect();
    });
    onResize.observe(notebook.viewportNode);
    for (const type of ["wheel", "pointerdown", "keydown"]) {
      window.addEventListener(type, () => onResize.disconnect(), { capture: true, once: true });
    }
    await notebook.scrollToItem(index, "center");
  }

  // An answer or a pass is stored at once, so the file must not wait two minutes for the autosave.
  function saveAfterEachRun(app, panel) {
    const { context, model } = panel;
    const save = context.save.bind(context);
    let timer, saving = Promise.resolve();
    context.save = () => (saving = saving.then(save, save)); // Two at once would look like a conflict.
    panel.sessionContext.statusChanged.connect((_, status) => {
      clearTimeout(timer);
      timer = setTimeout(() => {
        const recorded = panel.isVisible && model.getMetadata("loopkit"); // Only a workbook's copy has it.
        if (status !== "idle" || !recorded || !model.dirty || !context.contentsModel.writable) return;
        if (!app.commands.isToggled("docmanager:toggle-autosave")) return;
        model.setMetadata("loopkit", { ...recorded, selected: panel.content.activeCell?.model.id });
        context.save();
      }, SAVE_DELAY_MS);
    });
  }

  // A button that is removed or disabled takes the focus with it, and Shift+Enter then does nothing.
  function keepFocus(panel) {
    const notebook = panel.content;
    let pressed;
    notebook.node.addEventListener("focusin", ({ target }) => {
      const step = target.closest(".lk-form") ? 1 : 0;
      pressed = target.matches(".jupyter-button") && { target, next: indexOf(panel, target) + step };
    });
    return () => {
      if (!pressed || (pressed.target.isConnected && !pressed.target.disabled)) return;
      if ([document.body, pressed.target].includes(document.activeElement)) {
        notebook.activeCellIndex = pressed.next;
        notebook.activeCell.node.focus({ preventScroll: true });
      }
      pressed = null;
    };
  }

  // Shift+Enter scrolls to the next cell, but the learner must first read this one.
  function keepCodeInView(panel) {
    const notebook = panel.content;
    const onResize = new ResizeObserver(async ([{ target }]) => {
      if (!target.isConnected) return onResize.unobserve(target);
      const index = indexOf(panel, target);
      if (![index, index + 1].includes(notebook.activeCellIndex)) return;
      await notebook.scrollToItem(index); // Ends JupyterLab's own scroll, which follows the next cell.
      const { node } = notebook.widgets[index];
      node.scrollIntoView({ block: node.offsetHeight < notebook.node.offsetHeight ? "nearest" : "start" });
    });
    return () => panel.node.querySelectorAll(".lk-form:has(.lk-question):not([data-watched])").forEach((form) => {
      form.dataset.watched = "";
      onResize.observe(form);
    });
  }

  const usesLoopkit = (cell) => /^(from|import) loopkit/m.test(cell.sharedModel.getSource());

  async function attach(app, panel) {
    await panel.context.ready;
    if (!codeCells(panel).some(usesLoopkit)) return;
    offerToRunAgain(app, panel);
    saveAfterEachRun(app, panel);
    for (const onChange of [keepFocus(panel), keepCodeInView(panel)]) {
      new MutationObserver(onChange).observe(panel.node, { subtree: true, childList: true, attributeFilter: ["disabled"] });
    }
    await Promise.all([replaceDeadWidgets(panel), returnToSelectedCell(panel)]);
  }

  const plugin = {
    id: "loopkit:continue",
    autoStart: true,
    activate(app) {
      app.docRegistry.addWidgetExtension("Notebook", { createNew: (panel) => void attach(app, panel) });
    },
  };

  // The interface by which JupyterLab loads any prebuilt extension.
  (window._JUPYTERLAB ??= {}).loopkit = { init() {}, get: async () => () => ({ __esModule: true, default: plugin }) };
})();
