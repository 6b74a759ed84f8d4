// A Lambda Punter bot for gavel. Edit choose(). console.error writes to the replay's log.
"use strict";

/**
 * @typedef {{source: number, target: number}} River
 * @typedef {{claim?: River, option?: River, splurge?: {route: number[]}, pass?: true}} Move It has one of these keys.
 * @typedef {{type: "setup", seat: number, map: {rivers: River[], mines: number[]}}} Setup
 * @typedef {{type: "turn", turn: number, time_ms: number, moves: {seat: number, move: Move}[]}} Turn
 */

/**
 * A river may be named in either direction.
 * @param {number} a
 * @param {number} b
 */
const key = (a, b) => `${Math.min(a, b)}-${Math.max(a, b)}`;

class Bot {
  /**
   * One game. Do slow preparation here, because setup has more time than a turn.
   * @param {Setup} setup
   */
  constructor({ seat, map }) {
    this.seat = seat;
    /** @type {Map<string, River & {holders: number[]}>} Holders are the owner, then whoever has an option. */
    this.rivers = new Map(map.rivers.map((r) => [key(r.source, r.target), { ...r, holders: [] }]));
    /** The mines, and the ends of our rivers. */
    this.reached = new Set(map.mines);
  }

  /**
   * EDIT HERE. This claims a river that leads on from a mine or from our own rivers.
   * @returns {Move}
   */
  choose() {
    /** @type {Move} */
    let move = { pass: true };
    for (const { source, target, holders } of this.rivers.values()) {
      if (holders.length > 0) continue;
      move = { claim: { source, target } };
      if (this.reached.has(source) !== this.reached.has(target)) break;
    }
    return move;
  }

  /**
   * Records any seat's move, including ours. After a restart it gets every move so far.
   * @param {number} seat
   * @param {Move} move
   */
  note(seat, move) {
    const river = move.claim ?? move.option;
    const route = river ? [river.source, river.target] : (move.splurge?.route ?? []);
    route.forEach((site, i) => {
      if (i > 0) this.rivers.get(key(route[i - 1], site))?.holders.push(seat);
      if (seat === this.seat) this.reached.add(site);
    });
  }
}

/** @type {Bot} */
let bot;

/** @param {Setup | Turn | {type: "end"}} message */
function respond(message) {
  if (message.type === "setup") {
    bot = new Bot(message);
    // "futures" would go here. "reusable" lets the judge send this process the next game's setup.
    return { ready: true, reusable: true };
  }
  if (message.type !== "turn") return null;
  for (const { seat, move } of message.moves) bot.note(seat, move);
  return { ...bot.choose(), turn: message.turn };
}

let pending = "";
process.stdin.setEncoding("utf8");
process.stdin.on("data", (chunk) => {
  const lines = String(chunk).split("\n");
  lines[0] = pending + lines[0];
  pending = lines.pop() ?? "";
  for (const line of lines) {
    const answer = respond(JSON.parse(line));
    if (answer) console.log(JSON.stringify(answer));
  }
});
