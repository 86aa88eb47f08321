// Draws the characters that the viewer's own fonts lack with the browser's fonts. src/viewer/platform/glyphs.rs asks.

/** Antialiasing reaches this many pixels past a glyph's measured bounds. */
const MARGIN = 1;

let context;

/** Returns white RGBA `pixels` in rows of `width`, how far `left` of the pen and `up` they start, and the pen's `advance`. */
export function drawGlyph(cluster, pixelsPerEm, isMonospace) {
  context ??= document.createElement("canvas").getContext("2d", { willReadFrequently: true });
  if (!context) return undefined;
  const font = `${pixelsPerEm}px ${isMonospace ? "monospace" : "system-ui, sans-serif"}`;
  context.font = font;
  const metrics = context.measureText(cluster);
  const reach = (side) => Math.max(Math.ceil(metrics[`actualBoundingBox${side}`]), 0) + MARGIN;
  const [left, right, up, down] = ["Left", "Right", "Ascent", "Descent"].map(reach);
  const [width, height] = [left + right, up + down];

  // A new size clears the canvas, and also its font.
  Object.assign(context.canvas, { width, height });
  Object.assign(context, { font, fillStyle: "white" });
  context.fillText(cluster, left, up);
  return { pixels: context.getImageData(0, 0, width, height).data, width, left, up, advance: metrics.width };
}
