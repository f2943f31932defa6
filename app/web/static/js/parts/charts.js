// Charts. Shapes are stretched SVG and labels are HTML, so they fit any width with no script.

import { h, svg } from "../dom.js";
import { DAY, HOUR, clock, day, hourly, moment, number, wall } from "../format.js";
import { t } from "../words.js";

const percent = (share) => `${100 * share}%`;

const plot = (tag, width, label, ...shapes) =>
  svg(tag, { viewBox: `0 0 ${width} 1`, preserveAspectRatio: "none", role: "img", "aria-label": label }, shapes);

/** A topic's articles in each of its last hours, as a smoothed line. */
export function sparkline(counts, hours = 36) {
  const recent = [...Array(hours).fill(0), ...counts].slice(-hours);
  const near = (index, fallback) => recent[index] ?? fallback;
  const smooth = recent.map((count, i) =>
    near(i - 2, count) + 2 * near(i - 1, count) + 3 * count + 2 * near(i + 1, count) + near(i + 2, count));
  const top = Math.max(...smooth, 9);
  const line = smooth.map((value, index) => `${index},${0.96 - (0.92 * value) / top}`).join(" ");
  return plot("svg.sparkline", hours - 1, t("hourly"),
    svg("polygon", { points: `0,1 ${line} ${hours - 1},1` }), svg("polyline", { points: line }));
}

/** Articles in each hour, with the hours since the topic entered the hot list in colour. */
export function timelineChart({ timeline: { start, counts }, entered_at, left_at }) {
  const [from, top] = [wall(start), Math.max(...counts, 1)];
  const hours = Math.max(counts.length, 12);
  const bars = counts.map((count, index) => {
    const time = from + index * HOUR;
    const listed = time + HOUR >= wall(entered_at) && !(left_at && time >= wall(left_at));
    return svg(listed ? "rect.listed" : "rect", { x: index + 0.12, width: 0.76, y: 1 - count / top, height: count / top },
      svg("title", `${day(time)} ${clock(time)} · ${t("articles", count)}`));
  });
  return chart(plot("svg", hours, t("hourly"), bars), [number(top), "0"], from, from + hours * HOUR);
}

/** A dash for each hour on the hot list, at the height of its rank. */
export function rankChart(allPoints, at) {
  const points = hourly(allPoints);
  const to = wall(points.at(-1).at);
  const from = Math.min(wall(points[0].at) - HOUR, to - 12 * HOUR);
  const lowest = Math.max(10, ...points.map((point) => point.rank));
  const x = (time) => (time - from) / HOUR;
  const y = (rank) => 0.03 + (0.94 * (rank - 1)) / (lowest - 1);
  const steps = points.map(({ at, rank }, index) => {
    const end = x(wall(at));
    const joined = index && end - x(wall(points[index - 1].at)) <= 1;
    return `${joined ? `V${y(rank)}` : `M${end - 1} ${y(rank)}`}H${end}`;
  });
  const here = at && x(wall(at));
  const marker = here > 0 && here < x(to) && svg("path.marker", { d: `M${here} 0V1` }, svg("title", moment(at)));
  const shapes = plot("svg", x(to), t("ranks"), marker, svg("path.steps", { d: steps.join("") }));
  return chart(shapes, ["1", String(lowest)], from, to);
}

/** Rows of `[label, value, note]` as bars. The one at `strong` is in colour. */
export function barChart(rows, strong) {
  const top = Math.max(...rows.map(([, value]) => value)) || 1;
  return h("dl.bars", rows.map(([label, value, note], index) =>
    h(index === strong ? "div.strong" : "div", h("dt", { title: label }, label),
      h("dd", h("i", { style: { "--share": value / top } }), h("b", number(value)), note && h("small", note)))));
}

function chart(shapes, levels, from, to) {
  const span = to - from;
  const step = [3, 6, 12, 24].map((hours) => hours * HOUR).find((one) => span / one <= 5) ?? Math.ceil(span / DAY / 5) * DAY;
  const marks = [];
  for (let time = Math.ceil(from / step) * step; time < to - span / 25; time += step) {
    marks.push(h("span", { style: { left: percent((time - from) / span) } }, time % DAY ? clock(time) : day(time)));
  }
  return h("figure.chart", h("div.levels", levels.map((level) => h("span", level))), shapes, h("div.axis", marks));
}
