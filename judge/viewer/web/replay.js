// The page of one game.

import { Address } from "./address.js";
import { Board } from "./board.js";
import { Camera } from "./camera.js";
import { Charts } from "./charts.js";
import { byId } from "./dom.js";
import { Geometry } from "./geometry.js";
import { Model } from "./model.js";
import { Panel } from "./panel.js";
import { PictureBoard } from "./picture.js";
import { Player } from "./player.js";
import { Palette } from "./seats.js";
import { startTheme } from "./theme.js";
/** @import { Figure, Playback, Progress } from "./types.js" */

class ReplayPage {
  /** @param {Model} model */
  constructor(model) {
    this.model = model;
    this.frame = 0;
    /** What must be drawn again, besides what a new position changes. */
    this.stale = { page: true, charts: true };
    this.drawnPosition = -1;
    startTheme(() => this.restyle());
    this.palette = new Palette(model.game.players.length);
    const redraw = () => this.redraw();
    const geometry = model.figure.ids.length > 0 ? new Geometry(model.figure) : null;
    this.camera = new Camera(/** @type {HTMLCanvasElement} */ (byId("board")), geometry ?? { width: 1, height: 1, spacing: 0.1 }, redraw);
    this.board = geometry ? new Board(model, this.camera, geometry, redraw) : new PictureBoard(model, this.camera, redraw);
    const address = new Address(model, this.camera);
    this.player = new Player(model, address, redraw);
    this.panel = new Panel(model, () => this.redraw(true), () => this.player.playing || address.write());
    this.charts = new Charts(model, (position) => this.player.go(position), () => this.restyle());
    addEventListener("hashchange", () => this.redraw(true));
    // A button that was pressed with a pointer must not keep Space for itself.
    addEventListener("click", ({ detail, target }) => detail > 0 && target instanceof Element && target.closest("button")?.blur());
    byId("help").addEventListener("click", () => /** @type {HTMLDialogElement} */ (byId("keys")).showModal());
    addEventListener("keydown", (event) => this.#press(event));
    this.redraw();
    if (model.game.live) this.#follow();
  }

  restyle() {
    this.palette = new Palette(this.model.game.players.length);
    this.redraw(true);
  }

  redraw(charts = false) {
    this.stale = { page: true, charts: charts || this.stale.charts };
    this.frame ||= requestAnimationFrame(() => this.#draw());
  }

  #draw() {
    this.player.tick();
    this.frame = this.player.playing ? requestAnimationFrame(() => this.#draw()) : 0;
    document.body.classList.toggle("boardless", this.model.figure.ids.length === 0 && !this.model.hasPictures);
    if (this.stale.charts) this.charts.draw(this.palette);
    if (this.stale.page || this.drawnPosition !== this.model.position) {
      this.board.draw(this.palette);
      this.panel.draw();
      this.player.draw();
      this.charts.showPosition();
    }
    this.stale = { page: false, charts: false };
    this.drawnPosition = this.model.position;
    document.body.dataset.ready = String(this.model.position);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const { player, model, camera } = this;
    const target = /** @type {HTMLElement} */ (event.target);
    if (event.ctrlKey || event.metaKey || event.altKey || target.closest("#find, select, dialog")) return;
    if (event.key === " " && target.closest("button, summary")) return;
    const round = Math.ceil(model.game.players.length / Math.max(model.turns.length, 1));
    const stride = event.shiftKey ? round : 1;
    /** @type {Record<string, () => void>} */
    const actions = {
      " ": () => player.toggle(),
      ArrowLeft: () => player.stepBy(-stride),
      ArrowRight: () => player.stepBy(stride),
      Home: () => player.go(0),
      End: () => player.toEnd(),
      f: () => player.toFault(event.shiftKey ? -1 : 1),
      "<": () => player.hurry(-1),
      ">": () => player.hurry(1),
      "+": () => camera.zoomBy(1.6),
      "=": () => camera.zoomBy(1.6),
      "-": () => camera.zoomBy(1 / 1.6),
      0: () => camera.reset(),
      w: () => camera.panBy(0, -60),
      a: () => camera.panBy(-60, 0),
      s: () => camera.panBy(0, 60),
      d: () => camera.panBy(60, 0),
      "/": () => byId("find").focus(),
      "?": () => byId("help").click(),
    };
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key; // Caps Lock is not Shift.
    if (!Object.hasOwn(actions, key)) return;
    event.preventDefault();
    actions[key]();
  }

  /** Asks the judge for more of the game until it is over. Each answer waits for news. */
  async #follow() {
    const { model } = this;
    for (let have = model.game.events.length; model.game.live; ) {
      /** @type {Progress} */
      let progress;
      try {
        progress = await (await fetch(`progress?from=${have}`)).json();
      } catch {
        progress = { events: [], result: null, live: false }; // The judge has gone.
      }
      have += progress.events.length;
      model.extend(progress);
      this.redraw(true);
      await new Promise((resolve) => setTimeout(resolve, 150));
    }
  }
}

/** @type {{game: Playback, figure: Figure | null}} */
const pageData = JSON.parse(byId("data").textContent ?? "");
// In a site, games on one map share a script that sets the figure.
new ReplayPage(new Model(pageData.game, pageData.figure ?? Reflect.get(window, "gavelFigure")));
