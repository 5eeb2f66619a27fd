// Added to JupyterLite's page. It saves each change, where JupyterLab would wait two minutes, and says what stops Python.
// It is no module, so that it runs before JupyterLite does.

const SAVE_AFTER = 400; // milliseconds from a change to its saving
const WIDGET_VIEW = "application/vnd.jupyter.widget-view+json";
const HERE = new URL(".", /** @type {HTMLScriptElement} */ (document.currentScript).src).href;

const draftKey = (/** @type {string} */ path) => `${HERE} draft of ${path}`;
const savingKey = (/** @type {string} */ path) => `${HERE} saving of ${path}`;

// JupyterLite sets this before it opens any file.
Object.defineProperty(window, "jupyterapp", {
  configurable: true,
  set(app) {
    Object.defineProperty(window, "jupyterapp", { value: app });
    restoreOnOpening(app.serviceManager.contents);
    const kept = new WeakSet();
    function keepAll() {
      for (const { context } of app.shell.widgets("main")) if (context && !kept.has(context)) kept.add(context), keep(context);
    }
    app.shell.currentChanged.connect(keepAll);
    app.shell.layoutModified.connect(keepAll);
  },
});

/** Save a document whenever it changes. @param {any} context */
async function keep(context) {
  await context.ready;
  const { model } = context, { ydoc, ysource } = model.sharedModel, isNotebook = Boolean(model.cells);
  /** The document without its outputs. */
  const draft = () => (isNotebook ? model.toJSON().cells.map((/** @type {any} */ cell) => ({ ...cell, outputs: undefined })) : model.toString());
  const written = () => JSON.stringify(draft(), (name, value) => (name === "metadata" ? undefined : value));

  // A lesson that was only read is not stored, so the student still gets the instructor's next version.
  let opened = draftOf(context.path) === undefined ? written() : "";
  let changes = 0, saved = 0, busy = false;
  async function change() {
    changes++;
    if (busy) return;
    busy = true;
    try {
      while (saved < changes) {
        await new Promise((later) => setTimeout(later, SAVE_AFTER));
        if (context.isDisposed) return;
        const upTo = changes;
        if (opened && written() === opened) model.dirty = false;
        else (opened = ""), await context.save();
        saved = upTo;
        if (saved === changes) localStorage.removeItem(draftKey(context.path));
      }
    } catch (error) {
      if (/** @type {Error} */ (error).name !== "ModalCancelError") tell("notSaved"); // else the student said no
    } finally {
      busy = false;
    }
  }
  (isNotebook ? ydoc.getArray("cells") : ysource)?.observeDeep(change);
  model.stateChanged.connect(() => model.dirty && !busy && change());
  if (!opened) change();

  // Saving takes time that a closing page lacks. A draft is written at once.
  function leave() {
    if (context.isDisposed || saved === changes || written() === opened) return;
    localStorage.setItem(draftKey(context.path), JSON.stringify({ time: Date.now() + SAVE_AFTER, draft: draft() }));
  }
  addEventListener("pagehide", leave);
  document.addEventListener("visibilitychange", leave);
}

/** What a closing page left of a document, unless another tab has saved it since. @param {string} path */
function draftOf(path) {
  const left = JSON.parse(localStorage.getItem(draftKey(path)) ?? "null");
  return left && left.time >= Number(localStorage.getItem(savingKey(path))) ? left.draft : undefined;
}

/** A document opens with its draft. Its widgets, whose Python has gone with the last page, open as pictures. @param {any} contents */
function restoreOnOpening(contents) {
  const get = contents.get.bind(contents);
  contents.get = async (/** @type {string} */ path, /** @type {unknown} */ options) => {
    const file = await get(path, options), draft = draftOf(path);
    if (file.format === "text" && file.content !== null && typeof draft === "string") file.content = draft;
    if (!file.content?.cells) return file;
    if (Array.isArray(draft)) {
      const outputs = new Map(file.content.cells.map((/** @type {any} */ cell) => [cell.id, cell.outputs]));
      file.content.cells = draft.map((cell) => (cell.cell_type === "code" ? { ...cell, outputs: outputs.get(cell.id) ?? [] } : cell));
    }
    for (const cell of file.content.cells) for (const output of cell.outputs ?? []) if (output.metadata?.teachreg) delete output.data[WIDGET_VIEW];
    return file;
  };
  contents.fileChanged.connect((/** @type {unknown} */ _, /** @type {any} */ { type, oldValue, newValue }) => {
    if (type === "save") localStorage.setItem(savingKey(newValue.path), String(Date.now()));
    else if (oldValue) localStorage.removeItem(draftKey(oldValue.path)); // deleted or renamed
  });
}

// What stops Python.

const settings = fetch(`${HERE}settings.json`).then((reply) => reply.json());

/** Show one of the site's messages until it is clicked. @param {string} what */
async function tell(what) {
  const text = (await settings).words[what];
  document.querySelector("dialog.tr-told")?.remove();
  const dialog = Object.assign(document.createElement("dialog"), { className: "tr-told", role: "alert", textContent: text, open: true });
  dialog.style.cssText = "z-index:9999;inset:auto 0 48px;max-width:36em;padding:14px 20px;font:15px/1.5 system-ui;border:2px solid #c00;border-radius:8px";
  dialog.onclick = () => dialog.remove();
  document.body.append(dialog);
}
new BroadcastChannel(HERE).onmessage = ({ data }) => tell(data); // from python.js

// Python reads files through a service worker. A forced reload bypasses it, and a plain one brings it back.
addEventListener("DOMContentLoaded", async () => {
  const workers = navigator.serviceWorker;
  if (!workers) return tell("noFiles");
  const bypassed = (await workers.getRegistration())?.active?.state === "activated" && !workers.controller;
  if (!bypassed || sessionStorage.getItem(HERE)) return sessionStorage.removeItem(HERE);
  sessionStorage.setItem(HERE, "reloaded");
  location.reload();
});
