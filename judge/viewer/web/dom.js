// Small helpers. Text reaches the page only as text nodes, never as markup.

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/**
 * Sets an element's text, unless it has that text already.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

const numberFormat = new Intl.NumberFormat("en", { maximumFractionDigits: 3 });

/** @param {number | string} n a string holds the digits of a whole number of any size */
export function formatNumber(n) {
  return numberFormat.format(typeof n === "string" ? BigInt(n) : n).replace("-", "−");
}

/**
 * @param {number} n
 * @param {string} noun whose plural ends in s
 */
export function formatCount(n, noun) {
  return `${formatNumber(n)} ${noun}${n === 1 ? "" : "s"}`;
}

/**
 * @param {number} n
 * @param {number} low
 * @param {number} high
 */
export function clamp(n, low, high) {
  return Math.max(low, Math.min(n, high));
}

/**
 * Gives a canvas as many pixels as it covers, and returns it clear, to be
 * drawn on in CSS pixels. It is opaque, which spares the browser a blend.
 * @param {HTMLCanvasElement} canvas
 * @param {number} width
 * @param {number} height
 * @param {string} background
 */
export function freshContext(canvas, width, height, background) {
  const ratio = Math.min(devicePixelRatio, 2);
  const across = Math.max(Math.round(width * ratio), 1);
  const down = Math.max(Math.round(height * ratio), 1);
  if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
  pen.setTransform(ratio, 0, 0, ratio, 0, 0);
  pen.fillStyle = background;
  pen.fillRect(0, 0, width + 1, height + 1);
  return pen;
}
