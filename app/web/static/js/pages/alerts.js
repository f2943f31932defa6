// The alerts, day by day, of any kind and watchlist or of one.

import { get } from "../api.js";
import { h, outside } from "../dom.js";
import { clock, fullDay, number, wall, weekday } from "../format.js";
import { alertLink, badge, facts, quotes, section } from "../parts/common.js";
import { link, watchlistLink } from "../route.js";
import { leadsTo } from "../scrolling.js";
import { t } from "../words.js";

const LIMIT = 60;
const KINDS = ["burst", "escalation", "watch"];

export async function alertsPage({ at, before, kind, watchlist }, { status }) {
  const [found, watchlists] = await Promise.all([
    get("alerts", { at, before, kind, watchlist, limit: LIMIT + 1 }),
    get("watchlists"),
  ]);
  const alerts = found.slice(0, LIMIT);
  const address = (changes) => link({ page: "alerts", kind, watchlist, ...changes });
  const choices = (name, chosen, options) =>
    h(
      "div",
      { role: "group", "aria-label": t(name) },
      h("span", t(name)),
      [[undefined, t("all")], ...options].map(([value, label]) =>
        h(
          "a.button",
          { href: address({ [name]: value }), "aria-current": value === chosen && "true" },
          label,
        ),
      ),
    );
  const dayOf = (alert) => alert.at.slice(0, 10);
  const days = [...new Set(alerts.map(dayOf))].map((day) =>
    alerts.filter((alert) => dayOf(alert) === day),
  );
  const content = h(
    "div.log",
    { id: "log" },
    h(
      "div.controls",
      choices(
        "kind",
        kind,
        KINDS.map((one) => [one, t(one)]),
      ),
      watchlists.length > 0 &&
        choices(
          "watchlist",
          watchlist,
          watchlists.map(({ name }) => [name, name]),
        ),
      watchlist && h("a.pointer", { href: watchlistLink(watchlist) }, t("itsPage", watchlist)),
    ),
    !alerts.length &&
      h(
        "div.blank",
        h("h1", t(kind || watchlist || before ? "noSuchAlerts" : "noAlerts")),
        status.alerts_held_back && h("p", t("heldBackNotice")),
      ),
    days.map((same) => {
      const time = wall(same[0].at);
      return section(fullDay(time), h("ol", same.map(entry)), weekday(time));
    }),
    found.length > LIMIT &&
      h(
        "a.button",
        { href: address({ before: alerts.at(-1).id }), onclick: leadsTo("log") },
        t("earlier"),
      ),
  );
  return { title: t("alerts"), content };
}

function entry(alert) {
  const own = alert.links.find(({ text }) => text.includes(alert.label.replace(/…$/, "")));
  const others = alert.links.filter((one) => one !== own).slice(-2);
  return h(
    "li",
    { "data-key": alert.id },
    h("time", { datetime: alert.at }, clock(wall(alert.at))),
    h(
      "div",
      facts(
        badge(alert.kind),
        ...alert.watchlists.map((name) => h("a", { href: watchlistLink(name, alert.at) }, name)),
        t("dayArticles", number(alert.article_count)),
        alert.terms.slice(0, 4).join(" / "),
      ),
      h(
        "h3",
        h("a.stop", { href: alertLink(alert) }, alert.label),
        own && h("cite", outside(own.url, own.source || t("original"))),
      ),
      quotes(others),
    ),
  );
}
