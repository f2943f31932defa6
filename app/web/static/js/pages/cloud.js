// The word cloud of any range of days.

import { get } from "../api.js";
import { h } from "../dom.js";
import { DAY, isoDay, wall } from "../format.js";
import { drawCloud, layOut, saveCloud } from "../parts/word_cloud.js";
import { adjust, link } from "../route.js";
import { t } from "../words.js";

const WIDE = { width: 1280, height: 620, limit: 120 };
const NARROW = { width: 480, height: 680, limit: 60 };
const TYPING = 500; // a date field changes with every digit

let typing;

export async function cloudPage({ start, end, at }, { status }) {
  const dayOf = (iso) => isoDay(wall(iso) - 1); // the tick that ends at midnight is the day's last
  const [first, last] = [dayOf(status.first_at), dayOf(status.last_at)];
  const { width, height, limit } = innerWidth < 720 ? NARROW : WIDE;
  const cloud = await get("cloud", { start, end: end ?? (at && dayOf(at)), limit });
  const layout = layOut(cloud.words, width, height);
  const drawing = drawCloud(layout);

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
      const [start, end] = Object.values({
        start: cloud.start,
        end: cloud.end,
        [name]: target.value,
      }).sort();
      clearTimeout(typing);
      if (target.value && target.validity.valid)
        typing = setTimeout(adjust, TYPING, { start, end });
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
  const save = () => saveCloud(layout, drawing, `${cloud.start} – ${cloud.end}`);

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
    cloud.words.length ? drawing : h("div.blank", h("h1", t("noWords"))),
    h("p.caption", t("cloudHint")),
  ];
  return { title: t("cloud"), content };
}
