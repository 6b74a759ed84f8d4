// A referee's pictures. They are only ever numbers and text on a canvas.

import { byId, clamp, freshContext, make } from "./dom.js";
import { seatIcon, traceShape } from "./seats.js";
/** @import { Camera, Extent } from "./camera.js" */
/** @import { Model } from "./model.js" */
/** @import { Palette } from "./seats.js" */
/** @import { Picture, Shape } from "./types.js" */

/** @typedef {{x: number, y: number}} Point */

/** @type {WeakMap<Picture, string[][]>} */
const knownCells = new WeakMap();

/** @param {Picture} picture */
function cellsOf(picture) {
  const cells = knownCells.get(picture) ?? (picture.grid ?? []).map((row) => [...row]);
  knownCells.set(picture, cells);
  return cells;
}

/**
 * @param {Picture} picture
 * @returns {Extent}
 */
function extentOf(picture) {
  const cells = cellsOf(picture);
  const [width, height] = picture.size ?? [Math.max(1, ...cells.map((row) => row.length)), Math.max(1, cells.length)];
  return { width, height, spacing: Math.min(picture.size ? Infinity : 1, Math.max(width, height) / 50) };
}

/**
 * Reports whether a shape lies under a point. A line or a text may be `reach` away.
 * @param {Shape} shape
 * @param {Point} point
 * @param {number} reach
 */
function covers({ rect, circle, line, at = [] }, { x, y }, reach) {
  if (rect) return Math.abs(x - rect[0] - rect[2] / 2) <= Math.abs(rect[2]) / 2 && Math.abs(y - rect[1] - rect[3] / 2) <= Math.abs(rect[3]) / 2;
  if (circle) return Math.hypot(x - circle[0], y - circle[1]) <= circle[2];
  const [x1, y1, x2 = x1, y2 = y1] = line ?? at;
  const along = clamp(((x - x1) * (x2 - x1) + (y - y1) * (y2 - y1)) / ((x2 - x1) ** 2 + (y2 - y1) ** 2) || 0, 0, 1);
  return Math.hypot(x1 + along * (x2 - x1) - x, y1 + along * (y2 - y1) - y) <= reach;
}

/** The board of a game with its own referee: its picture over its background. */
export class PictureBoard {
  /**
   * @param {Model} model
   * @param {Camera} camera
   * @param {() => void} redraw
   */
  constructor(model, camera, redraw) {
    this.model = model;
    this.camera = camera;
    /** @type {Point | null} on the canvas */
    this.pointer = null;
    /** @param {MouseEvent | null} event */
    const point = (event) => {
      this.pointer = event && { x: event.offsetX, y: event.offsetY };
      redraw();
    };
    camera.canvas.addEventListener("pointermove", (event) => point(event.buttons ? null : event));
    camera.canvas.addEventListener("click", point);
    camera.canvas.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && point(null));
    byId("find").hidden = true;
  }

  /** @param {Palette} palette */
  draw(palette) {
    const { model, camera } = this;
    const pictures = model.pictures.filter((picture) => picture !== undefined);
    const top = pictures.at(-1);
    if (top) camera.frame(extentOf(top));
    const pen = freshContext(camera.canvas, camera.width, camera.height, palette.card);
    Object.assign(pen, { textAlign: "center", textBaseline: "middle", lineCap: "round" });
    const layers = pictures.map((picture) => new Layer(picture, model, camera, pen, palette));
    layers.forEach((layer, i) => layer.paint(i === 0));
    byId("hint").hidden = Boolean(top);
    byId("hint").textContent = "The referee has drawn nothing yet";
    const { pointer } = this;
    const details = pointer && layers.map((layer) => layer.details(pointer)).findLast((lines) => lines.length > 0);
    camera.showTip(details ?? [], camera.toFigure(pointer?.x ?? 0, pointer?.y ?? 0));
  }
}

/** One picture, as it lies on the canvas. */
class Layer {
  /**
   * @param {Picture} picture
   * @param {Model} model
   * @param {Camera} camera
   * @param {CanvasRenderingContext2D} pen
   * @param {Palette} palette
   */
  constructor(picture, model, camera, pen, palette) {
    this.picture = picture;
    this.players = model.game.players;
    this.camera = camera;
    this.pen = pen;
    this.palette = palette;
    this.colors = palette.tints(1, model.spotlight);
    this.extent = extentOf(picture);
    this.origin = camera.toCanvas({ x: 0, y: 0 });
    // Two grids share their cells. Any other background is fitted to the picture.
    const fit = Math.min(camera.extent.width / this.extent.width, camera.extent.height / this.extent.height);
    this.scale = camera.scale * (model.pictures.every((layer) => layer?.grid) ? 1 : fit);
  }

