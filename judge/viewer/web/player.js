import { byId, formatCount, formatNumber, make, setText } from "./dom.js";
/** @import { Address } from "./address.js" */
/** @import { Model } from "./model.js" */

/** In turns a second. */
const SPEEDS = [0.5, 1, 2, 5, 10, 30, 100, 300, 1000, 3000];

/** Moves through the game: the buttons, the slider and the clock. */
export class Player {
  /**
   * @param {Model} model
   * @param {Address} address
   * @param {() => void} redraw
   */
  constructor(model, address, redraw) {
    this.address = address;
    this.model = model;
    this.redraw = redraw;
    this.playing = false;
    /** Whether it keeps to the latest position of a live game, at whatever speed that takes. */
    this.following = false;
    this.ticked = 0;
    /** The part of a turn that the clock has run past the position. */
    this.owed = 0;
    this.slider = /** @type {HTMLInputElement} */ (byId("scrub"));
    this.speed = /** @type {HTMLSelectElement} */ (byId("speed"));
    this.speed.append(...SPEEDS.map((speed) => make("option", "", `${formatCount(speed, "turn")}/s`)));
    // At first a game takes about half a minute.
    this.speed.selectedIndex = SPEEDS.filter((speed, i) => i < SPEEDS.length - 1 && speed < Math.max(model.length / 40, 1)).length;

    this.slider.addEventListener("input", () => this.go(this.slider.valueAsNumber));
    const actions = {
      first: () => this.go(0),
      back: () => this.stepBy(-1),
      play: () => this.toggle(),
      forward: () => this.stepBy(1),
      last: () => this.toEnd(),
      fault: () => this.toFault(1),
    };
    for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
    addEventListener("hashchange", () => address.read() && this.go(model.position));
    if (address.read()) return;
    if ("autoplay" in document.body.dataset) this.toggle();
    else model.seek(model.last);
  }

  /**
   * Pauses at a position.
   * @param {number} position
   */
  go(position) {
    this.playing = this.following = false;
    this.model.seek(position);
    this.redraw();
    this.address.write();
  }

  toEnd() {
    if (!this.model.game.live) return this.go(this.model.last);
    this.playing = this.following = true;
    this.address.forgetTurn();
    this.redraw();
  }

  /** @param {number} turns */
  stepBy(turns) {
    this.go(this.model.position + turns);
  }

  /** @param {1 | -1} direction */
  toFault(direction) {
    this.go(this.model.nextFault(direction) ?? this.model.position);
  }

  /** @param {number} notches */
  hurry(notches) {
    this.speed.selectedIndex = Math.max(0, Math.min(this.speed.selectedIndex + notches, SPEEDS.length - 1));
  }

  toggle() {
    const { model } = this;
    if (this.playing) return this.go(model.position);
    if (model.position === model.last && !model.game.live) model.seek(0);
    Object.assign(this, { playing: true, ticked: performance.now(), owed: 0 });
    this.redraw();
  }

  /** Runs the clock up to now. It is called before each frame. */
  tick() {
    if (!this.playing) return;
    const { model } = this;
    const now = performance.now();
    // A hidden tab gets no frames, and goes on from where it was.
    this.owed += (Math.min(now - this.ticked, 500) / 1000) * SPEEDS[this.speed.selectedIndex];
    this.ticked = now;
    model.seek(this.following ? model.last : model.position + Math.floor(this.owed));
    this.owed %= 1;
    if (model.position === model.last && !model.game.live) this.go(model.last);
  }

  draw() {
    const { position, length, title, turnPositions, faulty, game } = this.model;
    // Turns count from 0, as they do in a replay.
    const last = formatNumber(Math.max(game.turns, turnPositions.length, 1) - 1);
    const range = position > 0 && (game.turns || !game.live) ? ` of 0–${last}` : "";
    Object.assign(this.slider, { max: String(length), value: String(position) });
    this.slider.setAttribute("aria-valuetext", title);
    setText(byId("where"), title + range);
    // The slider must not change its length while it is dragged.
    byId("where").style.minWidth = `${(turnPositions.length > length ? 3 : 2) * last.length + 11}ch`;
    byId("play").classList.toggle("playing", this.playing);
    byId("play").setAttribute("aria-label", this.playing ? "Pause" : "Play");
    byId("steps").setAttribute("aria-live", this.playing ? "off" : "polite");
    byId("link").setAttribute("href", this.address.fragment());
    byId("fault").toggleAttribute("disabled", faulty.length === 0);
    setText(byId("fault"), faulty.length ? "Next fault" : "No faults");
    byId("live").hidden = !game.live;
  }
}
