// The word cloud of any range of days.

import { get } from "../api.js";
import { h } from "../dom.js";
import { DAY, isBy, isoDay, wall } from "../format.js";
import { drawCloud, layOut, saveCloud } from "../parts/word_cloud.js";
import { adjust, currentRoute, link } from "../route.js";
import { t } from "../words.js";

const WIDE = { width: 1280, height: 620, limit: 120 };
const NARROW = { width: 480, height: 680, limit: 60 };
const TYPING = 500; // a date field changes with every digit

let typing;
let typed = {};

export async function cloudPage({ start, end, at }, { status, hours }) {
  const dayOf = (iso) => isoDay(wall(iso) - 1); // the tick that ends at midnight is the day's last
  const [first, last] = [dayOf(status.first_at), dayOf(status.last_at)];
  const { width, height, limit } = innerWidth < 720 ? NARROW : WIDE;
  end ??= dayOf(hours.findLast((hour) => !at || isBy(hour.at, at))?.at ?? status.first_at);
  // The address keeps a start that is after the end, which may be only half typed.
  const cloud = await get("cloud", { start: start > end ? end : start, end, limit });
  const layout = layOut(cloud.words, width, height);

  const preset = (label, from, to) =>
    h(
      "a.button",
      {
        id: `cloud-${label}`,
        href: link({ page: "cloud", start: from, end: to }),
        "aria-current": from === cloud.start && to === cloud.end && "true",
      },
      label,
    );
  const back = (days) =>
    preset(t("days", days), isoDay(Date.parse(cloud.end) - (days - 1) * DAY), cloud.end);
  const choose =
    (name) =>
    ({ target }) => {
      if (!target.value || !target.validity.valid) return;
      // The address may be ahead of this page, whose successor is still loading.
      const route = currentRoute();
      const chosen = { start: route.start ?? cloud.start, end: route.end ?? end };
      const days = { ...chosen, ...typed, [name]: target.value };
      typed = name === "start" && days.end < days.start ? { ...days, end: days.start } : days;
      clearTimeout(typing);
      typing = setTimeout(() => {
        adjust(typed);
        typed = {};
      }, TYPING);
    };
  const picker = (name, label) =>
    h(
      "label",
      t(label),
      h("input", {
        id: `cloud-${name}`,
        type: "date",
        value: cloud[name],
        min: first,
        max: last,
        onchange: choose(name),
      }),
    );
  const save = () =>
    saveCloud(layout, document.querySelector(".cloud"), `${cloud.start} – ${cloud.end}`);

  const content = [
    h(
      "div.controls",
      h("div", [1, 7, 30].map(back), preset(t("all"), first, last)),
      h("div", picker("start", "from"), picker("end", "to")),
      h(
        "button.button.primary",
        { id: "cloud-save", onclick: save, disabled: !cloud.words.length },
        t("save"),
      ),
    ),
    cloud.words.length ? drawCloud(layout) : h("div.blank", h("h1", t("noWords"))),
    h("p.caption", t("cloudHint")),
  ];
  return { title: t("cloud"), content };
}
