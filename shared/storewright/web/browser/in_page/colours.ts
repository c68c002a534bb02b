// Colours as a browser paints them.

import { once, remembered } from "./nodes";

export interface Colour {
  channels: number[];
  alpha: number;
}

const paper = once(
  () => new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true }) as OffscreenCanvasRenderingContext2D,
);

/** Any CSS colour in sRGB. Painting it spares a parser for oklch() and the like. */
export const colourOf = remembered((css: string) => {
  const canvas = paper();
  canvas.clearRect(0, 0, 1, 1);
  canvas.fillStyle = css;
  canvas.fillRect(0, 0, 1, 1);
  const [red = 0, green = 0, blue = 0, alpha = 0] = canvas.getImageData(0, 0, 1, 1).data;
  return { channels: [red, green, blue], alpha: alpha / 255 };
});

export function over(colour: Colour, ground: number[], opacity = 1) {
  const share = colour.alpha * opacity;
  return colour.channels.map((channel, index) => channel * share + (ground[index] ?? 0) * (1 - share));
}

function luminance(channels: number[]) {
  const [red = 0, green = 0, blue = 0] = channels.map((channel) => {
    const share = channel / 255;
    return share <= 0.04045 ? share / 12.92 : ((share + 0.055) / 1.055) ** 2.4;
  });
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

export function contrastOf(one: number[], other: number[]) {
  const both = [luminance(one), luminance(other)];
  return (Math.max(...both) + 0.05) / (Math.min(...both) + 0.05);
}

export const hex = (channels: number[]) =>
  `#${channels.map((each) => Math.round(each).toString(16).padStart(2, "0")).join("")}`;
