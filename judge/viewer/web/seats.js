// How a seat looks. It has one of 17 colours and one of 6 shapes, so no two of
// 64 seats have the same pair.

const COLORS = 17;

/** Corners as x, y, …, around a centre at 0, 0. The circle has none. */
const SHAPES = [
  [],
  [-0.88, -0.88, 0.88, -0.88, 0.88, 0.88, -0.88, 0.88],
  [0, -1.25, 1.25, 0, 0, 1.25, -1.25, 0],
  [0, -1.35, 1.28, 0.85, -1.28, 0.85],
  [-0.5, -1.1, 0.5, -1.1, 0.5, -0.5, 1.1, -0.5, 1.1, 0.5, 0.5, 0.5, 0.5, 1.1, -0.5, 1.1, -0.5, 0.5, -1.1, 0.5, -1.1, -0.5, -0.5, -0.5],
  [0, 1.35, -1.28, -0.85, 1.28, -0.85],
];

/** @param {number} seat */
export function seatVariable(seat) {
  return `var(--seat-${seat % COLORS})`;
}

/**
 * Starts a path with a seat's shape, or with a circle for nobody.
 * @param {CanvasRenderingContext2D} pen
 * @param {number} seat
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 */
export function traceShape(pen, seat, x, y, radius) {
  const corners = SHAPES[Math.max(seat, 0) % SHAPES.length];
  pen.beginPath();
  if (corners.length === 0) pen.arc(x, y, radius, 0, 2 * Math.PI);
  for (let i = 0; i < corners.length; i += 2) pen.lineTo(x + corners[i] * radius, y + corners[i + 1] * radius);
  pen.closePath();
}

/**
 * Returns a seat's shape in its colour, to stand beside its name.
 * @param {number} seat
 */
export function seatIcon(seat) {
  const namespace = "http://www.w3.org/2000/svg";
  const corners = SHAPES[seat % SHAPES.length];
  const shape = document.createElementNS(namespace, "path");
  shape.setAttribute("d", corners.length ? `M${corners.join(" ")}z` : "M1 0A1 1 0 0 0-1 0A1 1 0 0 0 1 0");
  shape.style.fill = seatVariable(seat);
  const icon = document.createElementNS(namespace, "svg");
  icon.setAttribute("viewBox", "-1.35 -1.35 2.7 2.7");
  icon.setAttribute("class", "seat-icon");
  icon.setAttribute("aria-hidden", "true");
  icon.append(shape);
  return icon;
}

/** The stylesheet's colours in the present theme, as a canvas needs them. */
export class Palette {
  /** @param {number} seats */
  constructor(seats) {
    const probe = document.body.appendChild(document.createElement("span"));
    /** @param {string} color */
    const resolve = (color) => {
      probe.style.color = color;
      return getComputedStyle(probe).color;
    };
    this.card = resolve("var(--card)");
    this.well = resolve("var(--well)");
    this.line = resolve("var(--line)");
    this.faint = resolve("var(--faint)");
    this.muted = resolve("var(--muted)");
    this.ink = resolve("var(--ink)");
    this.bad = resolve("var(--bad)");
    this.seats = Array.from({ length: seats }, (_, seat) => resolve(seatVariable(seat)));
    /** Text that reads on each seat's colour. */
    this.onSeats = this.seats.map((color) => {
      const [r, g, b] = channelsOf(color).map((c) => (c / 255) ** 2.2);
      return 0.2126 * r + 0.7152 * g + 0.0722 * b > 0.2 ? "#10131a" : "#fff";
    });
    this.font = getComputedStyle(probe).fontFamily;
    this.rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
    probe.remove();
  }

  /**
   * Returns each seat's colour, thinned with the background.
   * @param {number} strength from 0 to 1
   * @param {number} spotlight a seat beside which the others fade, or -1
   */
  tints(strength, spotlight) {
    const ground = channelsOf(this.card);
    return this.seats.map((color, seat) => {
      const share = spotlight < 0 || seat === spotlight ? strength : strength * 0.2;
      return `rgb(${channelsOf(color).map((c, i) => Math.round(ground[i] + (c - ground[i]) * share))})`;
    });
  }
}

/** @param {string} color as rgb(r, g, b) */
export function channelsOf(color) {
  return (color.match(/[\d.]+/g) ?? []).slice(0, 3).map(Number);
}

/**
 * Returns the path of a ×.
 * @param {number} x
 * @param {number} y
 * @param {number} r
 */
export function crossPath(x, y, r) {
  return `M${x - r} ${y - r}l${2 * r} ${2 * r}m0 ${-2 * r}l${-2 * r} ${2 * r}`;
}
