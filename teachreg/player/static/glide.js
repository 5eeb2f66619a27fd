// The style sheet makes marks glide. Safari's CSS moves neither a path's `d` nor a `transform` attribute, so there this does.

const NUMBER = /-?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?/g;

/** The attributes of SVG marks that this browser's CSS does not see. */
function unseenByCss() {
  const probe = document.body.appendChild(document.createElementNS(SVG, "svg"));
  const mark = probe.appendChild(document.createElementNS(SVG, "path"));
  const samples = Object.entries({ d: "M0 0h1", transform: "scale(2)" });
  for (const [name, value] of samples) mark.setAttribute(name, value);
  const unseen = samples.map(([name]) => name).filter((name) => ["", "none"].includes(getComputedStyle(mark).getPropertyValue(name)));
  probe.remove();
  return unseen;
}

/**
 * The value part of the way between two that differ only in their numbers. Others have no way between them.
 * @param {string} from @param {string} to @returns {((share: number) => string) | undefined}
 */
function between(from, to) {
  if (from === to || from.replace(NUMBER, "0") !== to.replace(NUMBER, "0")) return;
  const starts = (from.match(NUMBER) ?? []).map(Number);
  return (share) => {
    let k = 0;
    return share < 1 ? to.replace(NUMBER, (end) => ` ${+end + (1 - share) * (starts[k++] - +end)}`) : to;
  };
}

/**
 * Carry out the transitions and animations that the style sheet asks for and the browser leaves out.
 * @param {HTMLElement} root @param {AbortSignal} signal
 */
function glide(root, signal) {
  const unseen = unseenByCss();
  if (!unseen.length) return;
  /** The marks on their way, by attribute. @type {Record<string, Map<Element, {at: (share: number) => string, start: number, time: number}>>} */
  const moving = Object.fromEntries(unseen.map((name) => [name, new Map()]));
  let frame = 0;

  function advance() {
    cancelAnimationFrame(frame);
    const now = performance.now();
    for (const [name, marks] of Object.entries(moving)) {
      for (const [mark, { at, start, time }] of marks) {
        const share = Math.min(1, (now - start) / time);
        mark.setAttribute(name, at(share * share * (3 - 2 * share))); // slow at both ends
        if (share === 1) marks.delete(mark);
      }
    }
    changes.takeRecords(); // those were our own
    if (Object.values(moving).some((marks) => marks.size)) frame = requestAnimationFrame(advance);
  }

  /** @param {Element} mark @param {string} name @param {string} from @param {number} seconds */
  function setOff(mark, name, from, seconds) {
    const at = seconds > 0 && between(from, mark.getAttribute(name) ?? "");
    if (at) moving[name].set(mark, { at, start: performance.now(), time: 1000 * seconds });
    else moving[name].delete(mark);
  }

  // The sheet still says how long a move takes: no time at all in fast play, or with reduced motion.
  const changes = new MutationObserver((records) => {
    for (const { target, attributeName, oldValue } of records) {
      const mark = /** @type {Element} */ (target);
      const seconds = mark.matches(".tr-glide") ? parseFloat(getComputedStyle(mark).transitionDuration) : 0;
      setOff(mark, String(attributeName), oldValue ?? "", seconds);
    }
    advance();
  });
  changes.observe(root, { subtree: true, attributeFilter: unseen, attributeOldValue: true });

  /** A mark arrives from the shape in --from. @param {AnimationEvent} event */
  function arrive({ target, animationName }) {
    const mark = /** @type {Element} */ (target);
    if (!animationName.startsWith("tr-move") || !moving.d) return;
    const style = getComputedStyle(mark), own = style.animationName.split(", ").indexOf(animationName);
    setOff(mark, "d", style.getPropertyValue("--from").split('"')[1] ?? "", parseFloat(style.animationDuration.split(",")[own]));
    advance();
  }
  root.addEventListener("animationstart", arrive, { signal });
  signal.addEventListener("abort", () => (changes.disconnect(), cancelAnimationFrame(frame)));
}
