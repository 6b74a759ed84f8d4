import { byId, formatCount, formatNumber, make, setText } from "./dom.js";
/** @import { Model } from "./model.js" */

/** In turns a second. */
const SPEEDS = [0.5, 1, 2, 5, 10, 30, 100, 300, 1000, 3000];

/** Moves through the game: the buttons, the slider, the clock and the address. */
export class Player {
  /**
   * @param {Model} model
   * @param {() => void} redraw
   */
  constructor(model, redraw) {
    this.model = model;
    this.redraw = redraw;
    this.playing = false;
    this.ticked = 0;
    /** The part of a turn that the clock has run past the position. */
    this.owed = 0;
    this.addressTimer = 0;
    this.slider = /** @type {HTMLInputElement} */ (byId("scrub"));
    this.speed = /** @type {HTMLSelectElement} */ (byId("speed"));
    this.slider.max = String(model.game.turns);
    // The slider must not change its length while it is dragged.
    byId("where").style.minWidth = `${2 * formatNumber(model.game.turns).length + 7}ch`;
    this.speed.append(...SPEEDS.map((speed) => make("option", "", `${formatCount(speed, "turn")}/s`)));
    // At first a game takes about half a minute.
    this.speed.selectedIndex = SPEEDS.filter((speed, i) => i < SPEEDS.length - 1 && speed < Math.max(model.game.turns / 40, 1)).length;

    this.slider.addEventListener("input", () => this.go(this.slider.valueAsNumber));
    const actions = {
      first: () => this.go(0),
      back: () => this.stepBy(-1),
      play: () => this.toggle(),
      forward: () => this.stepBy(1),
      last: () => this.go(model.last),
      fault: () => this.toFault(1),
      link: () => this.#copyLink(),
    };
    for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
    addEventListener("hashchange", () => this.#followAddress());
    if (this.#followAddress()) return;
    if ("autoplay" in document.body.dataset) this.toggle();
    else model.seek(model.last);
  }

  /**
   * Pauses at a position.
   * @param {number} position
   */
  go(position) {
    this.playing = false;
    this.model.seek(position);
    this.redraw();
    // Browsers ration changes of address.
    clearTimeout(this.addressTimer);
    this.addressTimer = setTimeout(() => history.replaceState(null, "", this.#fragment()), 150);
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
    model.seek(model.position + Math.floor(this.owed));
    this.owed %= 1;
    if (model.position === model.last && !model.game.live) this.go(model.last);
  }

  draw() {
    const { position, faulty, game } = this.model;
    const where = position === 0 ? "Setup" : `Turn ${formatNumber(position - 1)}`;
    this.slider.value = String(position);
    this.slider.setAttribute("aria-valuetext", where);
    setText(byId("where"), `${formatNumber(position)} / ${formatNumber(game.turns)} played`);
    byId("play").classList.toggle("playing", this.playing);
    byId("play").setAttribute("aria-label", this.playing ? "Pause" : "Play");
    byId("steps").setAttribute("aria-live", this.playing ? "off" : "polite");
    byId("link").setAttribute("href", this.#fragment());
    byId("fault").toggleAttribute("disabled", faulty.length === 0);
    setText(byId("fault"), faulty.length ? "Next fault" : "No faults");
    byId("live").hidden = !game.live;
  }

  #fragment() {
    return this.model.position === 0 ? "#setup" : `#turn=${this.model.position - 1}`;
  }

  /** Goes where the address says, and reports whether it said. */
  #followAddress() {
    const named = /^#(?:setup|turn=(\d+))$/.exec(location.hash);
    if (named) this.go(named[1] ? Number(named[1]) + 1 : 0);
    return named !== null;
  }

  async #copyLink() {
    const link = /** @type {HTMLAnchorElement} */ (byId("link"));
    try {
      await navigator.clipboard.writeText(link.href);
      link.textContent = "Copied";
      setTimeout(() => (link.textContent = "Copy link"), 1500);
    } catch {
      // The click has put the link in the address bar all the same.
    }
  }
}
