import { byId, clamp } from "./dom.js";

/** @typedef {{width: number, height: number, spacing: number}} Extent Its spacing is the room for one thing. */

/** Which part of the board the canvas shows, and the gestures that change it. */
export class Camera {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Extent} extent
   * @param {() => void} moved
   */
  constructor(canvas, extent, moved) {
    this.canvas = canvas;
    this.extent = extent;
    this.moved = moved;
    this.width = canvas.clientWidth;
    this.height = canvas.clientHeight;
    this.zoom = 1;
    /** The point of the figure at the canvas's centre. */
    this.x = extent.width / 2;
    this.y = extent.height / 2;
    /** @type {Map<number, {x: number, y: number}>} the pointers that are down */
    this.pointers = new Map();

    new ResizeObserver(() => {
      this.width = canvas.clientWidth;
      this.height = canvas.clientHeight;
      moved();
    }).observe(canvas);
    byId("zoom-in").addEventListener("click", () => this.zoomBy(1.6));
    byId("zoom-out").addEventListener("click", () => this.zoomBy(1 / 1.6));
    byId("zoom-fit").addEventListener("click", () => this.reset());
    canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    canvas.addEventListener("dblclick", (event) => this.zoomBy(2, event.offsetX, event.offsetY));
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.pointers.set(event.pointerId, { x: event.offsetX, y: event.offsetY });
    });
    canvas.addEventListener("pointermove", (event) => this.#drag(event));
    canvas.addEventListener("pointerup", (event) => this.pointers.delete(event.pointerId));
    canvas.addEventListener("pointercancel", (event) => this.pointers.delete(event.pointerId));
  }

  /** Pixels to a unit of the figure. */
  get scale() {
    const { width, height, spacing } = this.extent;
    const margin = Math.min(24, this.width / 40);
    const fit = Math.min((this.width - margin) / (width + 1.1 * spacing), (this.height - margin) / (height + 1.1 * spacing));
    return Math.max(fit, 1e-9) * this.zoom;
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  toFigure(x, y) {
    return { x: this.x + (x - this.width / 2) / this.scale, y: this.y + (y - this.height / 2) / this.scale };
  }

  /** @param {{x: number, y: number}} point */
  toCanvas({ x, y }) {
    return { x: this.width / 2 + (x - this.x) * this.scale, y: this.height / 2 + (y - this.y) * this.scale };
  }

  /**
   * Zooms, keeping one point of the canvas where it is.
   * @param {number} factor
   */
  zoomBy(factor, x = this.width / 2, y = this.height / 2) {
    const before = this.toFigure(x, y);
    const most = Math.max(4, (600 * this.zoom) / (this.scale * this.extent.spacing));
    this.zoom = clamp(this.zoom * factor, 1, most);
    const after = this.toFigure(x, y);
    if (this.zoom === 1) this.reset();
    else this.lookAt(this.x + before.x - after.x, this.y + before.y - after.y);
  }

  /**
   * @param {number} dx in pixels
   * @param {number} dy
   */
  panBy(dx, dy) {
    this.lookAt(this.x + dx / this.scale, this.y + dy / this.scale);
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  lookAt(x, y) {
    this.x = clamp(x, 0, this.extent.width);
    this.y = clamp(y, 0, this.extent.height);
    // A finger scrolls the page until the board is zoomed.
    this.canvas.classList.toggle("zoomed", this.zoom > 1);
    this.moved();
  }

  /** @param {Extent} extent that of what is shown from now on */
  frame(extent) {
    const { width, height } = this.extent;
    this.extent = extent;
    if (extent.width !== width || extent.height !== height) this.view = this.#viewOf(width, height);
  }

  /** @returns {number[]} the zoom, and the centre as shares of the board's width and height */
  get view() {
    return this.#viewOf(this.extent.width, this.extent.height);
  }

  set view([zoom, across, down]) {
    this.zoom = clamp(zoom, 1, 1e4);
    this.lookAt(across * this.extent.width, down * this.extent.height);
  }

  /**
   * @param {number} width
   * @param {number} height
   */
  #viewOf(width, height) {
    return [this.zoom, width ? this.x / width : 0.5, height ? this.y / height : 0.5];
  }

  reset() {
    this.zoom = 1;
    this.lookAt(this.extent.width / 2, this.extent.height / 2);
  }

  /**
   * Shows details beside a point of the board, or hides them if there are none.
   * @param {Node[]} lines
   * @param {{x: number, y: number}} point
   */
  showTip(lines, point) {
    const tip = byId("tip");
    tip.hidden = lines.length === 0;
    if (tip.hidden) return;
    tip.replaceChildren(...lines);
    const { x, y } = this.toCanvas(point);
    const above = y - tip.offsetHeight - 28;
    tip.style.left = `${clamp(x - tip.offsetWidth / 2, 4, this.width - tip.offsetWidth - 4)}px`;
    tip.style.top = `${clamp(above > 4 ? above : y + 28, 4, this.height - tip.offsetHeight - 4)}px`;
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    if (this.zoom === 1 && event.deltaY > 0 && !event.ctrlKey) return; // The page may scroll.
    event.preventDefault();
    const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : event.deltaY * 30;
    this.zoomBy(Math.exp(-pixels * (event.ctrlKey ? 0.01 : 0.002)), event.offsetX, event.offsetY);
  }

  /** @param {PointerEvent} event */
  #drag({ pointerId, offsetX: x, offsetY: y }) {
    const from = this.pointers.get(pointerId);
    if (!from) return;
    const other = [...this.pointers.values()].find((pointer) => pointer !== from);
    this.pointers.set(pointerId, { x, y });
    if (other) {
      const before = Math.hypot(from.x - other.x, from.y - other.y);
      this.zoomBy(Math.hypot(x - other.x, y - other.y) / Math.max(before, 1), other.x, other.y);
    } else {
      this.panBy(from.x - x, from.y - y);
    }
  }
}
