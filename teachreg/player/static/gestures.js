// Clicks, drags and keys. The markup's data- attributes say what each one means.

/**
 * @typedef {object} Player
 * @property {(action: string) => void} act first, previous, play, next, last or fullscreen
 * @property {(name: string) => number} axis where an axis is
 * @property {(axes: Record<string, number>) => void} move
 * @property {(message: object) => void} ask
 * @property {(drag: any, x: number, y: number) => object} hold put a handle at a pixel; returns the message
 * @property {() => void} release
 */

/** @type {Record<string, string>} */
const STEP_KEYS = { ArrowLeft: "previous", ArrowRight: "next", PageUp: "previous", PageDown: "next", Home: "first", End: "last" };
/** @type {Record<string, number[]>} */
const NUDGES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const DOUBLE_TAP = 500; // milliseconds

/** @param {Event} event @param {string} selector @returns {HTMLElement | null} */
const hit = (event, selector) => /** @type {Element} */ (event.target).closest(selector);

/** @param {HTMLElement} root @param {Player} player @param {AbortSignal} signal */
function listen(root, player, signal) {
  /** @type {(type: string, handler: (event: any) => void) => void} */
  const on = (type, handler) => root.addEventListener(type, handler, { signal, passive: false });

  let committed = -Infinity, touched = false;
  on("pointerdown", (event) => (touched = event.pointerType === "touch")); // Safari's clicks do not say
  on("click", (event) => {
    const { do: action, set, ask, once, scrub, drag } = hit(event, "[data-do], [data-set], [data-ask]:not(form)")?.dataset ?? {};
    if (scrub || drag) return; // the press has done the work
    if (once !== undefined) {
      // Another question takes this button's place, and must not be answered by the same gesture.
      const doubleTap = touched && event.detail > 0 && event.timeStamp - committed < DOUBLE_TAP;
      if (event.detail > 1 || doubleTap) return;
      committed = event.timeStamp;
      root.focus({ preventScroll: true });
    }
    if (action) player.act(action);
    if (set) player.move(JSON.parse(set));
    if (ask) player.ask(JSON.parse(ask));
  });
  on("input", ({ target }) => {
    const { axis } = target.dataset;
    if (axis) player.move({ [axis]: +(target.type === "checkbox" ? target.checked : target.value) });
  });
  on("submit", (event) => {
    event.preventDefault();
    player.ask({ ...JSON.parse(event.target.dataset.ask), values: [...new FormData(event.target).values()] });
  });
  for (const type of ["pointerover", "focusin", "pointerleave"]) {
    on(type, (event) => {
      const key = hit(event, "[data-link]")?.dataset.link;
      for (const lit of root.querySelectorAll("[data-lit]")) lit.removeAttribute("data-lit");
      if (key) for (const twin of root.querySelectorAll(`[data-link~="${key.split(" ")[0]}"]`)) twin.setAttribute("data-lit", "");
    });
  }
  on("touchstart", (event) => hit(event, ".tr-handle") && event.preventDefault()); // drag it; do not scroll
  on("pointerdown", (event) => event.button === 0 && pointer(event, root, player, signal));

  // Keys are taken on their way down, before Jupyter can read them as commands on the cell.
  let settling = 0;
  /** @param {KeyboardEvent} event */
  const key = (event) => {
    const target = /** @type {HTMLElement} */ (event.composedPath()[0]); // event.target stops at a shadow DOM
    const jupyters = event.ctrlKey || event.metaKey || event.altKey || (event.shiftKey && event.key === "Enter");
    if (!event.composedPath().includes(root) || jupyters || event.key === "Escape") return;
    event.stopPropagation();
    const nudge = NUDGES[event.key], paging = event.key.startsWith("Page");
    const { scrub, stops, set, vertical } = target.dataset;
    if (nudge && scrub && stops) {
      const to = player.axis(scrub) + (event.shiftKey ? 5 : 1) * nudge[vertical === undefined ? 0 : 1];
      player.move({ ...JSON.parse(set ?? "{}"), [scrub]: Math.max(0, Math.min(to, stops.split(" ").length - 1)) });
    } else if (nudge && target.dataset.drag) {
      const [x, y] = (painted.get(target)?.given.transform?.match(/-?[\d.]+/g) ?? []).map(Number);
      const far = event.shiftKey ? 20 : 4;
      const message = player.hold(JSON.parse(target.dataset.drag), x + far * nudge[0], y + far * nudge[1]);
      clearTimeout(settling);
      settling = setTimeout(() => signal.aborted || player.ask(message), 250);
    } else if (STEP_KEYS[event.key] && (paging || !target.matches("input:not([type=checkbox]), select, .tr-scroll:focus-visible"))) {
      player.act(STEP_KEYS[event.key]);
    } else if (event.key === " " && target === root) player.act("play");
    else return;
    event.preventDefault();
  };
  addEventListener("keydown", key, { signal, capture: true });
}

/**
 * Follow a press until it ends: scrub along stops, carry a handle, or pan a picture.
 * @param {PointerEvent} press @param {HTMLElement} root @param {Player} player @param {AbortSignal} signal
 */
function pointer(press, root, player, signal) {
  const target = hit(press, "[data-scrub], [data-drag], .tr-pan svg");
  const picture = /** @type {SVGSVGElement} */ (target?.closest("svg[viewBox]"));
  if (!target || !picture) return;
  const { scrub, stops, drag, set, vertical } = target.dataset, also = JSON.parse(set ?? "{}");
  const box = /** @type {HTMLElement} */ (picture.closest(".tr-pan") ?? root);
  const corner = [box.scrollLeft + press.clientX, box.scrollTop + press.clientY];
  /** @type {object | undefined} */
  let message;

  /** @param {PointerEvent} event */
  const follow = ({ clientX, clientY }) => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(picture.getScreenCTM()?.inverse());
    if (scrub && stops) {
      const gaps = stops.split(" ").map((stop) => Math.abs(+stop - (vertical === undefined ? x : y)));
      player.move({ ...also, [scrub]: gaps.indexOf(Math.min(...gaps)) });
    } else if (drag) {
      if (set && !message) player.move(also);
      message = player.hold(JSON.parse(drag), x, y);
    } else box.scrollTo(corner[0] - clientX, corner[1] - clientY);
  };
  const ended = new AbortController(), options = { signal: ended.signal };
  signal.addEventListener("abort", () => ended.abort(), options);
  addEventListener("pointermove", follow, options);
  addEventListener("pointerup", () => (ended.abort(), message && player.ask(message)), options);
  addEventListener("pointercancel", () => (ended.abort(), player.release()), options);
  if (!target.matches(".tr-handle")) follow(press);
  (target.hasAttribute("tabindex") ? target : root).focus({ preventScroll: true });
}
