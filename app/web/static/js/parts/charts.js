// Charts. Shapes are stretched SVG and labels are HTML, so they fit any width with no script.

import { h, svg } from "../dom.js";
import { DAY, HOUR, clock, day, hourly, inGroups, moment, number, total, wall } from "../format.js";
import { t } from "../words.js";

const SPARK_HOURS = 36;
const KERNEL = [1, 2, 3, 4, 3, 2, 1];
const MOST_BARS = 72;

const percent = (share) => `${100 * share}%`;

const plot = (tag, width, label, ...shapes) =>
  svg(
    tag,
    { viewBox: `0 0 ${width} 1`, preserveAspectRatio: "none", role: "img", "aria-label": label },
    shapes,
  );

/** Counts as a smoothed line, in the colour of a stage. */
export function sparkline(counts, stage = "growth", hours = SPARK_HOURS, label = t("perHour")) {
  const recent = [...Array(hours).fill(0), ...counts].slice(-hours);
  const smooth = recent.map((_, hour) => {
    const near = KERNEL.map((weight, k) => [weight, recent[hour + k - 3]]).filter(
      ([, count]) => count >= 0,
    );
    return (
      total(near.map(([weight, count]) => weight * count)) / total(near.map(([weight]) => weight))
    );
  });
  const top = Math.max(...smooth, 1);
  const line = smooth.map((value, index) => `${index},${0.96 - (0.92 * value) / top}`).join(" ");
  return plot(
    `svg.sparkline.${stage}`,
    hours - 1,
    label,
    svg("polygon", { points: `0,1 ${line} ${hours - 1},1` }),
    svg("polyline", { points: line }),
  );
}

/** Articles over time, in colour during any `spells` on the hot list. Long lives get wider bars. */
export function timelineChart({ start, counts }, spells) {
  const hours =
    [1, 2, 3, 6, 12].find((size) => counts.length / size <= MOST_BARS) ??
    24 * Math.max(1, Math.round(counts.length / 24 / MOST_BARS));
  // Bars begin at round hours, and those of a day at midnight.
  const lead = (Math.floor(wall(start) / HOUR) % 24) % hours;
  const [from, width] = [wall(start) - lead * HOUR, hours * HOUR];
  const sums = inGroups([...Array(lead).fill(0), ...counts], hours).map(total);
  const [top, places] = [Math.max(...sums, 1), Math.max(sums.length, 24)];
  const bars = sums.map((sum, index) => {
    const time = from + index * width;
    const listed =
      spells?.some(
        ({ entered_at, left_at }) =>
          time + width >= wall(entered_at) && !(left_at && time >= wall(left_at)),
      ) ?? true;
    return svg(
      listed ? "rect.listed" : "rect",
      { x: index + 0.14, width: 0.72, y: 1 - sum / top, height: sum / top },
      svg("title", `${day(time)} ${clock(time)} · ${t("articles", sum)}`),
    );
  });
  const label =
    hours >= 24 ? t("perDays", hours / 24) : t(hours > 1 ? "perHours" : "perHour", hours);
  return [
    chart(plot("svg", places, label, bars), [number(top), "0"], from, from + places * width),
    h("p.caption", label, spells && t("redWhileListed")),
  ];
}

/** A dash for each `spacing` of time on the hot list, at the height of its rank. */
export function rankChart(allPoints, at, spacing) {
  const points = hourly(allPoints);
  const to = wall(points.at(-1).at);
  const from = Math.min(wall(points[0].at) - spacing, to - 12 * HOUR);
  const lowest = Math.max(10, ...points.map((point) => point.rank));
  const x = (time) => (time - from) / spacing;
  const y = (rank) => 0.03 + (0.94 * (rank - 1)) / (lowest - 1);
  const steps = points.map(({ at, rank }, index) => {
    const end = x(wall(at));
    const joined = index && end - x(wall(points[index - 1].at)) <= 1;
    return `${joined ? `V${y(rank)}` : `M${end - 1} ${y(rank)}`}H${end}`;
  });
  const here = at && x(wall(at));
  const marker =
    here > 0 && here < x(to) && svg("path.marker", { d: `M${here} 0V1` }, svg("title", moment(at)));
  const shapes = plot("svg", x(to), t("ranks"), marker, svg("path.steps", { d: steps.join("") }));
  return chart(shapes, ["1", String(lowest)], from, to);
}

/** Rows of `[label, value, note]` as bars. The one at `strong` is in colour. */
export function barChart(rows, strong, shown = number) {
  const top = Math.max(...rows.map(([, value]) => value)) || 1;
  return h(
    "dl.bars",
    rows.map(([label, value, note], index) =>
      h(
        index === strong ? "div.strong" : "div",
        h("dt", { title: label }, label),
        h(
          "dd",
          h("i", { style: { "--share": value / top } }),
          h("b", shown(value, index)),
          note && h("small", note),
        ),
      ),
    ),
  );
}

function chart(shapes, levels, from, to) {
  const span = to - from;
  const step =
    [3, 6, 12, 24].map((hours) => hours * HOUR).find((one) => span / one <= 5) ??
    Math.ceil(span / DAY / 5) * DAY;
  const marks = [];
  const margin = span / 25; // a label at the very edge would stick out of the chart
  for (let time = Math.ceil((from + margin) / step) * step; time < to - margin; time += step) {
    marks.push(
      h("span", { style: { left: percent((time - from) / span) } }, markOf(time, !marks.length)),
    );
  }
  return h(
    "figure.chart",
    h(
      "div.levels",
      levels.map((level) => h("span", level)),
    ),
    shapes,
    h("div.axis", marks),
  );
}

function markOf(time, first) {
  if (time % DAY === 0) return day(time);
  return first ? `${day(time)} ${clock(time)}` : clock(time);
}
