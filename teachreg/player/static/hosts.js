// All that the player knows of the front end around it: JupyterLab, and Notebook 7, which is made of the same parts.
// What another front end lacks costs a nicety and never the widget.

const VIEW = "application/vnd.jupyter.widget-view+json", STATE = "application/vnd.jupyter.widget-state+json";
const TOGETHER = 100; // milliseconds; cells that were sent to the kernel this close were run by one command
const PAUSE = 500; // milliseconds without a change, after which the still picture is drawn again

/** Each widget has its own copy of this script, so what they share is kept on the window. */
const shared = /** @type {{teachregJoined?: boolean, teachregGesture?: number}} */ (globalThis);

/** anywidget lends us only some methods of the model. This one, which changes nothing, returns the model itself. @param {any} model */
const wholeModel = (model) => model.set({});

/**
 * Join the notebook that shows a view, if one does.
 * @param {any} model @param {HTMLElement} el @param {AbortSignal} signal ends with the view
 */
async function joinHost(model, el, signal) {
  el.querySelector(".tr-root")?.setAttribute("data-hosted", "");
  if (!model.widget_manager) return; // a saved page
  if (!shared.teachregJoined) hearGestures(), keepStylesApart();
  shared.teachregJoined = true;

  const { context } = model.widget_manager;
  if (!context?.saveState) return;
  const whole = wholeModel(model);
  await new Promise((listed) => setTimeout(listed));
  const view = (await Promise.all(Object.values(whole.views ?? {}))).find((view) => view.el === el);
  await view?.displayed;
  let cell = view?.luminoWidget;
  while (cell && !cell.hasClass("jp-CodeCell")) cell = cell.parent;
  if (!cell || signal.aborted) return;

  keepState(whole, context, signal);
  requestAnimationFrame(() => signal.aborted || (isWatched(cell) && reveal(cell)));
}

// Running a cell leaves its picture in view.

/** Note the time of the user's last gesture. */
function hearGestures() {
  for (const type of ["wheel", "touchmove", "pointerdown", "keydown"]) {
    addEventListener(type, () => (shared.teachregGesture = Date.now()), { capture: true, passive: true });
  }
}

/** When a cell was sent to the kernel, or NaN if it has not been run since the notebook was opened. @param {any} cell */
const ranAt = (cell) => Date.parse(cell.outputArea?.future?.msg.header.date);

/** Whether the user ran this cell, and no other with it or after it, and has done nothing since. @param {any} cell */
function isWatched(cell) {
  const notebook = cell.parent, ran = ranAt(cell), { activeCell, widgets: cells } = notebook;
  if (!(ran >= (shared.teachregGesture ?? 0))) return false;
  if (cells.some((/** @type {any} */ other) => other !== cell && ranAt(other) > ran - TOGETHER)) return false;

  // Nobody hears the gestures that come before a page's first widget, so look for their traces too.
  const frame = (notebook.outerNode ?? notebook.node).getBoundingClientRect();
  const stayed = [0, 1].includes(notebook.activeCellIndex - cells.indexOf(cell));
  const typing = notebook.mode === "edit" && activeCell.model.sharedModel.getSource() !== "";
  const inSight = cell.node.getBoundingClientRect().top < frame.bottom && activeCell.node.getBoundingClientRect().bottom > frame.top;
  return stayed && inSight && !typing;
}

/** Scroll as little as shows the whole of a cell's first widget, or else its top. @param {any} cell */
function reveal(cell) {
  const notebook = cell.parent, root = cell.node.querySelector(".tr-root");
  const fits = root.offsetHeight <= (notebook.outerNode ?? notebook.node).clientHeight;
  root.style.scrollMarginBlock = "6px";
  root.scrollIntoView({ block: fits ? "nearest" : "start" });
}

// A saved notebook holds what the student left.

/** @param {any} model @param {string} event @param {(message: any) => void} handler @param {AbortSignal} signal */
function hear(model, event, handler, signal) {
  model.on(event, handler);
  signal.addEventListener("abort", () => model.off(event, handler));
}

