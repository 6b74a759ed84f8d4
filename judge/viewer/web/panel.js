import { byId, formatCount, formatNumber, make, setText } from "./dom.js";
import { MET } from "./model.js";
import { seatIcon, seatVariable } from "./seats.js";
/** @import { Model } from "./model.js" */
/** @import { Step } from "./types.js" */

/** What stands beside the board: the scores, and what the bots did and said. */
export class Panel {
  /**
   * @param {Model} model
   * @param {() => void} spotlit called when the spotlight moves
   */
  constructor(model, spotlit) {
    this.model = model;
    /** The seat whose spotlight outlasts the pointer, or -1. */
    this.pinned = -1;
    /** What the steps were last written for. Writing them again would drop a selection. */
    this.written = "";
    /** @param {number} seat */
    const shine = (seat) => {
      model.spotlight = seat;
      spotlit();
    };
    this.rows = model.game.players.map((name, seat) => {
      const parts = { extra: make("span", "extra"), faults: make("span", "faults bad"), score: make("span", "score"), meter: make("span", "meter") };
      const row = make("button", "seat", seatIcon(seat), make("bdi", "name", name), make("span", "muted", `seat ${seat}`), ...Object.values(parts));
      row.title = `Single out seat ${seat}, ${name}`;
      parts.meter.style.background = seatVariable(seat);
      row.addEventListener("click", () => shine((this.pinned = this.pinned === seat ? -1 : seat)));
      row.addEventListener("pointerenter", (event) => event.pointerType === "mouse" && shine(seat));
      row.addEventListener("pointerleave", () => shine(this.pinned));
      return { row, ...parts };
    });
    byId("seats").append(...this.rows.map(({ row }) => row));
    document.body.classList.add(this.rows.length > 4 ? "many" : "few");
  }

  draw() {
    this.#drawSeats();
    const { model } = this;
    const steps = model.steps[model.position];
    const key = `${model.position} ${steps.length} ${model.last === model.position} ${model.game.live}`;
    if (key === this.written) return;
    this.written = key;
    byId("steps").replaceChildren(...steps.map((step) => this.#describe(step)));
    setText(byId("turn"), model.position === 0 ? "Setup" : `Turn ${model.position - 1}`);
    const ending = byId("ending");
    ending.hidden = model.position < model.last || model.game.live;
    ending.classList.toggle("bad", !model.over);
    if (!ending.hidden) setText(ending, this.#ending());
  }

  #ending() {
    const { result, players, turns } = this.model.game;
    if (!result) {
      const played = this.model.steps.flat().filter((step) => !step.setup).length;
      return `The replay is cut off after ${formatNumber(played)} of ${formatCount(turns, "turn")}.`;
    }
    const winners = players.filter((_, seat) => result.ranks[seat] === 1);
    if (winners.length === players.length) return "The game is drawn.";
    if (winners.length > 1) return `${new Intl.ListFormat("en").format(winners)} share first place.`;
    const [first, second] = [...result.scores].sort((a, b) => b - a);
    return `${winners[0]} wins by ${formatNumber(first - second)}.`;
  }

  #drawSeats() {
    const { scores, faults, goals, goalStates, figure, turn, over, game } = this.model;
    const best = Math.max(1, ...scores);
    const named = scores.map(() => 0);
    const kept = scores.map(() => 0);
    goals.forEach(({ seat }, index) => {
      named[seat] += Number(goalStates[index] > 0);
      kept[seat] += Number(goalStates[index] === MET);
    });
    this.rows.forEach((parts, seat) => {
      setText(parts.score, formatNumber(scores[seat]));
      setText(parts.faults, faults[seat] ? `× ${formatNumber(faults[seat])}` : "");
      setText(parts.extra, named[seat] ? `✓ ${kept[seat]}/${named[seat]}` : "");
      parts.faults.title = formatCount(faults[seat], "fault");
      parts.extra.title = `${kept[seat]} of ${formatCount(named[seat], figure.goal)} kept`;
      parts.meter.style.transform = `scaleX(${Math.max(scores[seat], 0) / best})`;
      // A few rows stay put. Many are easier to read as a ranking.
      if (scores.length > 4) parts.row.style.order = String(scores.filter((score) => score > scores[seat]).length);
      parts.row.classList.toggle("moved", !over && turn?.seat === seat);
      parts.row.classList.toggle("winner", over && game.result?.ranks[seat] === 1);
      parts.row.setAttribute("aria-pressed", String(this.pinned === seat));
    });
  }

  /** @param {Step} step */
  #describe(step) {
    const { players, turnMs, setupMs } = this.model.game;
    const time = `${formatNumber(step.ms < 10 ? step.ms : Math.round(step.ms * 10) / 10)} of ${formatNumber(step.setup ? setupMs : turnMs)} ms`;
    const item = make("li", "", make("p", "", seatIcon(step.seat), make("bdi", "name", players[step.seat]), ` ${deedOf(step)} `, make("span", "time muted", time)));
    if (step.fault) item.append(make("p", "notice bad", make("b", "", step.fault), step.detail ? `: ${step.detail}` : ""));
    else if (step.detail) item.append(make("p", "notice muted", step.detail));
    if (step.stalled_ms) item.append(make("p", "notice muted", `The judge stood still for ${formatNumber(Math.round(step.stalled_ms))} ms, which is not counted.`));
    for (const [label, text] of [["Answer", step.raw], ["Note", step.note], ["Log", step.log]]) {
      if (text) item.append(make("h3", "", label ?? ""), make("pre", label?.toLowerCase() ?? "", text));
    }
    return item;
  }
}

/** @param {Step} step */
function deedOf({ setup, fault, says, at }) {
  if (!setup) return fault && fault !== "retired" ? "loses the turn" : says;
  if (fault) return at ? "fails to restart" : "fails to start";
  return (at ? "is restarted" : "is ready") + (says ? ` and ${says}` : "");
}
