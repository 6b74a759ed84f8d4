import { clamp } from "./dom.js";
import { MET } from "./model.js";
import { crossPath, traceShape } from "./seats.js";
/** @import { Painter } from "./painter.js" */
/** @import { Goal } from "./types.js" */

/** With more goals than this, lines are drawn only for the seat in the spotlight. */
const FEW_GOALS = 16;

/**
 * @param {Painter} painter
 * @param {(goal: Goal, index: number, full: boolean) => void} draw
 */
function eachGoal(painter, draw) {
  const { goals, goalStates, spotlight } = painter.model;
  goals.forEach((goal, index) => {
    if (!goalStates[index] || (spotlight >= 0 && goal.seat !== spotlight)) return;
    draw(goal, index, spotlight >= 0 || goals.length <= FEW_GOALS);
  });
}

/** @param {Painter} painter */
export function paintGoalLines(painter) {
  const { pen, x, y } = painter;
  pen.lineWidth = 1.5;
  eachGoal(painter, ({ seat, from, to }, index, full) => {
    if (!full) return;
    pen.setLineDash(painter.model.goalStates[index] === MET ? [] : [5, 4]);
    pen.strokeStyle = painter.colors[seat];
    // Each seat's line bends differently, in case two have the same goal.
    const bend = (0.2 + 0.05 * (seat % 5)) * (seat % 2 ? 1 : -1);
    pen.beginPath();
    pen.moveTo(x[from], y[from]);
    pen.quadraticCurveTo((x[from] + x[to]) / 2 - (y[to] - y[from]) * bend, (y[from] + y[to]) / 2 + (x[to] - x[from]) * bend, x[to], y[to]);
    pen.stroke();
  });
  pen.setLineDash([]);
}

/** @param {Painter} painter */
export function paintGoalTargets(painter) {
  const { pen, palette } = painter;
  /** @type {Map<number, number>} */
  const shown = new Map();
  eachGoal(painter, ({ seat, to }, index, full) => {
    const radius = full ? clamp(painter.bold * 1.7, 7, 11) : clamp(painter.bold * 1.5, 2.5, 9);
    const before = shown.get(to) ?? 0;
    shown.set(to, before + 1);
    const [x, y] = [painter.x[to] + before * radius * 1.8, painter.y[to]];
    const word = painter.model.goalWord(index);
    traceShape(pen, seat, x, y, radius);
    painter.fillAndStroke(word === "kept" ? painter.colors[seat] : palette.card, painter.colors[seat], radius < 5 ? 1 : 2);
    if (word === "open" || radius < 5) return;
    const r = radius * 0.42;
    pen.strokeStyle = word === "kept" ? palette.onSeats[seat] : palette.ink;
    pen.stroke(new Path2D(word === "kept" ? `M${x - r} ${y}l${r * 0.7} ${r * 0.8}l${r * 1.3} ${-r * 1.6}` : crossPath(x, y, r)));
  });
}
