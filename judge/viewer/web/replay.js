// The page of one game.

import { Board } from "./board.js";
import { Charts } from "./charts.js";
import { byId } from "./dom.js";
import { Model } from "./model.js";
import { Panel } from "./panel.js";
import { Player } from "./player.js";
import { Palette } from "./seats.js";
import { startTheme } from "./theme.js";
/** @import { Figure, Game, Progress } from "./types.js" */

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
    this.player = new Player(model, redraw);
    this.panel = new Panel(model, () => this.redraw(true));
    this.charts = new Charts(model, (position) => this.player.go(position), () => this.restyle());
    this.board = model.figure.ids.length > 0 ? new Board(model, redraw) : null;
    document.body.classList.toggle("boardless", !this.board);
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
    if (this.stale.charts) this.charts.draw(this.palette);
    if (this.stale.page || this.drawnPosition !== this.model.position) {
      this.board?.draw(this.palette);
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
    const { player, model } = this;
    const target = /** @type {HTMLElement} */ (event.target);
    if (event.ctrlKey || event.metaKey || event.altKey || target.closest("#find, select, dialog")) return;
    if (event.key === " " && target.closest("button")) return;
    const camera = this.board?.camera;
    const stride = event.shiftKey ? model.game.players.length : 1;
    /** @type {Record<string, () => void>} */
    const actions = {
      " ": () => player.toggle(),
      ArrowLeft: () => player.stepBy(-stride),
      ArrowRight: () => player.stepBy(stride),
      Home: () => player.go(0),
      End: () => player.go(model.last),
      f: () => player.toFault(1),
      F: () => player.toFault(-1),
      "<": () => player.hurry(-1),
      ">": () => player.hurry(1),
      "+": () => camera?.zoomBy(1.6),
      "=": () => camera?.zoomBy(1.6),
      "-": () => camera?.zoomBy(1 / 1.6),
      0: () => camera?.reset(),
      w: () => camera?.panBy(0, -60),
      a: () => camera?.panBy(-60, 0),
      s: () => camera?.panBy(0, 60),
      d: () => camera?.panBy(60, 0),
      "/": () => byId("find").focus(),
      "?": () => byId("help").click(),
    };
    if (!Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    actions[event.key]();
  }

  /** Asks the judge for more of the game until it is over. Each answer waits for news. */
  async #follow() {
    const { model } = this;
    for (let have = model.game.steps.length; model.game.live; ) {
      /** @type {Progress} */
      let progress;
      try {
        progress = await (await fetch(`progress?from=${have}`)).json();
      } catch {
        progress = { steps: [], result: null, live: false }; // The judge has gone.
      }
      have += progress.steps.length;
      model.extend(progress);
      this.redraw(true);
      await new Promise((resolve) => setTimeout(resolve, 150));
    }
  }
}

/** @type {{game: Game, figure: Figure | null}} */
const pageData = JSON.parse(byId("data").textContent ?? "");
// In a site, games on one map share a script that sets the figure.
new ReplayPage(new Model(pageData.game, pageData.figure ?? Reflect.get(window, "gavelFigure")));
