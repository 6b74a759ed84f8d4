import { byId, formatNumber, freshContext } from "./dom.js";
import { crossPath, traceShape } from "./seats.js";
/** @import { Model } from "./model.js" */
/** @import { Palette } from "./seats.js" */
/** @import { GameEvent } from "./types.js" */

/** How many names of the bots' own numbers are offered. */
const MOST_STATS = 100;

/** A canvas with the game's turns along it. Pressing on it goes to a turn. */
class Chart {
  /**
   * @param {string} id
   * @param {Model} model
   * @param {(position: number) => void} seek
   */
  constructor(id, model, seek) {
    this.model = model;
    this.canvas = /** @type {HTMLCanvasElement} */ (byId(id));
    this.cursor = /** @type {HTMLElement} */ (this.canvas.nextElementSibling);
    this.left = this.right = this.top = this.bottom = 0;
    /** @param {MouseEvent} event */
    const seekTo = (event) => seek(Math.round(((event.offsetX - this.left) / (this.right - this.left)) * model.length));
    // A finger that lands on a chart may be about to scroll the page, so it must tap, or slide sideways.
    let landed = { x: 0, y: 0 };
    this.canvas.addEventListener("click", seekTo);
    this.canvas.addEventListener("pointerdown", (event) => {
      this.canvas.setPointerCapture(event.pointerId);
      landed = { x: event.clientX, y: event.clientY };
      if (event.pointerType === "mouse" && event.buttons === 1) seekTo(event);
    });
    this.canvas.addEventListener("pointermove", (event) => {
      const sideways = Math.abs(event.clientX - landed.x) > Math.max(12, Math.abs(event.clientY - landed.y));
      if (event.buttons === 1 && (event.pointerType === "mouse" || sideways)) seekTo(event);
    });
  }

  /** @param {number} position */
  xOf(position) {
    return this.left + ((this.right - this.left) * position) / Math.max(this.model.length, 1);
  }

  /** @param {number} share of the height, from the bottom */
  yOf(share) {
    return this.bottom - (this.bottom - this.top) * share;
  }

  /**
   * Clears the chart and draws its scale.
   * @param {Palette} palette
   * @param {{share: number, label: string}[]} rules
   */
  begin(palette, rules) {
    const { clientWidth, clientHeight } = this.canvas;
    const pen = freshContext(this.canvas, clientWidth, clientHeight, palette.card);
    Object.assign(pen, { font: `${palette.rem * 0.72}px ${palette.font}`, textAlign: "right", textBaseline: "middle", lineJoin: "round" });
    this.left = Math.max(...rules.map(({ label }) => pen.measureText(label).width)) + 10;
    Object.assign(this, { right: clientWidth - 8, top: 8, bottom: clientHeight - 8 });
    for (const { share, label } of rules) {
      pen.fillStyle = palette.line;
      pen.fillRect(this.left, Math.round(this.yOf(share)), this.right - this.left, 1);
      pen.fillStyle = palette.muted;
      pen.fillText(label, this.left - 6, this.yOf(share));
    }
    return pen;
  }

  showPosition() {
    this.cursor.style.transform = `translateX(${this.xOf(this.model.position)}px)`;
  }
}

/** The charts of scores, of time, of time banks, and of the bots' own numbers. */
export class Charts {
  /**
   * @param {Model} model
   * @param {(position: number) => void} seek
   * @param {() => void} resized
   */
  constructor(model, seek, resized) {
    this.model = model;
    this.scores = new Chart("score-chart", model, seek);
    this.times = new Chart("time-chart", model, seek);
    this.banks = model.game.banked ? new Chart("bank-chart", model, seek) : null;
    this.stats = new Chart("stat-chart", model, seek);
    this.stat = /** @type {HTMLSelectElement} */ (byId("stat"));
    this.stat.addEventListener("change", resized);
    new ResizeObserver(resized).observe(this.scores.canvas);
  }

  /** @param {Palette} palette */
  draw(palette) {
    this.#listStats();
    this.#drawScores(palette);
    this.#drawTimes(palette);
    if (this.banks) this.#drawTurns(this.banks, palette, (turn) => turn.bankMs);
    const name = this.stat.value;
    if (this.stat.length > 0) this.#drawTurns(this.stats, palette, ({ stats = {} }) => (Object.hasOwn(stats, name) ? stats[name] : undefined));
  }

