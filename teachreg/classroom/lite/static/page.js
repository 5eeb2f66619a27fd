// Added to JupyterLite's page. It saves each change, where JupyterLab would wait two minutes, and says what stops Python.

const PAUSE = 400; // milliseconds from a change to its saving
const HERE = new URL(".", import.meta.url).href;

// A forced reload bypasses the service worker, through which Python reads files. A plain reload brings it back.
const workers = navigator.serviceWorker, worker = await workers?.getRegistration().catch(() => undefined);
if (worker?.active?.state === "activated" && !workers.controller && !sessionStorage.getItem(HERE)) {
  sessionStorage.setItem(HERE, "reloaded");
  location.reload();
} else sessionStorage.removeItem(HERE);

const host = /** @type {{jupyterapp?: any}} */ (globalThis);
while (!host.jupyterapp) await new Promise((later) => setTimeout(later, 50));
const app = host.jupyterapp;

const told = new Set();
/** @param {string} what a key of the site's words */
async function tell(what) {
  if (told.has(what)) return;
  told.add(what);
  await app.restored;
  const dialog = document.createElement("dialog");
  dialog.textContent = (await settings).words[what];
  dialog.style.cssText = "z-index:9999;inset:auto 0 48px;max-width:36em;padding:14px 20px;font:15px/1.5 system-ui;border:2px solid #c00;border-radius:8px";
  dialog.setAttribute("role", "alert");
  dialog.onclick = () => (dialog.remove(), told.delete(what));
  document.body.append(dialog);
  dialog.open = true;
}
const settings = fetch(`${HERE}settings.json`).then((reply) => reply.json());
new BroadcastChannel(HERE).onmessage = ({ data }) => tell(data);
if (!workers) tell("noFiles");

/** Save a document whenever it changes. @param {any} context */
async function keep(context) {
  await context.ready;
  const { model } = context, isNotebook = Boolean(model.cells);
  const content = isNotebook ? model.sharedModel.ydoc.getArray("cells") : model.sharedModel.ysource;
  const key = () => `${HERE} draft of ${context.path}`;
  const cells = () => model.sharedModel.cells.map((/** @type {any} */ cell) => cell.toJSON());
  const written = () => (isNotebook ? JSON.stringify(cells().map((/** @type {any} */ cell) => [cell.source, cell.execution_count])) : model.toString());

  // A lesson that was only read is not stored, so the student still gets the instructor's next version.
  let opened = written(), changes = 0, saved = 0, busy = false;
  async function change() {
    changes++;
    if (busy) return;
    busy = true;
    try {
      while (saved < changes) {
        await new Promise((later) => setTimeout(later, PAUSE));
        if (context.isDisposed) return;
        const upTo = changes;
        if (written() === opened) model.dirty = false;
        else (opened = ""), await context.save();
        saved = upTo;
        if (saved === changes) localStorage.removeItem(key());
      }
    } catch (error) {
      if (!String(/** @type {Error} */ (error).name).startsWith("Modal")) tell("notSaved"); // else the student said no
    } finally {
      busy = false;
    }
  }
  content?.observeDeep(change);
  model.stateChanged.connect((/** @type {unknown} */ _, /** @type {any} */ { name, newValue }) => name === "dirty" && newValue && !busy && change());

  // Saving takes time that a closing page lacks. A draft, without the outputs, is written at once.
  function leave() {
    if (context.isDisposed || saved === changes || written() === opened) return;
    const draft = isNotebook ? cells().map((/** @type {any} */ cell) => ({ ...cell, outputs: undefined })) : model.toString();
    localStorage.setItem(key(), JSON.stringify({ time: Date.now() + PAUSE, draft }));
  }
  addEventListener("pagehide", leave);
  document.addEventListener("visibilitychange", leave);

  const left = JSON.parse(localStorage.getItem(key()) ?? "null");
  if (!left || savedSince(left.time, context)) return;
  if (!isNotebook) return model.fromString(left.draft);
  const notebook = model.toJSON(), outputs = new Map(notebook.cells.map((/** @type {any} */ cell) => [cell.id, cell.outputs]));
  const restored = (/** @type {any} */ cell) => (cell.cell_type === "code" ? { ...cell, outputs: outputs.get(cell.id) ?? [] } : cell);
  model.fromJSON({ ...notebook, cells: left.draft.map(restored) });
}

/** Whether another tab has saved a document since a time. The date of the site's own copy does not count. @param {number} time @param {any} context */
function savedSince(time, context) {
  return Number(localStorage.getItem(`${HERE} saving of ${context.path}`)) > time;
}
app.serviceManager.contents.fileChanged.connect((/** @type {unknown} */ _, /** @type {any} */ { type, oldValue, newValue }) => {
  if (type === "save") localStorage.setItem(`${HERE} saving of ${newValue.path}`, String(Date.now()));
  else if (oldValue) localStorage.removeItem(`${HERE} draft of ${oldValue.path}`); // deleted or renamed
});

const kept = new WeakSet();
function keepAll() {
  for (const { context } of app.shell.widgets("main")) if (context && !kept.has(context)) kept.add(context), keep(context);
}
app.shell.currentChanged.connect(keepAll);
app.shell.layoutModified.connect(keepAll);
keepAll();