/**
 * JupyterLab saves only the widgets of the running kernel. Add this one if it was read from the file, or has outlived its kernel.
 * @param {any} model @param {any} context the notebook's document @param {AbortSignal} signal
 */
function keepState(model, context, signal) {
  /** @param {unknown} _ @param {string} stage */
  function add(_, stage) {
    const saved = stage === "started" && !model.comm_live && context.model.getMetadata("widgets");
    if (!saved?.[STATE]) return;
    for (const part of [model, model.get("layout")]) saved[STATE].state[part.model_id] = stored(part);
    context.model.setMetadata("widgets", saved);
  }
  context.saveState.connect(add); // the widget manager connected first, so it has written its part by then
  signal.addEventListener("abort", () => context.saveState.disconnect(add));
  // Only a changed notebook is saved automatically, or asks to be saved when it is closed.
  hear(model, "change", () => (context.model.dirty = true), signal);
}

/** A model in ipywidgets' format for saved state. @param {any} model */
function stored(model) {
  const { _scene, ...state } = model.get_state(true);
  const bytes = _scene && new Uint8Array(_scene.buffer, _scene.byteOffset, _scene.byteLength);
  const data = bytes && btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return {
    model_name: model.name,
    model_module: model.module,
    model_module_version: model.get("_model_module_version"),
    state: JSON.parse(JSON.stringify(state)), // which turns the layout into a reference
    ...(data && { buffers: [{ path: ["_scene"], encoding: "base64", data }] }),
  };
}

/**
 * Keep the still picture in the widget's outputs equal to the screen, for wherever the widget cannot be shown.
 * @param {any} lent the model, as anywidget lends it @returns {(() => void) | undefined} what ends this
 */
function keepPicture(lent) {
  const context = lent.widget_manager?.context;
  if (!context?.saveState) return;
  const model = wholeModel(lent), life = new AbortController();
  let pause = 0;
  function ask() {
    clearTimeout(pause);
    pause = setTimeout(() => !life.signal.aborted && model.comm_live && model.widget_manager.kernel && model.send({ still: true }), PAUSE);
  }
  /** Written straight into the document, since through the output area it would show the widget anew. @param {any} message */
  function write({ still }) {
    for (const cell of still ? context.model.cells : []) {
      for (const output of cell.sharedModel.youtputs ?? []) {
        const data = output.get?.("data");
        if (data?.[VIEW]?.model_id === model.model_id && data["text/html"] !== still["text/html"]) output.set("data", { ...data, ...still });
      }
    }
  }
  hear(model, "change", ask, life.signal);
  hear(model, "msg:custom", write, life.signal);
  return () => life.abort();
}

// A saved widget brings its own style sheet, and that of teachreg's first release has our class names for another layout.

/** Whenever the page holds such a sheet, keep each sheet off the other kind of widget. */
function keepStylesApart() {
  const fenced = new WeakSet();
  function check() {
    const styles = [.../** @type {NodeListOf<HTMLStyleElement>} */ (document.querySelectorAll('style[id^="teachreg."]'))];
    const early = styles.filter((style) => style.textContent?.includes(".tr-desk"));
    for (const style of early.length ? styles : []) {
      if (!style.sheet || fenced.has(style.sheet)) continue;
      fenced.add(style.sheet);
      fence(style.sheet.cssRules, early.includes(style) ? ".tr-root[data-hosted]" : ".tr-root:not([data-hosted])");
    }
  }
  new MutationObserver(check).observe(document.head, { childList: true, subtree: true });
  check();
}

/** Make rules pass over some widgets, with no change to their specificity. @param {Iterable<any>} rules @param {string} roots */
function fence(rules, roots) {
  const outside = (/** @type {string} */ selector) => selector.replace(/(::[\w-]+)?$/, `:where(:not(${roots}, ${roots} *))$&`);
  for (const rule of rules) {
    if (rule.selectorText) rule.selectorText = rule.selectorText.split(",").map(outside).join(",");
    else fence(rule.cssRules ?? [], roots);
  }
}
