import { clamp } from "./dom.js";
/** @import { Geometry } from "./geometry.js" */

/** Which part of the figure the canvas shows, and the gestures that change it. */
export class Camera {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Geometry} geometry
   * @param {() => void} moved
   */
  constructor(canvas, geometry, moved) {
    this.canvas = canvas;
    this.geometry = geometry;
    this.moved = moved;
    this.width = canvas.clientWidth;
    this.height = canvas.clientHeight;
    this.zoom = 1;
    /** The point of the figure at the canvas's centre. */
    this.x = geometry.width / 2;
    this.y = geometry.height / 2;
    /** @type {Map<number, {x: number, y: number}>} the pointers that are down */
    this.pointers = new Map();

    new ResizeObserver(() => {
      this.width = canvas.clientWidth;
      this.height = canvas.clientHeight;
      moved();
    }).observe(canvas);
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
    const { width, height, spacing } = this.geometry;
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
    const most = Math.max(4, (600 * this.zoom) / (this.scale * this.geometry.spacing));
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
    this.x = clamp(x, 0, this.geometry.width);
    this.y = clamp(y, 0, this.geometry.height);
    // A finger scrolls the page until the board is zoomed.
    this.canvas.classList.toggle("zoomed", this.zoom > 1);
    this.moved();
  }

  reset() {
    this.zoom = 1;
    this.lookAt(this.geometry.width / 2, this.geometry.height / 2);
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
