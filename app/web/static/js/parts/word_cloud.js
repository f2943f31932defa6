// Lays out a word cloud, and draws it: as links on the page, and as a picture to save.

import { h, svg } from "../dom.js";
import { termLink } from "../route.js";
import { t } from "../words.js";

const SMALLEST = 15;
const FILL = 0.42; // the share of the area that the words' boxes take
const GAP = 3;

const serif = () => getComputedStyle(document.documentElement).getPropertyValue("--serif");
const font = (size) => `700 ${size}px ${serif()}`;

/** Places words, largest first, on a spiral from the middle. The same words give the same cloud. */
export function layOut(words, width, height) {
  const context = h("canvas").getContext("2d");
  context.font = font(100);
  const shapes = words.map((word) => ({
    ...word,
    aspect: context.measureText(word.term).width / 100,
    weight: 0.12 + 0.88 * (word.size / (words[0].size || 1)) ** 0.75,
  }));
  const area = shapes.reduce((sum, { aspect, weight }) => sum + 1.1 * aspect * weight ** 2, 0);
  const scale = Math.min(Math.sqrt((FILL * width * height) / area), height / 5);
  const placed = [];
  shapes.forEach((shape, index) => {
    const em = Math.min(Math.max(SMALLEST, scale * shape.weight), (0.9 * width) / shape.aspect);
    const box = {
      ...shape,
      em,
      w: em * (shape.aspect + 0.25) + GAP,
      h: 1.12 * em + GAP,
      tone: toneOf(index, words.length),
    };
    if (findRoom(box, placed, width, height, index)) placed.push(box);
  });
  return { width, height, placed };
}

export const drawCloud = ({ width, height, placed }) =>
  svg(
    "svg.cloud",
    { viewBox: `0 0 ${width} ${height}` },
    placed.map(({ term, at, repeats, x, y, em, tone }) =>
      svg(
        "a.stop",
        { href: termLink(term, at) },
        svg("title", t("days", repeats + 1)),
        svg(`text.${tone}`, { x, y, "font-size": em }, term),
      ),
    ),
  );

/** Downloads the cloud as a PNG, in the colours that it has on the screen. */
export function saveCloud({ width, height, placed }, drawing, caption) {
  const [scale, foot] = [2, 44];
  const canvas = h("canvas", { width: scale * width, height: scale * (height + foot) });
  const context = canvas.getContext("2d");
  const colours = [...drawing.querySelectorAll("text")].map((text) => getComputedStyle(text).fill);
  const { backgroundColor, color } = getComputedStyle(drawing);
  context.scale(scale, scale);
  Object.assign(context, {
    fillStyle: backgroundColor,
    textAlign: "center",
    textBaseline: "middle",
  });
  context.fillRect(0, 0, width, height + foot);
  const credit = { term: `Hotvent · ${caption}`, x: width / 2, y: height + foot / 2, em: 14 };
  [...placed, credit].forEach(({ term, x, y, em }, index) => {
    Object.assign(context, { font: font(em), fillStyle: colours[index] ?? color });
    context.fillText(term, x, y);
  });
  h("a", {
    href: canvas.toDataURL("image/png"),
    download: `hotvent-${caption.replaceAll(" ", "")}.png`,
  }).click();
}

function toneOf(index, count) {
  if (index < Math.max(1, count / 30)) return "hottest";
  if (index < count / 4) return index % 4 ? "hot" : "warm";
  return index < count / 2 ? "mild" : "cool";
}

function findRoom(box, placed, width, height, index) {
  const clashes = (other) =>
    2 * Math.abs(box.x - other.x) < box.w + other.w &&
    2 * Math.abs(box.y - other.y) < box.h + other.h;
  for (let turn = 0; turn < 400; turn += 0.1) {
    const [radius, angle] = [turn / 600, turn + 2.4 * index];
    box.x = width * (0.5 + radius * Math.cos(angle));
    box.y = height * (0.5 + radius * Math.sin(angle));
    const inside =
      Math.abs(2 * box.x - width) + box.w < width - 16 &&
      Math.abs(2 * box.y - height) + box.h < height - 16;
    if (inside && !placed.some(clashes)) return true;
  }
  return false;
}
