import { Camera } from "./camera.js";
import { byId, clamp, formatNumber, make } from "./dom.js";
import { Geometry } from "./geometry.js";
import { CLAIM, SHARE, TERRITORY, TOKEN, TRAIL } from "./model.js";
import { Painter } from "./painter.js";
import { seatIcon } from "./seats.js";
/** @import { Place } from "./geometry.js" */
/** @import { Model } from "./model.js" */
/** @import { Palette } from "./seats.js" */

/** The board's card: the canvas, its tools, and the details of the place that is pointed at. */
export class Board {
  /**
   * @param {Model} model
   * @param {() => void} redraw
   */
  constructor(model, redraw) {
    const canvas = /** @type {HTMLCanvasElement} */ (byId("board"));
    this.model = model;
    this.redraw = redraw;
    this.camera = new Camera(canvas, new Geometry(model.figure), redraw);
    /** @type {Place | null} */
    this.pointed = null;

    canvas.addEventListener("pointermove", (event) => this.#point(event.buttons ? null : this.#placeAt(event)));
    canvas.addEventListener("click", (event) => this.#point(this.#placeAt(event)));
    canvas.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && this.#point(null));
    byId("zoom-in").addEventListener("click", () => this.camera.zoomBy(1.6));
    byId("zoom-out").addEventListener("click", () => this.camera.zoomBy(1 / 1.6));
    byId("zoom-fit").addEventListener("click", () => this.camera.reset());
    const find = /** @type {HTMLInputElement} */ (byId("find"));
    const { node, edge } = model.figure;
    find.placeholder = `Find ${node}`;
    find.title = `Type an id to find a ${node}, or two ids for the ${edge} between them`;
    find.addEventListener("input", () => {
      const place = this.#named(find.value);
      find.setAttribute("aria-invalid", String(!place && find.value !== ""));
      this.#point(place);
      if (place) this.#approach(place);
    });
    this.#explain();
  }

  #explain() {
    const { layers, landmark, goal } = this.model.figure;
    const keys = { token: layers[TOKEN], territory: layers[TERRITORY], trail: layers[TRAIL], landmark, claim: layers[CLAIM], share: layers[SHARE] };
    const goals = { open: goal, kept: "kept", lost: "lost" };
    for (const [key, word] of Object.entries({ ...keys, ...goals, latest: "latest move" })) {
      if (word) byId("legend").append(make("li", key in goals ? "goal" : "", make("i", `key-${key}`), word));
    }
    if (this.model.figure.values) byId("legend").append(make("li", "", "numbers are values"));
  }

  /** @param {MouseEvent} event */
  #placeAt(event) {
    const { geometry, scale } = this.camera;
    const { x, y } = this.camera.toFigure(event.offsetX, event.offsetY);
    const nodeReach = this.model.figure.values ? Math.max(geometry.spacing * 0.42, 5 / scale) : clamp(geometry.spacing * scale * 0.25, 3, 12) / scale;
    return geometry.pick(x, y, nodeReach, 6 / scale);
  }

  /**
   * @param {string} query one id, or two
   * @returns {Place | null}
   */
  #named(query) {
    const { ids, ends } = this.model.figure;
    const [a = -1, b] = (query.match(/\d+/g) ?? []).map((id) => ids.indexOf(id));
    if (b === undefined) return a < 0 ? null : { node: a, edge: -1 };
    const end = ends.findIndex((node, i) => node === a && ends[i ^ 1] === b);
    return end < 0 ? null : { node: -1, edge: end >> 1 };
  }

  /**
   * Zooms in on a place, unless the whole board is large enough to read.
   * @param {Place} place
   */
  #approach(place) {
    const { camera } = this;
    const room = camera.geometry.spacing * camera.scale;
    if (room < 25) camera.zoomBy(25 / room);
    const { x, y } = camera.geometry.centre(place);
    if (camera.zoom > 1) camera.lookAt(x, y);
  }

  /** @param {Place | null} place */
  #point(place) {
    if (place?.node === this.pointed?.node && place?.edge === this.pointed?.edge) return;
    this.pointed = place;
    this.redraw();
  }

  /** @param {Palette} palette */
  draw(palette) {
    new Painter(this.model, this.camera, palette).paint(this.pointed);
    byId("legend").classList.toggle("goalless", this.model.goals.length === 0);
    const tip = byId("tip");
    tip.hidden = !this.pointed;
    if (!this.pointed) return;
    tip.replaceChildren(...(this.pointed.node >= 0 ? this.#nodeDetails(this.pointed.node) : this.#edgeDetails(this.pointed.edge)));
    const { x, y } = this.camera.toCanvas(this.camera.geometry.centre(this.pointed));
    const above = y - tip.offsetHeight - 28;
    tip.style.left = `${clamp(x - tip.offsetWidth / 2, 4, this.camera.width - tip.offsetWidth - 4)}px`;
    tip.style.top = `${clamp(above > 4 ? above : y + 28, 4, this.camera.height - tip.offsetHeight - 4)}px`;
  }

  /**
   * @param {string} word
   * @param {number} seat
   */
  #heldLine(word, seat) {
    return make("div", "", `${word}: `, seatIcon(seat), make("bdi", "", this.model.game.players[seat]));
  }

  /**
   * @param {number[]} layers
   * @param {number} at
   */
  #holders(layers, at) {
    const { model } = this;
    return layers.filter((layer) => model.layers[layer][at] >= 0).map((layer) => this.#heldLine(model.figure.layers[layer], model.layers[layer][at]));
  }

  /** @param {number} node */
  #nodeDetails(node) {
    const { figure, goals, goalStates } = this.model;
    const lines = [make("b", "", `${figure.node} ${figure.ids[node]}`), ...this.#holders([TERRITORY, TOKEN], node)];
    if (figure.landmarks?.includes(node)) lines[0].append(`, a ${figure.landmark}`);
    if (figure.values) lines[0].append(`, value ${formatNumber(figure.values[node])}`);
    goals.forEach(({ seat, from, to }, index) => {
      if (!goalStates[index] || (from !== node && to !== node)) return;
      lines.push(this.#heldLine(`${figure.goal} ${figure.ids[from]}–${figure.ids[to]}, ${this.model.goalWord(index)}`, seat));
    });
    return lines;
  }

  /** @param {number} edge */
  #edgeDetails(edge) {
    const { edge: noun, ids, ends, lengths } = this.model.figure;
    const length = lengths ? `, length ${formatNumber(lengths[edge])}` : "";
    return [make("b", "", `${noun} ${ids[ends[2 * edge]]}–${ids[ends[2 * edge + 1]]}${length}`), ...this.#holders([CLAIM, SHARE, TRAIL], edge)];
  }
}
