// The player: it holds the position of each axis, and paints the scene there. It never waits for the kernel.

const OWN_AXES = ["step", "playing", "speed", "waiting", "unfinished", "filling", "zoom"]; // the rest are shared with Python as _axes
const PATIENCE = 2000; // milliseconds, after which the widget says what it is waiting for

const EM = 13, TYPE_GROWTH = 0.4; // the stage's type on a laptop; and as in scene/still.py

/** @type {WeakMap<DataView, Promise<any>>} */
const unpacked = new WeakMap();
/** @param {DataView<ArrayBuffer>} bytes gzipped JSON */
function unpack(bytes) {
  if (!unpacked.has(bytes)) unpacked.set(bytes, new Response(new Response(bytes).body?.pipeThrough(new DecompressionStream("gzip"))).json());
  return unpacked.get(bytes);
}

/** Once for a widget, even if its cell is out of sight and is not drawn. @param {{model: any}} widget */
function initialize({ model }) {
  // The first scene comes a little before the output that shows it.
  const start = () => (model.off("change:_scene", start), unpack(model.get("_scene")));
  model.on("change:_scene", start);
  return keepPicture(model);
}

/** @param {{model: any, el: HTMLElement}} widget */
async function render({ model, el }) {
  const root = Object.assign(document.createElement("div"), { className: "tr-root mathjax_ignore", tabIndex: 0, role: "group" });
  const life = new AbortController();
  /** @type {any} */
  let scene;
  /** @type {Record<string, number>} */
  let axes = { ...model.get("_axes"), step: model.get("step") };
  /** @type {State} */
  const state = {
    axis: (name) => scene.pinned?.[name] ?? (name === "step" ? step() : (followed(name) ?? valueOf(scene.defaults[name] ?? 0, state))),
    live: {},
  };
  /** Where the user has put an axis. An opening has no pictures for that. @param {string} name */
  const followed = (name) => (scene.opening && !OWN_AXES.includes(name) ? undefined : axes[name]);
  /** The step that the user has gone to, even if a partial scene cannot show it yet. @returns {number} */
  const step = () => Math.min(axes.step, reach());
  const pace = () => valueOf(scene.pace, state) / valueOf(scene.speed, state);
  /** The furthest step on offer: the last, or the first with a question still to answer. @returns {number} */
  const reach = () => scene.gates.find((/** @type {[number, string]} */ gate) => !axes[gate[1]])?.[0] ?? valueOf(scene.last, state);

  // A picture is magnified to fill its place. Its type grows less, so that it stays near that of the sentence.
  const sizes = new ResizeObserver((pictures) => {
    const unit = parseFloat(getComputedStyle(/** @type {Element} */ (root.firstChild)).fontSize) / EM;
    for (const { target, contentRect } of pictures) {
      const svg = /** @type {SVGSVGElement} */ (target.firstChild), { width, height } = svg.viewBox.baseVal;
      const scale = Math.min(contentRect.width / width, contentRect.height / height) / unit;
      svg.style.fontSize = `${12 * Math.min(1, scale ** (TYPE_GROWTH - 1))}px`;
    }
  });
  /** The shape that each picture had when it was last measured. @type {Map<Element, string | null>} */
  const shapes = new Map();
  function measure() {
    for (const [box, shape] of shapes) {
      if (!root.contains(box) || !box.matches(".tr-picture") || box.getAttribute("style") !== shape) sizes.unobserve(box), shapes.delete(box);
    }
    for (const box of root.querySelectorAll(".tr-picture")) {
      if (!shapes.has(box)) sizes.observe(box), shapes.set(box, box.getAttribute("style"));
    }
  }

  /** Go to a step. Where it chooses another tab than the last step did, it overrules the user's. @param {number} to */
  function goTo(to) {
    const chosen = () => scene.tabs.map((/** @type {string} */ tab) => valueOf(scene.defaults[tab], state));
    const before = chosen();
    axes.step = to;
    chosen().forEach((/** @type {number} */ tab, /** @type {number} */ k) => tab === before[k] || delete axes[scene.tabs[k]]);
  }

  const hasFocus = () => root.contains(/** @type {Document | ShadowRoot} */ (root.getRootNode()).activeElement ?? null);

  // Until a partial scene is whole, the controls that need the rest stay where its pictures are. They then go where they were put.
  const heldBack = () => !!scene?.pinned && Object.keys(axes).some((name) => axes[name] !== state.axis(name) && (scene.opening || name in scene.pinned));
  let overdue = false, expecting = 0;
  function askForRest() {
    expecting = setTimeout(() => ((overdue = true), paint()), PATIENCE);
    try {
      model.send({ ask: "rest" });
    } catch {
      // The kernel has gone, and the widget will say that the rest is missing.
    }
  }

  function paint() {
    if (!scene || life.signal.aborted) return;
    const focused = hasFocus();
    axes.unfinished = overdue ? 2 : +heldBack();
    state.live.problem = model.get("error");
    patch(root, [scene.stage], state);
    measure();
    root.toggleAttribute("data-waiting", axes.waiting > 0);
    root.toggleAttribute("data-racing", axes.playing > 0 && pace() < 250);
    if (focused && !hasFocus()) root.focus({ preventScroll: true });
  }

  /** When a box's current item is out of sight, scroll it to the middle. */
  function follow() {
    for (const item of root.querySelectorAll("[data-follow]")) {
      const box = /** @type {HTMLElement} */ (item.closest(".tr-scroll"));
      const a = item.getBoundingClientRect(), b = box.getBoundingClientRect();
      const over = (/** @type {number} */ near, /** @type {number} */ far) => (near < 0 === far > 0 ? 0 : (near + far) / 2);
      const names = item.closest(".tr-columns tr")?.firstElementChild?.getBoundingClientRect(); // they stay put, and may cover it
      const across = names && a.left < names.right - 1 ? a.left - names.right : over(a.left - b.left - 40, a.right - b.right + 40);
      box.scrollBy(across, over(a.top - b.top - 40, a.bottom - b.bottom + 20));
    }
  }

  // Python hears of the position after the paint, and at most ten times a second.
  let telling = 0, told = false;
  function tell() {
    clearTimeout(telling);
    telling = 0;
    told = true;
    model.set("_axes", Object.fromEntries(Object.entries({ ...axes, ...scene.pinned }).filter(([name]) => !OWN_AXES.includes(name))));
    model.set("step", step());
    told = false;
    model.save_changes();
  }

  /** @param {Record<string, number>} changes */
  function move(changes) {
    for (const [name, to] of Object.entries(changes)) {
      if (to !== state.axis(name)) for (const freed of scene.resets[name] ?? []) delete axes[freed];
      if (name === "step") goTo(Math.max(0, Math.min(to, reach())));
      else axes[name] = to;
    }
    if ("step" in changes) state.live = {};
    paint();
    if (["step", "zoom", "filling", ...scene.tabs].some((name) => name in changes)) requestAnimationFrame(follow);
    telling ||= setTimeout(tell, axes.playing ? 250 : 60);
  }

  let frame = 0;
  /** @param {number} due when the next step falls */
  function play(due) {
    frame = requestAnimationFrame((now) => {
      if (now >= due) move({ step: step() + 1, playing: +(step() + 1 < reach()) });
      if (axes.playing) play(now >= due ? Math.max(due + pace(), now) : due);
    });
  }

  /** @param {string} action */
  function act(action) {
    if (action === "fullscreen") return void toggleFill(root, (filling) => move({ filling }));
    cancelAnimationFrame(frame);
    if (action !== "play") return move({ playing: 0, step: { first: 0, previous: step() - 1, next: step() + 1 }[action] ?? reach() });
    const again = !axes.playing && step() === reach();
    move({ playing: +!axes.playing, ...(again && { step: 0 }) });
    if (axes.playing) play(again ? performance.now() + pace() : 0);
  }

  /** @param {any} drag @param {number} x @param {number} y */
  function hold({ handle, x: across, y: up, ...message }, x, y) {
    const within = (/** @type {number} */ v, /** @type {number[]} */ [a, b]) => Math.max(Math.min(a, b), Math.min(v, Math.max(a, b)));
    const datum = (/** @type {number} */ v, /** @type {number[]} */ [a, b, low, high]) => low + ((v - a) * (high - low)) / (b - a);
    [x, y] = [within(x, across), within(y, up)];
    state.live[handle] = `translate(${x} ${y})`;
    paint();
    return { ...message, x: datum(x, across), y: datum(y, up) };
  }

  // The kernel answers in order, so only the answer to the latest question ends the wait.
  let asked = 0, patience = 0;
  /** @param {any} message */
  function ask(message) {
    if (telling) tell();
    clearTimeout(patience);
    patience = setTimeout(() => move({ waiting: 2 }), PATIENCE);
    axes.waiting ||= 1;
    paint();
    model.send({ ...message, id: (asked = Math.random()) });
  }
  const release = () => ((state.live = {}), paint());

  let loading = Promise.resolve();
  function load() {
    const bytes = model.get("_scene");
    return (loading = loading.then(async () => {
      if (bytes !== model.get("_scene")) return; // a newer one is on its way
      const next = await unpack(bytes), late = heldBack();
      scene = next;
      root.ariaLabel = scene.name;
      root.lang = scene.language; // whatever the page's is: it chooses the shapes of characters, and where lines end
      clearTimeout(expecting);
      overdue = false;
      paint();
      if (scene.pinned) askForRest();
      else if (late) tell();
      requestAnimationFrame(follow);
    }));
  }

  /** @type {Record<string, (message: any) => unknown>} */
  const news = {
    "change:_scene": load,
    "change:error": paint,
    "change:step": () => {
      if (told || !scene) return void (axes.step = told ? axes.step : model.get("step"));
      for (const freed of scene.resets.step ?? []) delete axes[freed];
      goTo(model.get("step"));
      release();
      requestAnimationFrame(follow);
    },
    "change:_axes": () => {
      if (told) return;
      axes = { ...Object.fromEntries(Object.entries(axes).filter(([name]) => OWN_AXES.includes(name))), ...model.get("_axes") };
      loading.then(paint);
    },
    "msg:custom": async ({ answered }) => {
      await loading;
      if (answered !== asked) return;
      clearTimeout(patience);
      axes.waiting = 0;
      release();
    },
  };
  for (const [event, handler] of Object.entries(news)) model.on(event, handler);

  root.onfullscreenchange = () => root.focus({ preventScroll: true });

  await load();
  el.append(root);
  listen(root, { act, axis: state.axis, move, ask, hold, release }, life.signal);
  requestAnimationFrame(() => setTimeout(() => life.signal.aborted || glide(root, life.signal))); // after the first picture
  joinHost(model, el, life.signal).catch(console.warn);
  return () => {
    life.abort();
    root.closest(".tr-window")?.remove();
    sizes.disconnect();
    cancelAnimationFrame(frame);
    for (const timer of [telling, patience, expecting]) clearTimeout(timer);
    for (const [event, handler] of Object.entries(news)) model.off(event, handler);
  };
}

export default { initialize, render };
