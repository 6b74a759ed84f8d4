import { channelsOf } from "./seats.js";

/** @type {ImageData | null} kept between frames, since it is megabytes */
let rasterImage = null;

/**
 * Draws thin lines straight into pixels. For thousands of short lines that is
 * several times quicker than a canvas's own paths are without a GPU.
 */
export class Raster {
  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {string} background
   */
  constructor(pen, background) {
    const { width, height } = pen.canvas;
    if (rasterImage?.width !== width || rasterImage.height !== height) rasterImage = new ImageData(width, height);
    this.pen = pen;
    this.ratio = pen.getTransform().a;
    this.image = rasterImage;
    this.pixels = new Int32Array(rasterImage.data.buffer).fill(Raster.pack(background));
  }

  /**
   * Returns a colour as one pixel.
   * @param {string} color
   */
  static pack(color) {
    return new Int32Array(Uint8Array.of(...channelsOf(color), 255).buffer)[0];
  }

  /**
   * Draws a smooth line, in CSS pixels. It walks along the line's longer axis,
   * and covers each pixel across it by the share that the line takes.
   * @param {number} x0
   * @param {number} y0
   * @param {number} x1
   * @param {number} y1
   * @param {number} thickness
   * @param {number} color from pack
   * @param {number} opacity from 0 to 1
   */
  line(x0, y0, x1, y1, thickness, color, opacity) {
    const { pixels, ratio } = this;
    const { width, height } = this.image;
    const steep = Math.abs(y1 - y0) > Math.abs(x1 - x0);
    const a0 = (steep ? y0 : x0) * ratio;
    const a1 = (steep ? y1 : x1) * ratio;
    const b0 = (steep ? x0 : y0) * ratio;
    const slope = ((steep ? x1 : y1) * ratio - b0) / (a1 - a0) || 0;
    const half = 0.5 * thickness * ratio * Math.sqrt(1 + slope * slope);
    const alongStride = steep ? width : 1;
    const acrossStride = steep ? 1 : width;
    const across = steep ? width : height;
    const last = Math.min(Math.floor(Math.max(a0, a1)), (steep ? height : width) - 1);
    for (let a = Math.max(Math.floor(Math.min(a0, a1)), 0); a <= last; a++) {
      const middle = b0 + slope * (a + 0.5 - a0);
      const low = Math.max(middle - half, 0);
      const high = Math.min(middle + half, across);
      for (let b = Math.floor(low); b < high; b++) {
        const share = ((Math.min(b + 1, high) - Math.max(b, low)) * opacity * 256) | 0;
        const at = a * alongStride + b * acrossStride;
        const old = pixels[at];
        // Two channels are mixed in each multiplication.
        const even = Math.imul(color & 0xff00ff, share) + Math.imul(old & 0xff00ff, 256 - share);
        const odd = Math.imul((color >>> 8) & 0xff00ff, share) + Math.imul((old >>> 8) & 0xff00ff, 256 - share);
        pixels[at] = ((even >>> 8) & 0xff00ff) | (odd & 0xff00ff00);
      }
    }
  }

  /** Replaces all that is on the canvas. */
  show() {
    this.pen.putImageData(this.image, 0, 0);
  }
}
