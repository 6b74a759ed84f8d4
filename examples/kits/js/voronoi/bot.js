// A Voronoi bot for gavel. Edit choose(). console.error writes to the replay's log.
"use strict";

/**
 * @typedef {{source: number, target: number, distance: number}} Edge
 * @typedef {{type: "setup", seat: number, map: {vertices: {id: number, value: number}[], edges: Edge[]}}} Setup
 * @typedef {{left: number, tokens: number[][], scores: number[]}} State Its lists are by seat.
 * @typedef {{type: "turn", turn: number, time_ms: number, state: State}} Turn
 * @typedef {{id: number, value: number, neighbours: {vertex: Vertex, distance: number}[]}} Vertex
 */

class Bot {
  /**
   * One game. Do slow preparation here, because setup has more time than a turn.
   * @param {Setup} setup
   */
  constructor({ seat, map }) {
    this.seat = seat;
    /** @type {Vertex[]} */
    this.vertices = map.vertices.map(({ id, value }) => ({ id, value, neighbours: [] }));
    const byId = Object.fromEntries(this.vertices.map((v) => [v.id, v]));
    for (const { source, target, distance } of map.edges) {
      byId[source].neighbours.push({ vertex: byId[target], distance });
      byId[target].neighbours.push({ vertex: byId[source], distance });
    }
  }

  /**
   * EDIT HERE. This takes the free vertex with the most value on and around it.
   * @param {State} state
   * @returns {number} a vertex's id
   */
  choose(state) {
    const taken = new Set(state.tokens.flat());
    let best = { id: -1, worth: -Infinity };
    for (const { id, value, neighbours } of this.vertices) {
      let worth = value;
      for (const { vertex, distance } of neighbours) {
        if (!taken.has(vertex.id)) worth += vertex.value / (1 + distance);
      }
      if (!taken.has(id) && worth > best.worth) best = { id, worth };
    }
    return best.id;
  }
}

/** @type {Bot} */
let bot;

/** @param {Setup | Turn | {type: "end"}} message */
function respond(message) {
  if (message.type === "setup") {
    bot = new Bot(message);
    // "reusable" lets the judge send this process the next game's setup.
    return { ready: true, reusable: true };
  }
  return message.type === "turn" ? { vertex: bot.choose(message.state), turn: message.turn } : null;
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
