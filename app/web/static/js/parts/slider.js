// The time slider: every hour of the history, over the ridge of its heat.

import { fill, h, svg } from "../dom.js";
import { HOUR, day, inGroups, isBy, moment, wall } from "../format.js";
import { adjust, currentRoute } from "../route.js";
import { t } from "../words.js";

const BARS = 240;
const SETTLE = 90; // browsers limit how often the address may change

const area = document.querySelector("#time");
const part = (selector) => area.querySelector(selector);
let hours = [];
let timer = null;

export function drawSlider() {
  const step = (by, name, sign) =>
    h("button.tool", { title: t(name), "aria-label": t(name), onclick: () => stepTime(by) }, sign);
  hours = [];
  fill(
    area,
    h("div.when", step(-1, "hourBack", "‹"), h("output"), step(1, "hourOn", "›")),
    h(
      "div.track",
      h("div.ridge"),
      h("div.marks"),
      h("input", { type: "range", min: 0, "aria-label": t("time"), oninput: settle }),
    ),
    h("button.button", { id: "latest", onclick: () => adjust({ at: null }) }),
  );
}

/** Shows the history's hours, with the thumb at the time in the address. */
export function moveSlider(all) {
  const { at, page } = currentRoute();
  area.hidden = all.length < 2 || ["cloud", "search"].includes(page);
  if (area.hidden || timer) return;
  if (all !== hours) drawHours((hours = all));
  part("input").value = hours.findLastIndex((hour) => !at || isBy(hour.at, at));
  label();
}

/** Moves by some hours, and at least to the next snapshot. */
export function stepTime(by) {
  if (area.hidden) return;
  const index = part("input").valueAsNumber;
  const wanted = indexAt(Date.parse(hours[index].at) + by * HOUR);
  part("input").value = Math.abs(by) > 1 && wanted !== index ? wanted : index + Math.sign(by);
  settle();
}

const indexAt = (time) => hours.findLastIndex((hour) => Date.parse(hour.at) <= time);

function settle() {
  label();
  clearTimeout(timer);
  timer = setTimeout(() => {
    const index = part("input").valueAsNumber;
    timer = null;
    adjust({ at: index < hours.length - 1 ? hours[index].at : null });
  }, SETTLE);
}

function label() {
  const index = part("input").valueAsNumber;
  const past = index < hours.length - 1;
  part("input").ariaValueText = part("output").textContent = moment(hours[index].at);
  area.classList.toggle("past", past);
  area.style.setProperty("--place", `${(100 * index) / (hours.length - 1)}%`);
  fill(part("#latest"), t(past ? "toLatest" : "latest"));
}

function drawHours() {
  part("input").max = hours.length - 1;
  const groups = inGroups(hours, Math.ceil(hours.length / BARS));
  const heats = groups.map((group) => Math.max(...group.map(({ heat }) => heat)));
  const top = Math.max(...heats) || 1;
  const bars = heats
    .map((heat, index) => `M${index + 0.15} 1h.7v${-0.06 - (0.94 * heat) / top}h-.7z`)
    .join("");
  const ridge = (name) =>
    svg(
      `svg.${name}`,
      { viewBox: `0 0 ${heats.length} 1`, preserveAspectRatio: "none" },
      svg("path", { d: bars }),
    );
  fill(part(".ridge"), ridge("whole"), ridge("passed"));
  const marks = [0, 0.25, 0.5, 0.75, 1].map(
    (share) => hours[Math.round(share * (hours.length - 1))],
  );
  fill(
    part(".marks"),
    marks.map(({ at }) => h("span", day(wall(at)))),
  );
}