  #listStats() {
    const listed = new Set([...this.stat.options].map(({ value }) => value));
    for (const name of this.model.events.flat().flatMap(({ stats = {} }) => Object.keys(stats))) {
      if (listed.size < MOST_STATS && !listed.has(name)) this.stat.add(new Option(name, name));
      listed.add(name);
    }
    byId("stats").hidden = listed.size === 0;
    document.body.style.setProperty("--charts", String(document.querySelectorAll(".charts > :not([hidden])").length));
  }

  showPosition() {
    this.scores.showPosition();
    this.times.showPosition();
    this.banks?.showPosition();
    this.stats.showPosition();
  }

  /** @param {Palette} palette */
  #drawScores(palette) {
    const series = this.model.game.players.map(() => [{ at: 0, value: 0 }]);
    for (const { at, scores = [] } of this.model.events.flat()) {
      for (let i = 0; i < scores.length; i += 2) series[Number(scores[i])].push({ at, value: Number(scores[i + 1]) });
    }
    this.#drawLines(this.scores, palette, series);
  }

  /**
   * @param {Chart} chart
   * @param {Palette} palette
   * @param {(turn: GameEvent) => number | undefined} valueOf
   */
  #drawTurns(chart, palette, valueOf) {
    /** @type {{at: number, value: number}[][]} */
    const series = this.model.game.players.map(() => []);
    for (const event of this.model.events.flat()) {
      const value = valueOf(event);
      if (value !== undefined) series[event.seat].push({ at: event.at, value });
    }
    this.#drawLines(chart, palette, series);
  }

  /**
   * @param {Chart} chart
   * @param {Palette} palette
   * @param {{at: number, value: number}[][]} series by seat, each change of its value
   */
  #drawLines(chart, palette, series) {
    const { model } = this;
    let [low, high] = [0, 1];
    for (const { value } of series.flat()) [low, high] = [Math.min(low, value), Math.max(high, value)];
    const power = 10 ** Math.floor(Math.log10((high - low) / 4));
    const whole = series.flat().every(({ value }) => Number.isInteger(value));
    const gap = Math.max(Number(whole), power * ([1, 2, 5].find((n) => n * power >= (high - low) / 4) ?? 10));
    const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
    const rules = [];
    for (let value = Math.ceil(low / gap) * gap || 0; value <= high && rules.length < 9; value += gap) {
      rules.push({ share: (value - low) / (high - low), label: compact.format(value).replace("-", "−") });
    }
    const pen = chart.begin(palette, rules);
    const colors = palette.tints(1, model.spotlight);
    for (const seat of [...series.keys()].sort((a, b) => Number(a === model.spotlight) - Number(b === model.spotlight))) {
      if (series[seat].length === 0) continue;
      let y = chart.yOf((series[seat][0].value - low) / (high - low));
      pen.beginPath();
      for (const { at, value } of series[seat]) {
        pen.lineTo(chart.xOf(Math.max(at - 1, 0)), y);
        y = chart.yOf((value - low) / (high - low));
        pen.lineTo(chart.xOf(at), y);
      }
      pen.lineTo(chart.xOf(model.last), y);
      pen.strokeStyle = pen.fillStyle = colors[seat];
      pen.lineWidth = series.length > 4 && seat !== model.spotlight ? 1.4 : 2;
      pen.stroke();
      traceShape(pen, seat, chart.xOf(model.last), y, 4.5);
      pen.fill();
    }
    this.#markFaults(pen, palette, model.faulty.map((at) => [chart.xOf(at), chart.bottom]));
  }

  /**
   * The scale is logarithmic, since bots differ a thousandfold.
   * @param {Palette} palette
   */
  #drawTimes(palette) {
    const { model, times: chart } = this;
    const limit = Math.max(model.game.turnMs, 1);
    const turns = model.events.flat().filter(({ turn, fault }) => turn !== undefined && fault !== "retired");
    const high = turns.reduce((most, { ms }) => Math.max(most, ms), limit);
    const least = turns.reduce((best, { ms }) => Math.min(best, ms), limit / 100);
    const low = 10 ** Math.floor(Math.log10(Math.max(least, 0.01)));
    /** @param {number} ms */
    const shareOf = (ms) => Math.log(Math.max(ms, low) / low) / Math.log(high / low);
    const rules = [{ share: shareOf(limit), label: formatNumber(limit) }];
    const room = palette.rem / chart.canvas.clientHeight;
    for (let ms = low; ms <= high; ms *= 10) {
      if (rules.every(({ share }) => Math.abs(share - shareOf(ms)) > room)) rules.push({ share: shareOf(ms), label: formatNumber(ms) });
    }
    const pen = chart.begin(palette, rules);
    pen.fillStyle = palette.bad;
    // A chess clock has no limit on one turn.
    for (let x = chart.left; model.game.turnMs > 0 && x < chart.right; x += 8) pen.fillRect(x, Math.round(chart.yOf(shareOf(limit))), 5, 1.5);
    const colors = palette.tints(1, model.spotlight);
    const radius = Math.min((chart.right - chart.left) / model.length / 1.5, 3.5);
    for (const { at, seat, ms } of turns) {
      const [x, y] = [chart.xOf(at), chart.yOf(shareOf(ms))];
      pen.fillStyle = colors[seat];
      if (radius < 1.5) {
        if (model.spotlight < 0 || seat === model.spotlight) pen.fillRect(x - 1, y - 1, 2, 2);
      } else {
        traceShape(pen, seat, x, y, radius);
        pen.fill();
      }
    }
    const slowest = (/** @type {number} */ at) => Math.max(...model.events[at].map(({ fault, ms }) => (fault ? shareOf(ms) : 0)));
    this.#markFaults(pen, palette, model.faulty.map((at) => [chart.xOf(at), chart.yOf(Math.min(slowest(at), 1))]));
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Palette} palette
   * @param {number[][]} spots
   */
  #markFaults(pen, palette, spots) {
    const crosses = new Path2D(spots.map(([x, y]) => crossPath(x, y, 4)).join(""));
    Object.assign(pen, { strokeStyle: palette.card, lineWidth: 4.5, lineCap: "round" });
    pen.stroke(crosses);
    Object.assign(pen, { strokeStyle: palette.bad, lineWidth: 2 });
    pen.stroke(crosses);
  }
}
