import { byId } from "./dom.js";
/** @import { Camera } from "./camera.js" */
/** @import { Model } from "./model.js" */

/** The page's address, which says what is shown: #turn=12&seat=1&view=4,0.25,0.5 */
export class Address {
  /**
   * @param {Model} model
   * @param {Camera} camera
   */
  constructor(model, camera) {
    this.model = model;
    this.camera = camera;
    this.timer = 0;
    byId("link").addEventListener("click", () => this.#copy());
  }

  fragment() {
    const { position, turn, turnPositions, chosen } = this.model;
    const parts = [position === 0 ? "setup" : `turn=${turn?.turn ?? turnPositions.length}`];
    if (chosen >= 0) parts.push(`seat=${chosen}`);
    if (this.camera.zoom > 1) parts.push(`view=${this.camera.view.map((n) => Number(n.toFixed(4)))}`);
    return `#${parts.join("&")}`;
  }

  /** Browsers ration changes of address, so it waits until the position has settled. */
  write() {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => history.replaceState(null, "", this.fragment()), 150);
  }

  /** Clears the address, so that a reload does not go back to a turn. */
  forgetTurn() {
    clearTimeout(this.timer);
    history.replaceState(null, "", "#");
  }

  /** Shows what the address says, and reports whether it named a position. */
  read() {
    const { model } = this;
    const parts = new URLSearchParams(location.hash.slice(1));
    const whole = (/** @type {string} */ name) => Number(/^\d+$/.exec(parts.get(name) ?? "")?.[0] ?? -1);
    if (whole("turn") < 0 && !parts.has("setup")) return false;
    model.seek(parts.has("setup") ? 0 : (model.turnPositions[whole("turn")] ?? model.last));
    model.spotlight = model.chosen = whole("seat") < model.game.players.length ? whole("seat") : -1;
    const view = parts.get("view")?.split(",").map(Number);
    if (view?.length === 3 && view.every(Number.isFinite)) this.camera.view = view;
    else this.camera.reset();
    return true;
  }

  async #copy() {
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
