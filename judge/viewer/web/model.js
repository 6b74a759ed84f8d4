/** @import { Figure, Game, Goal, Progress, Step } from "./types.js" */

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
 * A game at one position: 0 after the setups, and n + 1 after turn n. It knows
 * no rules. It only plays Go's changes forwards and backwards.
 */
export class Model {
  /**
   * @param {Game} game
   * @param {Figure} figure
   */
  constructor(game, figure) {
    this.game = game;
    this.figure = figure;
    const nodes = figure.ids.length;
    const edges = figure.ends.length / 2;
    /** The seat that holds each place, or -1, by layer. */
    this.layers = [nodes, nodes, edges, edges, edges].map((size) => new Int8Array(size).fill(-1));
    this.scores = game.players.map(() => 0);
    this.faults = game.players.map(() => 0);
    /** @type {Goal[]} */
    this.goals = [];
    /** @type {number[]} */
    this.goalStates = [];
    /** @type {Step[][]} by position */
    this.steps = [[]];
    /** @type {number[]} the positions that have a fault */
    this.faulty = [];
    this.position = 0;
    /** The seat that the viewer has singled out, or -1. */
    this.spotlight = -1;

    /**
     * Each change swaps its value with the one in place, so making it again undoes it.
     * @type {{list: Int8Array | number[], index: number, value: number}[]}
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
    return this.steps.length - 1;
  }

  /** Whether this position is the end of a finished game. */
  get over() {
    return this.game.result !== null && this.position === this.last;
  }

  /** The turn that led to this position. */
  get turn() {
    return this.steps[this.position].find((step) => !step.setup);
  }

  /** @param {Progress} progress */
  extend({ steps, result, live }) {
    Object.assign(this.game, { result, live });
    for (const step of steps) {
      (this.steps[step.at] ??= []).push(step);
      if (step.fault && step.fault !== "retired" && this.faulty.at(-1) !== step.at) this.faulty.push(step.at);
      this.#addChanges(step);
      this.reach[step.at] = this.changes.length;
    }
    this.seek(this.position);
  }

  /** @param {Step} step */
  #addChanges({ seat, counts, marks = [], scores = [], goals = [] }) {
    for (let i = 0; i < marks.length; i += 3) {
      this.changes.push({ list: this.layers[marks[i]], index: marks[i + 1], value: marks[i + 2] });
    }
    for (let i = 0; i < scores.length; i += 2) {
      this.changes.push({ list: this.scores, index: scores[i], value: scores[i + 1] });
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
    const places = this.faulty.filter((at) => this.spotlight < 0 || this.steps[at].some((s) => s.fault && s.seat === this.spotlight));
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
