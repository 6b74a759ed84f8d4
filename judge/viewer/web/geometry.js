/** @import { Figure } from "./types.js" */

/**
 * A corner of the ground around a node. The side that starts at it borders on
 * the ground of the node `beside`, or on nothing if that is -1.
 * @typedef {{x: number, y: number, beside: number}} Corner
 */

/** @typedef {{node: number, edge: number}} Place One of the two is -1. */

/** Measures a figure, in its own units. */
export class Geometry {
  /** @param {Figure} figure */
  constructor({ points, ends }) {
    this.ends = ends;
    this.x = Float64Array.from({ length: points.length / 2 }, (_, i) => points[2 * i]);
    this.y = Float64Array.from({ length: points.length / 2 }, (_, i) => points[2 * i + 1]);
    this.width = this.x.reduce((a, b) => Math.max(a, b), 0);
    this.height = this.y.reduce((a, b) => Math.max(a, b), 0);
    const count = this.x.length;
    const longer = Math.max(this.width, this.height) || 1;
    this.bucketSize = Math.max(Math.sqrt((this.width * this.height) / count), longer / count);
    /** @type {Map<number, number[]>} */
    this.buckets = new Map();
    this.x.forEach((x, node) => {
      const key = bucketKey(Math.floor(x / this.bucketSize), Math.floor(this.y[node] / this.bucketSize));
      const bucket = this.buckets.get(key);
      if (bucket) bucket.push(node);
      else this.buckets.set(key, [node]);
    });
    /** The distance from each node to the nearest other. */
    this.room = this.x.map((_, node) => {
      let room = 2 * this.bucketSize;
      this.#around(node, 1, (other) => (room = Math.min(room, this.#apart(node, other))));
      return room;
    });
    /** The room that most nodes have at most. */
    this.spacing = this.room.slice().sort()[Math.floor(count * 0.7)] || this.bucketSize;
    const lengths = Float64Array.from({ length: ends.length / 2 }, (_, e) => this.#apart(ends[2 * e], ends[2 * e + 1]));
    this.edgeLength = lengths.sort()[lengths.length >> 1] || this.spacing;
    /** @type {Corner[][]} */
    this.grounds = [];
    /** @type {number[][] | undefined} by node, the angles of its edges, in order */
    this.angles = undefined;
  }

  /**
   * @param {number} a
   * @param {number} b
   */
  #apart(a, b) {
    return Math.sqrt((this.x[a] - this.x[b]) ** 2 + (this.y[a] - this.y[b]) ** 2);
  }

