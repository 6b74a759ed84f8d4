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
 * @typedef {object} Shape
 * @property {number[]} [rect]
 * @property {number[]} [circle]
 * @property {number[]} [line]
 * @property {number[]} [at]
 * @property {string} [text]
 * @property {number} [seat]
 * @property {string} [color]
 * @property {string} [label]
 */

/** @typedef {{grid?: string[], size?: number[], shapes?: Shape[]}} Picture */

/** @typedef {number | string} Score It is a string of digits where a number would be rounded. */

/**
 * @typedef {object} GameEvent
 * @property {number} at
 * @property {number} seat
 * @property {number} ms
 * @property {number} [turn]
 * @property {number} [allowedMs]
 * @property {number} [bankMs]
 * @property {Record<string, number>} [stats]
 * @property {string} [answer]
 * @property {string} [sent]
 * @property {string} [remark]
 * @property {{seat: number, says: string, audience?: string}[]} [told]
 * @property {Picture} [picture]
 * @property {Picture} [background]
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
 * @property {Score[]} [scores]
 * @property {Goal[]} [goals]
 */

/** @typedef {{verdict: string, margin?: string, remarks?: string[], ranks: number[]}} Ending */

/** @typedef {{events: GameEvent[], result: Ending | null, live: boolean}} Progress */

/**
 * @typedef {object} Facts
 * @property {string} game
 * @property {string[]} players
 * @property {number} turnMs
 * @property {number} setupMs
 * @property {number} turns
 * @property {boolean} banked
 * @property {boolean} lowWins
 */

/** @typedef {Facts & Progress} Playback */

export {};
