// What Go sends. The package internal/scene explains each field.

/**
 * @typedef {object} Figure
 * @property {string} node
 * @property {string} edge
 * @property {string} landmark
 * @property {string} goal
 * @property {string[]} layers
 * @property {string[]} ids
 * @property {number[]} [values]
 * @property {number[]} [landmarks]
 * @property {number[]} [lengths]
 * @property {number[]} points
 * @property {number[]} ends
 */

/** @typedef {{seat: number, from: number, to: number, met: boolean}} Goal */

/**
 * @typedef {object} Step
 * @property {number} at
 * @property {number} seat
 * @property {number} ms
 * @property {number} [stalled_ms]
 * @property {boolean} [setup]
 * @property {boolean} [counts]
 * @property {string} [fault]
 * @property {string} [detail]
 * @property {string} [raw]
 * @property {string} [note]
 * @property {string} [log]
 * @property {string} [says]
 * @property {number[]} [route]
 * @property {number[]} [marks]
 * @property {number[]} [scores]
 * @property {Goal[]} [goals]
 */

/** @typedef {{scores: number[], ranks: number[]}} Result */

/** @typedef {{steps: Step[], result: Result | null, live: boolean}} Progress */

/**
 * @typedef {object} Facts
 * @property {string} game
 * @property {string[]} players
 * @property {number} turnMs
 * @property {number} setupMs
 * @property {number} turns
 * @property {boolean} redacted
 */

/** @typedef {Facts & Progress} Game */

export {};
