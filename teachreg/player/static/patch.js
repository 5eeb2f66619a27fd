// Bring the page into line with a scene's markup, touching only what changed. markup.py has the format.

/** @typedef {any} Markup text, [tag, attributes, children], a track, or null */
/** @typedef {{axis: (name: string) => number, live: Record<string, any>}} State */

const SVG = "http://www.w3.org/2000/svg";

/** What each element was last given. @type {WeakMap<Node, {markup: Markup, fixed: boolean, given: any}>} */
const painted = new WeakMap();
let tracksRead = 0;

/**
 * Follow tracks down to a plain value.
 * @param {Markup} markup @param {State} state @returns {Markup}
 */
function valueOf(markup, state) {
  while (markup?.constructor === Object) {
    tracksRead++;
    if (markup.live) {
      const name = markup.live;
      markup = name[0] === "@" ? state.axis(name.slice(1)) : (state.live[name] ?? markup.otherwise);
    } else if (markup.template) {
      return filledIn(markup, state);
    } else if (markup.heights) {
      const heights = valueOf(markup.heights, state), /** @type {number[]} */ xs = markup.x;
      return `M${xs.map((x, i) => `${x} ${heights.charCodeAt(i) - 35}`).join(markup.joint)}h0`;
    } else {
      const k = state.axis(markup.axis), /** @type {number[]} */ at = markup.at, { values } = markup;
      if (markup.stride) return (k - markup.start) * markup.stride;
      if (markup.trail) return values.slice(0, k + 1).join(" ");
      markup = values[at ? at.findLastIndex((from) => from <= k) : Math.min(k, values.length - 1)];
    }
  }
  return markup;
}

/**
 * A path with one shape for each entry of the columns.
 * @param {{template: string[], columns: {start: any[], per: Record<string, number[]>, unsigned?: boolean}[]}} track
 * @param {State} state
 */
function filledIn({ template, columns }, state) {
  const filled = columns.map(({ start, per, unsigned }) => {
    let values = start;
    for (const [axis, change] of Object.entries(per)) {
      const position = state.axis(axis);
      values = values.map((value, i) => value + position * change[i]);
    }
    return unsigned ? values.map(Math.abs) : values;
  });
  return filled[0].map((_, i) => template.map((text, k) => text + (filled[k]?.[i] ?? "")).join("")).join("");
}

/**
 * Make an element's children match the markup. Text only ever becomes a text node.
 * @param {Element} parent @param {Markup[]} children @param {State} state
 */
function patch(parent, children, state) {
  let old = parent.firstChild;
  for (const child of children) {
    const markup = valueOf(child, state) ?? "";
    const node = Array.isArray(markup) ? element(parent, old, markup, state) : words(old, String(markup));
    if (!old) parent.append(node);
    else if (node !== old) old.replaceWith(node);
    old = node.nextSibling;
  }
  while (old) {
    const next = old.nextSibling;
    old.remove();
    old = next;
  }
}

/** @param {Node | null} old @param {string} text */
function words(old, text) {
  if (!(old instanceof Text)) return new Text(text);
  if (old.data !== text) old.data = text;
  return old;
}

/** @param {Element} parent @param {Node | null} old @param {Markup} markup @param {State} state */
function element(parent, old, markup, state) {
  const [tag, attributes, children] = markup;
  const node =
    old instanceof Element && old.localName === tag
      ? old
      : document.createElementNS(tag === "svg" ? SVG : parent.namespaceURI, tag);
  const before = painted.get(node);
  if (before?.fixed && before.markup === markup) return node;

  const tracksBefore = tracksRead, /** @type {Record<string, any>} */ given = {};
  patch(node, children, state); // first, since a <select> can take only a value that it holds
  for (const name in before?.given) if (!(name in attributes)) node.removeAttribute(name);
  for (const name in attributes) {
    const value = (given[name] = valueOf(attributes[name], state));
    const field = (name === "value" || name === "checked") && tag !== "option";
    // A field on an axis always shows the axis. Any other keeps what the user typed.
    if (value === before?.given[name] && !(field && attributes["data-axis"])) continue;
    if (field) Reflect.get(node, name) == value || Reflect.set(node, name, value);
    else if (value == null) node.removeAttribute(name);
    else node.setAttribute(name, value);
  }
  painted.set(node, { markup, given, fixed: tracksRead === tracksBefore });
  return node;
}
