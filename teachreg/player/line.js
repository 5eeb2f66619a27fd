// The player's one piece of statistics: the errors of a line while it is being dragged.

/**
 * @typedef {object} Sums All in pixels, from widgets/fit_line.py.
 * @property {number[]} ends the x of the two handles
 * @property {number[]} x the drawn points
 * @property {number[]} y
 * @property {number} squared how many of them show their square
 * @property {number[]} mean of x and y, over all rows
 * @property {number[]} squares Sxx, Sxy and Syy, over all rows
 * @property {number} n
 * @property {number[]} across the x axis: its first and last pixel, and their values
 * @property {number[]} up the y axis
 * @property {number} bar the length of the bar that stands for SST
 */

/**
 * Everything that follows the line through the two handles, at heights `left` and `right`.
 * @param {Sums} sums @param {number} left @param {number} right
 */
export function lineThrough({ ends, x, y, squared, mean, squares: [sxx, sxy, syy], n, across, up, bar }, left, right) {
  const slope = (right - left) / (ends[1] - ends[0]), h = (/** @type {number} */ at) => left + slope * (at - ends[0]);
  // SSE = Σ(y − h)² splits into the spread about the means, and the line's miss at the mean point.
  const sse = Math.max(0, syy - 2 * slope * sxy + slope ** 2 * sxx) + n * (mean[1] - h(mean[0])) ** 2;
  const [perX, perY] = [across, up].map(([from, to, low, high]) => (high - low) / (to - from));
  const coefficient = (slope * perY) / perX;
  return {
    line: `M${across[0]} ${h(across[0])}L${across[1]} ${h(across[1])}`,
    residuals: x.map((at, i) => `M${at} ${y[i]}V${h(at)}`).join(""),
    squares: x.slice(0, squared).map((at, i) => square(at, y[i], h(at) - y[i])).join(""),
    bar: (bar * sse) / syy,
    slope: written(coefficient),
    intercept: written(up[2] + (h(across[0]) - up[0]) * perY - coefficient * across[2]),
    sse: written(sse * perY ** 2),
    rmse: written(Math.sqrt(sse / n) * Math.abs(perY)),
    r2: (1 - sse / syy).toFixed(4).replace(/^-(?=[0.]+$)/, "").replace("-", "−"),
  };
}

/** @param {number} x @param {number} y @param {number} side */
const square = (x, y, side) => `M${x} ${Math.min(y, y + side)}h${Math.abs(side)}v${Math.abs(side)}H${x}z`;

/** Four digits, as Python's `num` writes them. @param {number} value */
function written(value) {
  const size = Math.abs(value), digits = size >= 9999.5 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 4 };
  const plain = size === 0 || (size >= 1e-4 && size < 1e7);
  const text = plain ? (value + 0).toLocaleString("en-US", digits) : value.toExponential(3).replace(/\.?0*e\+?/, "e");
  return text.replaceAll("-", "−");
}
