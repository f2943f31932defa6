// When an event was first reported, and each time that it entered and left the hot list.

import { h } from "../dom.js";
import { HOUR, clock, day, moment, wall } from "../format.js";
import { t } from "../words.js";

const SPELLS_SHOWN = 2;

/** Old history knows only the hour of the first report. */
export function firstReport({ first_reported_at, archived }, { start, counts }) {
  if (first_reported_at) return t("firstReported", moment(first_reported_at));
  if (archived) return null;
  const hour = wall(start) + HOUR * Math.max(0, counts.findIndex(Boolean));
  return t("firstReported", `${day(hour)} ${clock(hour)}–${clock(hour + HOUR)}`);
}

export function spellText({ entered_at, left_at }) {
  if (!left_at) return t("since", moment(entered_at));
  const sameDay = entered_at.slice(0, 10) === left_at.slice(0, 10);
  return `${moment(entered_at)} – ${sameDay ? clock(wall(left_at)) : moment(left_at)}`;
}

/** For a card, where many spells are folded away. */
export function shortOutline(outline, timeline) {
  const spells = outline.spells.map(spellText);
  const all = spells.join(t("semicolon"));
  return h(
    "div.outline",
    h("p", firstReport(outline, timeline)),
    spells.length > SPELLS_SHOWN
      ? h("details", h("summary", t("listedTimes", spells.length, spells.at(-1))), all)
      : h("p", t("listedDuring", all)),
  );
}

export const hoursListed = (spells, at) =>
  spells.reduce(
    (sum, { entered_at, left_at }) =>
      sum + Math.max(0, Date.parse(left_at ?? at) - Date.parse(entered_at)) / HOUR,
    0,
  );
