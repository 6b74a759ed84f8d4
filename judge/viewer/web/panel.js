import { byId, formatCount, formatNumber, make, setText } from "./dom.js";
import { MET } from "./model.js";
import { seatIcon, seatVariable } from "./seats.js";
/** @import { Model } from "./model.js" */
/** @import { GameEvent } from "./types.js" */

/** What stands beside the board: the scores, and what the bots did and said. */
export class Panel {
  /**
   * @param {Model} model
   * @param {() => void} spotlit called when the spotlight moves
   * @param {() => void} chose called when a seat is chosen, or no longer
   */
  constructor(model, spotlit, chose) {
    this.model = model;
    /** What the events were last written for. Writing them again would drop a selection. */
    this.written = "";
    /** Whether what the seats were sent is unfolded. The choice holds from turn to turn. */
    this.showsSent = false;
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
      row.addEventListener("click", () => {
        shine((model.chosen = model.chosen === seat ? -1 : seat));
        chose();
      });
      row.addEventListener("pointerenter", (event) => event.pointerType === "mouse" && shine(seat));
      row.addEventListener("pointerleave", () => shine(model.chosen));
      return { row, ...parts };
    });
    byId("seats").append(...this.rows.map(({ row }) => row));
    document.body.classList.add(this.rows.length > 4 ? "many" : "few");
  }

  draw() {
    this.#drawSeats();
    const { model } = this;
    const events = model.events[model.position];
    const key = `${model.position} ${events.length} ${model.last === model.position} ${model.game.live}`;
    if (key === this.written) return;
    this.written = key;
    const list = byId("steps");
    list.replaceChildren(...events.flatMap((event) => (event.seat < 0 ? this.#told(event) : this.#describe(event))));
    setText(byId("turn"), model.title + (model.turns.length > 1 ? ", at once" : ""));
    const ending = byId("ending");
    ending.hidden = model.position < model.last || model.game.live;
    ending.classList.toggle("bad", !model.over);
    if (!ending.hidden) ending.replaceChildren(...this.#ending());
    showFirstFault(list);
  }

  #ending() {
    const { result, turns } = this.model.game;
    if (!result) {
      const played = this.model.turnPositions.length;
      return [`The replay is cut off after ${turns ? `${formatNumber(played)} of ` : ""}${formatCount(turns || played, "turn")}.`];
    }
    const { verdict, margin, remarks = [] } = result;
    return [`${verdict}${margin ? ` by ${formatNumber(margin)}` : ""}.`, ...remarks.map((remark) => make("span", "remark", remark))];
  }

  #drawSeats() {
    const { faults, goals, goalStates, figure, turns, over, game } = this.model;
    const scores = this.model.scores.map(Number);
    const best = Math.max(1, ...scores);
    const ahead = (/** @type {number} */ seat) => scores.filter((score) => (game.lowWins ? score < scores[seat] : score > scores[seat])).length;
    const named = scores.map(() => 0);
    const kept = scores.map(() => 0);
    goals.forEach(({ seat }, index) => {
      named[seat] += Number(goalStates[index] > 0);
      kept[seat] += Number(goalStates[index] === MET);
    });
    this.rows.forEach((parts, seat) => {
      setText(parts.score, formatNumber(this.model.scores[seat]));
      setText(parts.faults, faults[seat] ? `× ${formatNumber(faults[seat])}` : "");
      setText(parts.extra, named[seat] ? `✓ ${kept[seat]}/${named[seat]}` : "");
      parts.faults.title = formatCount(faults[seat], "fault");
      parts.extra.title = `${kept[seat]} of ${formatCount(named[seat], figure.goal)} kept`;
      parts.meter.style.transform = `scaleX(${Math.max(scores[seat], 0) / best})`;
      // A few rows stay put. Many are easier to read as a ranking.
      if (scores.length > 4) parts.row.style.order = String(over ? game.result?.ranks[seat] : ahead(seat));
      parts.row.classList.toggle("moved", !over && turns.some((turn) => turn.seat === seat));
      parts.row.classList.toggle("winner", over && game.result?.ranks[seat] === 1);
      parts.row.setAttribute("aria-pressed", String(this.model.chosen === seat));
    });
  }

  /** @param {number} seat */
  #named(seat) {
    return [seatIcon(seat), make("bdi", "name", this.model.game.players[seat])];
  }

  /** @param {GameEvent} step a referee's */
  #told({ told = [] }) {
    const lines = told.map(({ seat, says, audience = "" }) => make("p", "", ...this.#named(seat), `: ${says}`, make("span", "muted", audience)));
    return lines.length ? [make("li", "told", make("h3", "", "The referee reports"), ...lines)] : [];
  }

  /** @param {GameEvent} event */
  #describe(event) {
    const { turnMs, setupMs } = this.model.game;
    const { ms, allowedMs = event.setup ? setupMs : turnMs, fault, detail, remark, sent } = event;
    const time = `${formatNumber(ms < 10 ? ms : Math.round(ms * 10) / 10)} of ${formatNumber(allowedMs)} ms`;
    const item = make("li", fault && fault !== "retired" ? "faulty" : "", make("p", "", ...this.#named(event.seat), ` ${deedOf(event)} `, make("span", "time muted", time)));
    if (fault) item.append(make("p", "notice bad", make("b", "", fault), detail ? `: ${detail}` : ""));
    else if (detail) item.append(make("p", "notice muted", detail));
    if (remark) item.append(make("p", "notice muted", remark));
    const stats = Object.entries(event.stats ?? {}).map(([name, value]) => `${name} ${formatNumber(value)}`);
    if (stats.length > 0) item.append(make("p", "stats muted", stats.join(" · ")));
    for (const [label, text] of Object.entries({ Answer: event.raw ?? event.answer, Note: event.note, Log: event.log })) {
      if (text) item.append(make("h3", "", label), passage(label.toLowerCase(), text));
    }
    if (sent) {
      const fold = make("details", "", make("summary", "", "What it was sent"), passage("sent", sent));
      fold.open = this.showsSent;
      fold.addEventListener("toggle", () => (this.showsSent = fold.open));
      item.append(fold);
    }
    return item;
  }
}

/**
 * Scrolls to the first fault, with the end of its log in view: that is where a crash explains itself.
 * @param {HTMLElement} list
 */
function showFirstFault(list) {
  const story = byId("story");
  const faulty = list.querySelector(".faulty");
  story.scrollTop = faulty instanceof HTMLElement && faulty !== list.firstChild ? faulty.offsetTop - list.offsetTop : 0;
  const log = faulty?.querySelector(".log");
  if (log instanceof HTMLElement) {
    const hidden = () => log.getBoundingClientRect().bottom + 8 - story.getBoundingClientRect().bottom;
    const leastHeight = 72;
    if (hidden() > 0) log.style.maxHeight = `${Math.max(log.offsetHeight - hidden(), leastHeight)}px`;
    story.scrollTop += Math.max(hidden(), 0);
  }
  for (const each of list.querySelectorAll(".log")) each.scrollTop = each.scrollHeight;
}

/**
 * Returns text in a box of its own, which the keyboard can scroll.
 * @param {string} className
 * @param {string} text
 */
function passage(className, text) {
  return Object.assign(make("pre", className, text), { tabIndex: 0 });
}

/** @param {GameEvent} event */
function deedOf({ setup, fault, says, at }) {
  if (fault === "retired") return "is out of the game";
  if (!setup) return fault ? "loses the turn" : says;
  if (fault) return at ? "fails to restart" : "fails to start";
  return (at ? "is restarted" : "is ready") + (says ? ` and ${says}` : "");
}