  /** @param {boolean} lowest whether nothing lies beneath it */
  paint(lowest) {
    if (this.picture.grid) return this.#paintGrid(lowest);
    /** @type {Shape | undefined} */
    let beneath;
    for (const shape of this.picture.shapes ?? []) {
      this.#paintShape(shape, beneath);
      beneath = shape;
    }
  }

  /**
   * @param {string} cell
   * @returns {number} the seat whose piece it is, or -1
   */
  #seatIn(cell) {
    return cell >= "0" && cell <= "9" && Number(cell) < this.players.length ? Number(cell) : -1;
  }

  /** @param {boolean} lowest */
  #paintGrid(lowest) {
    const { pen, palette, origin, scale, camera } = this;
    const side = scale < 6 ? Math.ceil(scale) : scale - clamp(scale * 0.04, 1, 3);
    pen.font = `${scale * 0.7}px ${palette.font}`;
    cellsOf(this.picture).forEach((row, down) => {
      const y = origin.y + (down + 0.5) * scale;
      if (y < -scale || y > camera.height + scale) return;
      row.forEach((cell, across) => {
        const x = origin.x + (across + 0.5) * scale;
        if (x < -scale || x > camera.width + scale) return;
        const seat = this.#seatIn(cell);
        /** @param {string} color */
        const square = (color) => {
          pen.fillStyle = color;
          pen.fillRect(x - side / 2, y - side / 2, side, side);
        };
        if (cell === "#") return square(palette.muted);
        if (scale < 6 && cell !== "." && cell !== " ") return square(this.colors[seat] ?? palette.faint);
        if (lowest || cell !== ".") square(palette.well);
        if (cell === ".") return;
        pen.fillStyle = this.colors[seat] ?? palette.ink;
        if (seat < 0) return pen.fillText(cell, x, y + scale * 0.04, side);
        traceShape(pen, seat, x, y, scale * 0.36);
        pen.fill();
      });
    });
  }

  /**
   * @param {Shape} shape
   * @param {Shape} [beneath] the one before it
   */
  #paintShape({ rect, circle, line, at, text = "", seat = -1, color }, beneath) {
    const { pen, palette, origin, scale, extent } = this;
    const [x, y] = (rect ?? circle ?? line ?? at ?? []).map((n, i) => n * scale + (i ? origin.y : origin.x));
    pen.fillStyle = pen.strokeStyle = this.colors[seat] ?? color ?? (at ? palette.ink : palette.faint);
    pen.beginPath();
    if (rect) pen.fillRect(x, y, rect[2] * scale, rect[3] * scale);
    if (circle && circle[2] > 0) {
      pen.arc(x, y, circle[2] * scale, 0, 2 * Math.PI);
      pen.fill();
    }
    if (line) {
      pen.moveTo(x, y);
      pen.lineTo(origin.x + line[2] * scale, origin.y + line[3] * scale);
      pen.lineWidth = clamp(extent.spacing * scale * 0.15, 1.5, 5);
      pen.stroke();
    }
    if (!at) return;
    // A text is as large as suits the picture, unless it stands on a small shape, which it then fits.
    const [width, height] = beneath?.rect?.slice(2) ?? [1.8 * (beneath?.circle?.[2] ?? 0), 1.8 * (beneath?.circle?.[2] ?? 0)];
    const plain = 2 * extent.spacing;
    const fits = beneath && height > 0 && height < 12 * extent.spacing && covers(beneath, { x: at[0], y: at[1] }, 0);
    const size = scale * (fits ? Math.min(0.65 * height, (1.5 * width) / text.length) : plain);
    pen.font = `600 ${size}px ${palette.font}`;
    pen.fillText(text, x, y + size * 0.06);
  }

  /**
   * Returns lines on what lies under a point of the canvas.
   * @param {Point} pointer
   */
  details(pointer) {
    const point = { x: (pointer.x - this.origin.x) / this.scale, y: (pointer.y - this.origin.y) / this.scale };
    const [column, row] = [Math.floor(point.x), Math.floor(point.y)];
    const cell = cellsOf(this.picture)[row]?.[column];
    const shape = this.picture.shapes?.findLast((s) => (s.label || s.seat !== undefined) && covers(s, point, 8 / this.scale));
    const { label, seat = -1 } = cell ? { label: `column ${column}, row ${row}`, seat: this.#seatIn(cell) } : (shape ?? {});
    /** @type {Node[]} */
    const lines = label ? [make("b", "", make("bdi", "", label))] : [];
    if (seat in this.players) lines.push(make("div", "", seatIcon(seat), make("bdi", "", this.players[seat])));
    return lines;
  }
}
