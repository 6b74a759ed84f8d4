import { formatNumber } from "./dom.js";
/** @import { Figure, GameEvent, Goal, Picture, Playback, Progress, Score } from "./types.js" */

// The layers, as game.Layer numbers them.
export const TERRITORY = 0;
export const TOKEN = 1;
export const CLAIM = 2;
export const SHARE = 3;
export const TRAIL = 4;

// The states of a goal, which is 0 until it is declared.
export const OPEN = 1;
export const MET = 2;

/**
 * A game at one position: 0 after the setups, and one more after each turn, or
 * after all that are taken at once. It knows no rules.
 * It only plays Go's changes forwards and backwards.
 */
export class Model {
  /**
   * @param {Playback} game
   * @param {Figure} figure
   */
  constructor(game, figure) {
    this.game = game;
    this.figure = figure;
    const nodes = figure.ids.length;
    const edges = figure.ends.length / 2;
    /** The seat that holds each place, or -1, by layer. */
    this.layers = [nodes, nodes, edges, edges, edges].map((size) => new Int8Array(size).fill(-1));
    /** @type {(Picture | undefined)[]} the referee's background and picture */
    this.pictures = [undefined, undefined];
    this.hasPictures = false;
    /** @type {number[]} the position of each turn */
    this.turnPositions = [];
    /** @type {Score[]} */
    this.scores = game.players.map(() => 0);
    this.faults = game.players.map(() => 0);
    /** @type {Goal[]} */
    this.goals = [];
    /** @type {number[]} */
    this.goalStates = [];
    /** @type {GameEvent[][]} by position */
    this.events = [[]];
    /** @type {number[]} the positions that have a fault */
    this.faulty = [];
    this.position = 0;
    /** The seat that the viewer has singled out, or -1. */
    this.spotlight = -1;
    /** The seat whose spotlight outlasts the pointer, or -1. */
    this.chosen = -1;

    /**
     * Each change swaps its value with the one in place, so making it again undoes it.
     * @type {{list: Record<number, unknown>, index: number, value: unknown}[]}
     */
    this.changes = [];
    /** How many changes lead up to each position. */
    this.reach = [0];
    this.made = 0;
    this.faultTotals = game.players.map(() => 0);
    /** @type {Map<string, number>} */
    this.goalIndex = new Map();
    this.extend(game);
  }

  get last() {
    return this.events.length - 1;
  }

  /** Whether this position is the end of a finished game. */
  get over() {
    return this.game.result !== null && this.position === this.last;
  }

  /** The last position that the game has, as far as that is known. */
  get length() {
    return Math.max(this.game.turns, this.last);
  }

  /** The turns that led to this position. */
  get turns() {
    return this.events[this.position].filter((event) => event.turn !== undefined);
  }

  /** @returns {GameEvent | undefined} the first of them */
  get turn() {
    return this.turns[0];
  }

  /** The name of this position. */
  get title() {
    const numbers = this.turns.map(({ turn = 0 }) => formatNumber(turn));
    if (numbers.length > 1) return `Turns ${numbers[0]}–${numbers.at(-1)}`;
    return this.position === 0 ? "Setup" : `Turn ${numbers[0] ?? formatNumber(this.turnPositions.length)}`;
  }

  /** @param {Progress} progress */
  extend({ events, result, live }) {
    Object.assign(this.game, { result, live });
    for (const event of events) {
      (this.events[event.at] ??= []).push(event);
      if (event.fault && event.fault !== "retired" && this.faulty.at(-1) !== event.at) this.faulty.push(event.at);
      if (event.turn !== undefined) this.turnPositions.push(event.at);
      this.#addChanges(event);
      this.reach[event.at] = this.changes.length;
    }
    this.seek(this.position);
  }

  /** @param {GameEvent} event */
  #addChanges({ seat, counts, background, picture, marks = [], scores = [], goals = [] }) {
    [background, picture].forEach((value, index) => {
      if (value) this.changes.push({ list: this.pictures, index, value });
      this.hasPictures ||= Boolean(value);
    });
    for (let i = 0; i < marks.length; i += 3) {
      this.changes.push({ list: this.layers[marks[i]], index: marks[i + 1], value: marks[i + 2] });
    }
    for (let i = 0; i < scores.length; i += 2) {
      this.changes.push({ list: this.scores, index: Number(scores[i]), value: scores[i + 1] });
    }
    if (counts) this.changes.push({ list: this.faults, index: seat, value: ++this.faultTotals[seat] });
    for (const goal of goals) {
      const key = `${goal.seat} ${goal.from} ${goal.to}`;
      let index = this.goalIndex.get(key);
      if (index === undefined) {
        index = this.goals.push(goal) - 1;
        this.goalStates.push(0);
        this.goalIndex.set(key, index);
      }
      this.changes.push({ list: this.goalStates, index, value: goal.met ? MET : OPEN });
    }
  }

  /** @param {number} position */
  seek(position) {
    this.position = Math.max(0, Math.min(position, this.last));
    const target = this.reach[this.position];
    while (this.made !== target) {
      const change = this.changes[this.made < target ? this.made++ : --this.made];
      const replaced = change.list[change.index];
      change.list[change.index] = change.value;
      change.value = replaced;
    }
  }

  /**
   * Returns the position of the next fault in a direction, going round at the
   * ends. A spotlight narrows the search to its seat.
   * @param {1 | -1} direction
   * @returns {number | undefined}
   */
  nextFault(direction) {
    const places = this.faulty.filter((at) => this.spotlight < 0 || this.events[at].some((s) => s.fault && s.seat === this.spotlight));
    if (direction < 0) places.reverse();
    return places.find((at) => (at - this.position) * direction > 0) ?? places[0];
  }

  /**
   * Says how a goal stands at this position.
   * @param {number} index
   */
  goalWord(index) {
    if (this.goalStates[index] === MET) return "kept";
    return this.over ? "lost" : "open";
  }
}
