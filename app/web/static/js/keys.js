// Keyboard shortcuts.

import { moveTo } from "./route.js";
import { PAGES, tabLink } from "./parts/masthead.js";
import { stepTime } from "./parts/slider.js";

const ACTIONS = {
  "/": () => document.querySelector("#search").select(),
  j: () => move(1),
  k: () => move(-1),
  "[": () => stepTime(-1),
  "]": () => stepTime(1),
  "{": () => stepTime(-24),
  "}": () => stepTime(24),
  n: () => moveTo(null),
  ...Object.fromEntries(
    PAGES.map(({ page }, index) => [index + 1, () => location.assign(tabLink(page))]),
  ),
};

export function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (event.target.matches("input:not([type=range])")) {
    if (event.key === "Escape") event.target.blur();
  } else if (Object.hasOwn(ACTIONS, event.key)) {
    event.preventDefault();
    ACTIONS[event.key]();
  }
}

function move(step) {
  const stops = [...document.querySelectorAll("main .stop")];
  const next = stops[Math.max(0, stops.indexOf(document.activeElement) + step)];
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: "center" });
}
