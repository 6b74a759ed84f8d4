import { clamp, freshContext } from "./dom.js";
import { paintGoalLines, paintGoalTargets } from "./goals.js";
import { CLAIM, SHARE, TERRITORY, TOKEN, TRAIL } from "./model.js";
import { Raster } from "./raster.js";
import { traceShape } from "./seats.js";
/** @import { Camera } from "./camera.js" */
/** @import { Geometry, Place } from "./geometry.js" */
/** @import { Model } from "./model.js" */
/** @import { Palette } from "./seats.js" */

/** With more edges than this, a board that is seen from afar is drawn with a Raster. */
const MANY_EDGES = 1500;
/** A board with no more nodes than this keeps them on a small screen, even as dots. */
const FEW_NODES = 300;

/** Paints one frame of the board. The room on the screen decides how much detail it gets. */
export class Painter {
  /**
   * @param {Model} model
   * @param {Camera} camera
   * @param {Geometry} geometry
   * @param {Palette} palette
   */
  constructor(model, camera, geometry, palette) {
    this.model = model;
    this.palette = palette;
    this.geometry = geometry;
    this.width = camera.width;
    this.height = camera.height;
    this.pen = freshContext(camera.canvas, camera.width, camera.height, palette.card);
    const scale = (this.scale = camera.scale);
    const origin = (this.origin = camera.toCanvas({ x: 0, y: 0 }));
    const x = (this.x = this.geometry.x.slice());
    const y = (this.y = this.geometry.y.slice());
    for (let node = 0; node < x.length; node++) {
      x[node] = origin.x + x[node] * scale;
      y[node] = origin.y + y[node] * scale;
    }
    /** The room around a node, in pixels. */
    this.spacing = this.geometry.spacing * scale;
    this.bold = clamp(Math.min(this.geometry.edgeLength * scale, 2 * this.spacing) * 0.1, 1.5, 7);
    /** Whether nodes are too small to draw, and their territory stands for them. */
    this.mosaic = Boolean(model.figure.layers[TERRITORY]) && this.spacing < (x.length > FEW_NODES ? 16 : 6);
    /** How many nodes' room a typical edge crosses. */
    this.span = this.geometry.edgeLength / this.geometry.spacing;
    this.colors = palette.tints(1, model.spotlight);
    this.largest = (model.figure.values ?? []).reduce((most, value) => Math.max(most, Math.abs(value)), 1);
  }

  /** @param {Place | null} pointed */
  paint(pointed) {
    const { pen } = this;
    pen.lineJoin = "round";
    pen.textAlign = "center";
    pen.textBaseline = "middle";
    if (!this.model.figure.layers[CLAIM] && (this.mosaic || this.span > 6)) {
      // The edges would only bury the territory. Pointing at a node shows its own.
      this.#grounds();
      if (pointed) this.#pointedEdges(pointed);
    } else if (this.spacing < 12 && this.geometry.ends.length > 2 * MANY_EDGES) {
      this.#manyEdges();
      this.#grounds();
      if (pointed) this.#pointedEdges(pointed);
    } else {
      this.#grounds();
      this.#freeEdges();
      this.#trails();
      if (pointed) this.#pointedEdges(pointed);
      this.#heldEdges(CLAIM, this.bold);
    }
    this.#shares();
    this.#latestRoute();
    this.#edgeShapes();
    paintGoalLines(this);
    this.#nodes();
    this.#landmarks();
    paintGoalTargets(this);
    this.#latestRing();
    this.#ids();
    if (pointed && pointed.node >= 0) this.#ring(this.x[pointed.node], this.y[pointed.node], this.#radius(pointed.node) * 1.3 + 4, 1.5);
  }

