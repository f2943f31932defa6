// The alerts, day by day.

import { get } from "../api.js";
import { h } from "../dom.js";
import { clock, fullDay, number, wall, weekday } from "../format.js";
import { alertLink, badge, blank, facts, quotes, section } from "../parts/common.js";
import { link } from "../route.js";
import { t } from "../words.js";

const LIMIT = 60;

export async function alertsPage({ at }) {
  const alerts = await get("alerts", { at, limit: LIMIT });
  if (!alerts.length) return blank(t("noAlerts"));
  const dayOf = (alert) => alert.at.slice(0, 10);
  const days = [...new Set(alerts.map(dayOf))].map((day) =>
    alerts.filter((alert) => dayOf(alert) === day),
  );
  const earlier = link({ page: "alerts", at: alerts.at(-1).at });
  const content = h(
    "div.log",
    days.map((same) => {
      const time = wall(same[0].at);
      return section(fullDay(time), h("ol", same.map(entry)), weekday(time));
    }),
    alerts.length === LIMIT &&
      h("a.button", { href: earlier, onclick: () => scrollTo(0, 0) }, t("earlier")),
  );
  return { title: t("alerts"), content };
}

const entry = (alert) =>
  h(
    "li",
    h("time", { datetime: alert.at }, clock(wall(alert.at))),
    h(
      "div",
      facts(
        badge(alert.kind),
        ...alert.watchlists,
        t("articles", number(alert.article_count)),
        alert.terms.slice(0, 4).join(" / "),
      ),
      h("h3", h("a.stop", { href: alertLink(alert) }, alert.label)),
      quotes(alert.links.slice(-2)),
    ),
  );
