// The time slider: every hour of the history, over the ridge of its heat.

import { fill, h, svg } from "../dom.js";
import { HOUR, clock, day, inGroups, instant, isBy, isoDay, wall } from "../format.js";
import { currentRoute, moveTo } from "../route.js";
import { t } from "../words.js";

const BARS = 240;
const SETTLE = 90; // browsers limit how often the address may change
const PAUSE = 1000; // moves with no such pause between them are one step for Back

const area = document.querySelector("#time");
const part = (selector) => area.querySelector(selector);
const range = () => part("[type=range]");
let hours = [];
let timer = null;
let isHeld = false;
let lastMove = { address: null, time: 0 };

export function drawSlider() {
  const step = (by, name, sign) =>
    h("button.tool", { title: t(name), "aria-label": t(name), onclick: () => stepTime(by) }, sign);
  hours = [];
  fill(
    area,
    h(
      "div.when",
      step(-24, "dayBack", "«"),
      step(-1, "hourBack", "‹"),
      h(
        "label.date",
        { title: t("pickDay") },
        h("output"),
        h("input", {
          type: "date",
          "aria-label": t("pickDay"),
          onclick: ({ target }) => target.showPicker?.(),
          onchange: pickDay,
        }),
      ),
      step(1, "hourOn", "›"),
      step(24, "dayOn", "»"),
    ),
    h(
      "div.track",
      { onpointerdown: hold, onpointermove: drag, onlostpointercapture: release },
      h("div.ridge"),
      h("div.marks"),
      h("input", { type: "range", min: 0, "aria-label": t("time"), oninput: settle }),
    ),
    h("button.button", { id: "latest", onclick: () => moveTo(null) }),
  );
}

/** Shows the history's hours, with the thumb at the time in the address. */
export function moveSlider(all) {
  const { at, page } = currentRoute();
  area.hidden = all.length < 2 || ["cloud", "search"].includes(page);
  if (area.hidden || timer || isHeld) return;
  if (all !== hours) drawHours((hours = all));
  range().value = hours.findLastIndex((hour) => !at || isBy(hour.at, at));
  const iso = hours[range().valueAsNumber].at;
  const isPast = Boolean(at) && !isBy(hours.at(-1).at, at);
  label(wall(iso) + (isPast ? instant(at, iso) - Date.parse(iso) || 0 : 0), isPast);
}

/** Moves by some hours, and at least to the next snapshot. */
export function stepTime(by) {
  if (area.hidden) return;
  const index = range().valueAsNumber;
  const wanted = hours.findLastIndex(({ at }) => wall(at) <= wall(hours[index].at) + by * HOUR);
  range().value = Math.abs(by) > 1 && wanted !== index ? wanted : index + Math.sign(by);
  settle();
}

/** Goes to the same hour of another day. */
function pickDay({ target }) {
  if (!target.value || !target.validity.valid) return;
  const time = Date.parse(`${target.value}T${clock(wall(hours[range().valueAsNumber].at))}Z`);
  range().value = hours.findLastIndex(({ at }) => wall(at) <= time);
  settle();
}

// Some phones move a range only by its thumb, so the track follows the finger itself.
function hold(event) {
  event.currentTarget.setPointerCapture(event.pointerId);
  [isHeld, lastMove.address] = [true, null];
  drag(event);
}

function drag({ clientX }) {
  if (!isHeld) return;
  const { left, width } = part(".ridge").getBoundingClientRect();
  range().value = Math.round(((clientX - left) / width) * (hours.length - 1));
  settle();
}

function release() {
  isHeld = false;
  lastMove.time = performance.now();
}

function settle() {
  const index = range().valueAsNumber;
  const at = index < hours.length - 1 ? hours[index].at : null;
  label(wall(hours[index].at), Boolean(at));
  clearTimeout(timer);
  timer = setTimeout(() => {
    timer = null;
    if (at === (currentRoute().at ?? null)) return;
    const isRecent = isHeld || performance.now() - lastMove.time < PAUSE;
    moveTo(at, isRecent && lastMove.address === location.hash);
    lastMove = { address: location.hash, time: performance.now() };
  }, SETTLE);
}

/** `time` is on the publisher's clock. */
function label(time, isPast) {
  range().ariaValueText = part("output").textContent = `${day(time)} ${clock(time)}`;
  if (part("[type=date]").value !== isoDay(time)) part("[type=date]").value = isoDay(time);
  area.classList.toggle("past", isPast);
  area.style.setProperty("--place", `${(100 * range().valueAsNumber) / (hours.length - 1)}%`);
  fill(part("#latest"), t(isPast ? "toLatest" : "latest"));
}

function drawHours() {
  range().max = hours.length - 1;
  const [min, max] = [hours[0], hours.at(-1)].map(({ at }) => isoDay(wall(at)));
  Object.assign(part("[type=date]"), { min, max });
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
