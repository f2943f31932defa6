// Times are shown in the zone that they were published in, wherever the reader is.

import { language } from "./preferences.js";

export const HOUR = 3_600_000;
export const DAY = 24 * HOUR;

const locale = () => (language() === "zh" ? "zh-CN" : "en-GB");
const formats = new Map();

/** The reading of the publisher's clock at an ISO time, held as a time in UTC. */
export const wall = (iso) => Date.parse(`${iso.slice(0, 19)}Z`);

/** A time from the address. If it names no zone, it is in that of the published time `iso`. */
export const instant = (at, iso) =>
  Date.parse(/T.*[Z+-]/.test(at) ? at : withClock(at) + iso.slice(19));
export const isBy = (iso, at) => Date.parse(iso) <= instant(at, iso);
const withClock = (at) => (at.includes("T") ? at : `${at}T00:00`);

export const isoDay = (time) => new Date(time).toISOString().slice(0, 10);
export const clock = (time) => new Date(time).toISOString().slice(11, 16);
export const day = (time) => date(time, { month: "short", day: "numeric" });
export const fullDay = (time) => date(time, { year: "numeric", month: "long", day: "numeric" });
export const weekday = (time) => date(time, { weekday: "long" });
export const moment = (iso) => `${day(wall(iso))} ${clock(wall(iso))}`;
export const zone = (iso) => `UTC${iso.slice(19).replace("Z", "")}`;

export const number = (value) =>
  value.toLocaleString(locale(), {
    notation: value >= 10_000 ? "compact" : "standard",
    maximumFractionDigits: 1,
  });

export const exact = (value) => value.toLocaleString(locale());

/** Keeps the last of each hour from things that have an `at`. */
export const hourly = (points) => [
  ...new Map(points.map((point) => [Math.ceil(wall(point.at) / HOUR), point])).values(),
];

/** The time between two of the history's hours: one hour, unless the ticks are longer. */
export function spacingOf(hours) {
  const gaps = hours.slice(1).map(({ at }, index) => Date.parse(at) - Date.parse(hours[index].at));
  return Math.max(HOUR, gaps.sort((a, b) => a - b)[gaps.length >> 1] ?? 0);
}

export const total = (numbers) => numbers.reduce((sum, one) => sum + one, 0);

export const inGroups = (items, size) =>
  Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
    items.slice(index * size, (index + 1) * size),
  );

function date(time, parts) {
  const key = JSON.stringify([locale(), parts]);
  if (!formats.has(key))
    formats.set(key, new Intl.DateTimeFormat(locale(), { ...parts, timeZone: "UTC" }));
  return formats.get(key).format(time);
}