  /**
   * Visits the other nodes within some buckets of a node.
   * @param {number} node
   * @param {number} reach
   * @param {(other: number) => void} visit
   */
  #around(node, reach, visit) {
    const column = Math.floor(this.x[node] / this.bucketSize);
    const row = Math.floor(this.y[node] / this.bucketSize);
    for (let c = column - reach; c <= column + reach; c++) {
      for (let r = row - reach; r <= row + reach; r++) {
        const bucket = this.buckets.get(bucketKey(c, r)) ?? [];
        // A map that heaps its nodes in one spot must not cost their square.
        for (let i = 0; i < bucket.length && i < 200; i++) if (bucket[i] !== node) visit(bucket[i]);
      }
    }
  }

  /**
   * Returns the polygon of what is nearer to a node than to any other.
   * @param {number} node
   */
  ground(node) {
    if (this.grounds[node]) return this.grounds[node];
    const x = this.x[node];
    const y = this.y[node];
    const radius = 2 * this.spacing;
    const margin = 0.55 * this.spacing;
    let corners = Array.from({ length: 16 }, (_, i) => ({
      x: x + radius * Math.cos((i * Math.PI) / 8),
      y: y + radius * Math.sin((i * Math.PI) / 8),
      beside: -1,
    }));
    corners = cut(cut(corners, -1, 0, margin, -1), 1, 0, this.width + margin, -1);
    corners = cut(cut(corners, 0, -1, margin, -1), 0, 1, this.height + margin, -1);
    this.#around(node, Math.ceil((2 * radius) / this.bucketSize), (other) => {
      const dx = this.x[other] - x;
      const dy = this.y[other] - y;
      corners = cut(corners, dx, dy, dx * (x + dx / 2) + dy * (y + dy / 2), other);
    });
    return (this.grounds[node] = corners);
  }

  /**
   * Returns the angle that halves the widest gap between a node's edges.
   * @param {number} node
   */
  opening(node) {
    const angles = (this.angles ??= this.#edgeAngles())[node];
    let best = { angle: -Math.PI / 4, gap: 0 };
    angles.forEach((angle, i) => {
      const gap = (angles[i + 1] ?? angles[0] + 2 * Math.PI) - angle;
      if (gap > best.gap + 1e-3) best = { angle: angle + gap / 2, gap };
    });
    return best.angle;
  }

  #edgeAngles() {
    const { x, y, ends } = this;
    /** @type {number[][]} */
    const angles = Array.from(x, () => []);
    ends.forEach((node, i) => angles[node].push(Math.atan2(y[ends[i ^ 1]] - y[node], x[ends[i ^ 1]] - x[node])));
    return angles.map((own) => own.sort((a, b) => a - b));
  }

  /**
   * Returns the node within nodeReach of a point, or else the edge within edgeReach.
   * @param {number} x
   * @param {number} y
   * @param {number} nodeReach
   * @param {number} edgeReach
   * @returns {Place | null}
   */
  pick(x, y, nodeReach, edgeReach) {
    const place = { node: -1, edge: -1 };
    let best = nodeReach ** 2;
    for (let node = 0; node < this.x.length; node++) {
      const squared = (this.x[node] - x) ** 2 + (this.y[node] - y) ** 2;
      if (squared < best) [best, place.node] = [squared, node];
    }
    if (place.node >= 0) return place;
    best = edgeReach ** 2;
    for (let edge = 0; 2 * edge < this.ends.length; edge++) {
      const from = this.ends[2 * edge];
      const dx = this.x[this.ends[2 * edge + 1]] - this.x[from];
      const dy = this.y[this.ends[2 * edge + 1]] - this.y[from];
      const along = Math.max(0, Math.min(((x - this.x[from]) * dx + (y - this.y[from]) * dy) / (dx * dx + dy * dy), 1));
      const squared = (this.x[from] + along * dx - x) ** 2 + (this.y[from] + along * dy - y) ** 2;
      if (squared < best) [best, place.edge] = [squared, edge];
    }
    return place.edge >= 0 ? place : null;
  }

  /** @param {Place} place */
  centre({ node, edge }) {
    const [a, b] = node >= 0 ? [node, node] : this.ends.slice(2 * edge, 2 * edge + 2);
    return { x: (this.x[a] + this.x[b]) / 2, y: (this.y[a] + this.y[b]) / 2 };
  }
}

/**
 * @param {number} column
 * @param {number} row
 */
function bucketKey(column, row) {
  return column * 2 ** 22 + row;
}

/**
 * Returns the part of a convex polygon where a·x + b·y ≤ limit.
 * @param {Corner[]} corners
 * @param {number} a
 * @param {number} b
 * @param {number} limit
 * @param {number} beside what lies beyond the cut
 */
function cut(corners, a, b, limit, beside) {
  if (corners.every((p) => a * p.x + b * p.y <= limit)) return corners;
  return corners.flatMap((p, i) => {
    const q = corners[(i + 1) % corners.length];
    const here = a * p.x + b * p.y - limit;
    const next = a * q.x + b * q.y - limit;
    if (here <= 0 === next <= 0) return here <= 0 ? [p] : [];
    const t = here / (here - next);
    const crossing = { x: p.x + t * (q.x - p.x), y: p.y + t * (q.y - p.y) };
    return here <= 0 ? [p, { ...crossing, beside }] : [{ ...crossing, beside: p.beside }];
  });
}
