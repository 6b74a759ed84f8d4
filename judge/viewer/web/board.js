import { byId, clamp, formatNumber, make, setText } from "./dom.js";
import { CLAIM, SHARE, TERRITORY, TOKEN, TRAIL } from "./model.js";
import { Painter } from "./painter.js";
import { seatIcon } from "./seats.js";
/** @import { Camera } from "./camera.js" */
/** @import { Geometry, Place } from "./geometry.js" */
/** @import { Model } from "./model.js" */
/** @import { Palette } from "./seats.js" */

/** The board of a built-in game: the canvas, its tools, and the details of the place that is pointed at. */
export class Board {
  /**
   * @param {Model} model
   * @param {Camera} camera
   * @param {Geometry} geometry
   * @param {() => void} redraw
   */
  constructor(model, camera, geometry, redraw) {
    const { canvas } = camera;
    this.model = model;
    this.redraw = redraw;
    this.camera = camera;
    this.geometry = geometry;
    /** @type {Place | null} */
    this.pointed = null;

    canvas.addEventListener("pointermove", (event) => this.#point(event.buttons ? null : this.#placeAt(event)));
    canvas.addEventListener("click", (event) => this.#point(this.#placeAt(event)));
    canvas.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && this.#point(null));
    byId("offscreen").addEventListener("click", () => {
      const move = this.#latestMove();
      if (move) camera.lookAt(move.x, move.y);
    });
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
    find.addEventListener("keydown", (event) => {
      if (event.key !== "Escape") return;
      find.value = "";
      find.dispatchEvent(new Event("input"));
      find.blur(); // The other keys work again.
    });
    setText(byId("hint"), "Zoom in for detail");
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
    const { geometry } = this;
    const { scale } = this.camera;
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
    const room = this.geometry.spacing * camera.scale;
    if (room < 25) camera.zoomBy(25 / room);
    const { x, y } = this.geometry.centre(place);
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
    const { pointed } = this;
    const painter = new Painter(this.model, this.camera, this.geometry, palette);
    painter.paint(pointed);
    byId("hint").hidden = painter.spacing >= (this.model.figure.values ? 16 : 12);
    byId("legend").classList.toggle("goalless", this.model.goals.length === 0);
    this.#signpost();
    if (pointed) this.camera.showTip(pointed.node >= 0 ? this.#nodeDetails(pointed.node) : this.#edgeDetails(pointed.edge), this.geometry.centre(pointed));
    else byId("tip").hidden = true;
  }

  #latestMove() {
    const node = this.model.turn?.route?.[0];
    return node === undefined || this.model.over ? null : this.geometry.centre({ node, edge: -1 });
  }

  /** Points from the edge of the canvas to a move that lies beyond it. */
  #signpost() {
    const { width, height } = this.camera;
    const move = this.#latestMove();
    const { x, y } = move ? this.camera.toCanvas(move) : { x: 0, y: 0 };
    const sign = byId("offscreen");
    sign.hidden = x >= 0 && x <= width && y >= 0 && y <= height;
    if (sign.hidden) return;
    const [dx, dy] = [x - width / 2, y - height / 2];
    const share = Math.min((width / 2 - 28) / Math.abs(dx), (height / 2 - 28) / Math.abs(dy));
    Object.assign(sign.style, { left: `${width / 2 + dx * share}px`, top: `${height / 2 + dy * share}px`, rotate: `${Math.atan2(dy, dx)}rad` });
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