  /**
   * @param {number} node
   * @param {number} margin
   */
  #shows(node, margin) {
    return this.x[node] > -margin && this.x[node] < this.width + margin && this.y[node] > -margin && this.y[node] < this.height + margin;
  }

  /**
   * Adds an edge to the path, unless it is off the canvas.
   * @param {number} edge
   */
  #trace(edge) {
    const { x, y, width, height } = this;
    const a = this.geometry.ends[2 * edge];
    const b = this.geometry.ends[2 * edge + 1];
    if ((x[a] < 0 && x[b] < 0) || (y[a] < 0 && y[b] < 0) || (x[a] > width && x[b] > width) || (y[a] > height && y[b] > height)) return;
    this.pen.moveTo(x[a], y[a]);
    this.pen.lineTo(x[b], y[b]);
  }

  /**
   * Returns the places that the latest move gave to a seat.
   * @param {number} layer
   */
  #justMarked(layer) {
    const marks = this.model.over ? [] : (this.model.turn?.marks ?? []);
    return marks.filter((_, i) => i % 3 === 1 && marks[i - 1] === layer && marks[i + 1] >= 0);
  }

  #trails() {
    const { pen, model } = this;
    if (!model.figure.layers[TRAIL] || this.spacing < 8) return;
    const width = clamp(this.spacing * 0.04, 1.5, 4);
    // Where edges run far, only the latest move's trails may stand out.
    const far = this.span > 2.2;
    pen.globalAlpha = far ? 0.3 : 0.85;
    this.#heldEdges(TRAIL, far ? width / 2 : width);
    pen.globalAlpha = 1;
    pen.beginPath();
    for (const edge of this.#justMarked(TRAIL)) this.#trace(edge);
    Object.assign(pen, { strokeStyle: this.colors[model.turn?.seat ?? 0], lineWidth: width * (far ? 0.8 : 1) });
    pen.stroke();
  }

  #grounds() {
    const { pen, model, origin, scale } = this;
    if (!model.figure.layers[TERRITORY]) return;
    const owners = model.layers[TERRITORY];
    const fresh = new Set(this.#justMarked(TERRITORY));
    const settled = this.palette.tints(this.mosaic ? 0.45 : 0.24, model.spotlight);
    const taken = this.palette.tints(this.mosaic ? 0.8 : 0.46, model.spotlight);
    const borders = new Path2D();
    pen.lineWidth = 1;
    owners.forEach((seat, node) => {
      if ((seat < 0 && !this.mosaic) || !this.#shows(node, 2 * this.spacing)) return;
      pen.fillStyle = seat < 0 ? this.palette.line : (fresh.has(node) ? taken : settled)[seat];
      if (this.spacing < 8) {
        const side = Math.ceil(this.spacing) + 1;
        pen.fillRect(Math.round(this.x[node] - side / 2), Math.round(this.y[node] - side / 2), side, side);
        return;
      }
      const corners = this.geometry.ground(node);
      pen.beginPath();
      corners.forEach((p, i) => {
        pen.lineTo(origin.x + p.x * scale, origin.y + p.y * scale);
        if (p.beside < 0 || owners[p.beside] === seat) return;
        const q = corners[(i + 1) % corners.length];
        borders.moveTo(origin.x + p.x * scale, origin.y + p.y * scale);
        borders.lineTo(origin.x + q.x * scale, origin.y + q.y * scale);
      });
      pen.closePath();
      pen.strokeStyle = pen.fillStyle;
      pen.fill();
      pen.stroke(); // It hides the seam between neighbours.
    });
    pen.strokeStyle = this.palette.card;
    pen.lineWidth = clamp(this.spacing * 0.05, 1, 4);
    pen.lineCap = "round";
    pen.stroke(borders);
  }

  /** The more ink the free edges would take, the fainter they are. */
  get #freeOpacity() {
    const tangle = (this.geometry.ends.length / 2 / this.x.length) * this.span;
    return clamp(3.5 / tangle, 0.02, this.spacing < 8 ? 0.6 : 0.85);
  }

  #manyEdges() {
    const { x, y, model } = this;
    const { ends } = this.geometry;
    const claims = model.layers[CLAIM];
    const raster = new Raster(this.pen, this.palette.card);
    const colors = [this.palette.faint, ...this.colors].map(Raster.pack);
    const opacity = this.#freeOpacity;
    // The free edges go underneath, and those in the spotlight on top.
    for (let level = 0; level < 3; level++) {
      const thickness = [1, this.bold + 0.2, Math.max(this.bold, 2.5)][level];
      for (let edge = 0; edge < claims.length; edge++) {
        const seat = claims[edge];
        if (level !== (seat < 0 ? 0 : seat === model.spotlight ? 2 : 1)) continue;
        const a = ends[2 * edge];
        const b = ends[2 * edge + 1];
        raster.line(x[a], y[a], x[b], y[b], thickness, colors[seat + 1], seat < 0 ? opacity : 1);
      }
    }
    raster.show();
  }

  #freeEdges() {
    const { pen } = this;
    const claims = this.model.layers[CLAIM];
    pen.globalAlpha = this.#freeOpacity;
    pen.strokeStyle = this.palette.faint;
    pen.lineWidth = claims.length > 1000 ? 1 : Math.max(1, this.bold * 0.25 * pen.globalAlpha);
    pen.lineCap = "butt";
    pen.beginPath();
    for (let edge = 0; edge < claims.length; edge++) if (claims[edge] < 0) this.#trace(edge);
    pen.stroke();
    pen.globalAlpha = 1;
  }

  /**
   * @param {number} layer
   * @param {number} width
   */
  #heldEdges(layer, width) {
    const { pen } = this;
    const { spotlight } = this.model;
    /** @type {number[][]} */
    const bySeat = this.colors.map(() => []);
    const holders = this.model.layers[layer];
    for (let edge = 0; edge < holders.length; edge++) if (holders[edge] >= 0) bySeat[holders[edge]].push(edge);
    pen.lineCap = width > 2.5 && layer !== SHARE ? "round" : "butt";
    const order = [...bySeat.keys()].sort((a, b) => Number(a === spotlight) - Number(b === spotlight));
    for (const seat of order) {
      pen.strokeStyle = this.colors[seat];
      pen.lineWidth = seat === spotlight ? Math.max(width, 2.5) : width;
      pen.beginPath();
      for (const edge of bySeat[seat]) this.#trace(edge);
      pen.stroke();
    }
  }

  #shares() {
    this.pen.setLineDash([this.bold * 1.1, this.bold * 1.1]);
    this.#heldEdges(SHARE, this.bold * 1.7);
    this.pen.setLineDash([]);
  }

  /** Puts the holder's shape on each edge that is long enough, where two colours do not suffice. */
  #edgeShapes() {
    const { pen, x, y } = this;
    if (this.colors.length <= 2) return;
    const radius = Math.max(this.bold * 0.85 + 1.2, 3.2);
    pen.strokeStyle = this.palette.card;
    pen.lineWidth = 1;
    const claims = this.model.layers[CLAIM];
    const least = (radius * (this.spacing < 12 ? 14 : 6)) ** 2;
    for (let edge = 0; edge < claims.length; edge++) {
      const seat = claims[edge];
      const a = this.geometry.ends[2 * edge];
      const b = this.geometry.ends[2 * edge + 1];
      if (seat < 0 || (x[a] - x[b]) ** 2 + (y[a] - y[b]) ** 2 < least || !(this.#shows(a, 0) || this.#shows(b, 0))) continue;
      traceShape(pen, seat, (x[a] + x[b]) / 2, (y[a] + y[b]) / 2, radius);
      pen.fillStyle = this.colors[seat];
      pen.fill();
      if (this.spacing >= 12) pen.stroke();
    }
  }

  /** @param {Place} place */
  #pointedEdges({ node, edge }) {
    const { pen } = this;
    const held = edge >= 0 && this.model.layers[CLAIM][edge] >= 0;
    pen.beginPath();
    if (edge >= 0) this.#trace(edge);
    else this.geometry.ends.forEach((end, i) => end === node && this.#trace(i >> 1));
    pen.strokeStyle = this.palette.ink;
    pen.lineWidth = held ? this.bold + 4 : 1.5;
    pen.stroke();
  }

  /** @param {number} node */
  #radius(node) {
    const values = this.model.figure.values;
    if (!values) return this.spacing < 12 ? 0 : this.bold * 0.62 + 0.6;
    const room = clamp(this.geometry.room[node] * this.scale * 0.5, this.spacing * 0.24, this.spacing * 0.3);
    return Math.min(room, 42) * (0.62 + 0.38 * Math.sqrt(Math.abs(values[node]) / this.largest));
  }

  get #tokenRadius() {
    return clamp(this.spacing * 0.35, 6, 48);
  }

  get #landmarkRadius() {
    return clamp(this.bold * 2.2, 5.5, 13);
  }

  #nodes() {
    const { pen, model, palette, x, y } = this;
    const [owners, tokens] = [model.layers[TERRITORY], model.layers[TOKEN]];
    const values = model.figure.values;
    const plain = this.mosaic || (!values && this.spacing < 12) ? 0 : x.length;
    for (let node = 0; node < plain; node++) {
      if (tokens[node] >= 0 || !this.#shows(node, 50)) continue;
      const seat = owners[node];
      const radius = this.#radius(node);
      if (values) {
        traceShape(pen, seat, x[node], y[node], radius);
        this.fillAndStroke(palette.card, seat < 0 ? palette.faint : this.colors[seat], clamp(radius * 0.1, 1.2, 3));
        this.#label(String(values[node]), node, radius, palette.ink);
      } else {
        traceShape(pen, seat, x[node], y[node], radius);
        pen.fillStyle = seat < 0 ? palette.muted : this.colors[seat];
        pen.fill();
      }
    }
    tokens.forEach((seat, node) => {
      if (seat < 0) return;
      const radius = this.#tokenRadius;
      traceShape(pen, seat, x[node], y[node], radius);
      this.fillAndStroke(this.colors[seat], palette.ink, clamp(radius * 0.12, 1.2, 3));
      if (values) this.#label(String(values[node]), node, radius, palette.onSeats[seat]);
    });
  }

  /** Writes each node's id where its edges leave the most room, on a halo in case they leave little. */
  #ids() {
    const { pen, model, palette, geometry } = this;
    const { ids, values, landmarks } = model.figure;
    if (this.spacing < (values ? 110 : 70)) return;
    const marked = new Set([...(landmarks ?? []), ...model.goals.map(({ to }) => to)]);
    const size = Math.round(palette.rem * 0.8);
    Object.assign(pen, { font: `${size}px ${palette.font}`, fillStyle: palette.ink, strokeStyle: palette.card, lineWidth: 4 });
    ids.forEach((id, node) => {
      if (!this.#shows(node, 50) || geometry.room[node] * this.scale <= 30) return;
      const text = `#${id}`;
      const own = model.layers[TOKEN][node] < 0 ? this.#radius(node) : this.#tokenRadius;
      const reach = Math.max(own, marked.has(node) ? this.#landmarkRadius : 0) + 7;
      const angle = geometry.opening(node);
      const x = this.x[node] + Math.cos(angle) * (reach + pen.measureText(text).width / 2);
      const y = this.y[node] + Math.sin(angle) * (reach + size / 2);
      pen.strokeText(text, x, y);
      pen.fillText(text, x, y);
    });
  }

  /**
   * @param {string} fill
   * @param {string} stroke
   * @param {number} width
   */
  fillAndStroke(fill, stroke, width) {
    Object.assign(this.pen, { fillStyle: fill, strokeStyle: stroke, lineWidth: width });
    this.pen.fill();
    this.pen.stroke();
  }

  /**
   * @param {string} text
   * @param {number} node
   * @param {number} radius
   * @param {string} color
   */
  #label(text, node, radius, color) {
    const size = Math.round(radius * Math.min(0.98, 2.4 / text.length));
    if (size < 5 || this.mosaic) return;
    this.pen.font = `600 ${size}px ${this.palette.font}`;
    this.pen.fillStyle = color;
    this.pen.fillText(text, this.x[node], this.y[node] + size * 0.06);
  }

  #landmarks() {
    const { pen, palette } = this;
    const radius = this.#landmarkRadius;
    for (const node of this.model.figure.landmarks ?? []) {
      traceShape(pen, -1, this.x[node], this.y[node], radius);
      this.fillAndStroke(palette.ink, palette.card, 2);
      traceShape(pen, 2, this.x[node], this.y[node], radius * 0.42);
      pen.fillStyle = palette.card;
      pen.fill();
    }
  }

  #latestRoute() {
    const { pen } = this;
    const { route = [], seat = 0 } = this.model.turn ?? {};
    if (route.length < 2 || this.model.over) return;
    pen.lineCap = "round";
    pen.beginPath();
    for (const node of route) pen.lineTo(this.x[node], this.y[node]);
    Object.assign(pen, { strokeStyle: this.palette.ink, lineWidth: this.bold * 1.7 + 4 });
    pen.stroke();
    Object.assign(pen, { strokeStyle: this.palette.seats[seat], lineWidth: this.bold * 1.7 });
    pen.stroke();
  }

  /** Circles the latest move, if it is a node or too small to find. */
  #latestRing() {
    const route = this.model.turn?.route;
    if (!route || this.model.over) return;
    const [a, b] = [route[0], route[route.length - 1]];
    const length = Math.hypot(this.x[a] - this.x[b], this.y[a] - this.y[b]);
    if (route.length === 1) this.#ring(this.x[a], this.y[a], clamp(this.spacing * 0.5, 14, 64), 2.5);
    else if (length < 30) this.#ring((this.x[a] + this.x[b]) / 2, (this.y[a] + this.y[b]) / 2, 22, 2);
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {number} radius
   * @param {number} width
   */
  #ring(x, y, radius, width) {
    traceShape(this.pen, -1, x, y, radius);
    Object.assign(this.pen, { strokeStyle: this.palette.ink, lineWidth: width });
    this.pen.stroke();
  }
}
