// The front page: the hot terms beside the events that they name.

import { find, get } from "../api.js";
import { h } from "../dom.js";
import { HOUR, clock, fullDay, moment, number, wall, weekday, zone } from "../format.js";
import { card } from "../parts/card.js";
import { sparkline } from "../parts/charts.js";
import { alertList, blank, chips, facts, section } from "../parts/common.js";
import { reportButtons } from "../parts/reports.js";
import { link, termLink, watchlistLink } from "../route.js";
import { t } from "../words.js";

export async function boardPage({ at }, { status, hours }) {
  const now = await find("terms", { at });
  if (!now) return blank(t("beforeHistory", moment(status.first_at)));
  const [{ topics }, outlines, before, alerts, watchlists] = await Promise.all([
    get("topics", { at: now.at }),
    get("outlines", { at: now.at }),
    find("terms", { at: new Date(Date.parse(now.at) - HOUR).toISOString() }),
    get("alerts", { at: now.at, limit: 4 }),
    get("watchlists"),
  ]);
  if (!now.terms.length && !topics.length) return quiet(now, hours);
  const terms = h(
    "ol.terms",
    now.terms.map((term, index) => termRow(term, index, before, topics)),
  );
  const cards = h(
    "div.cards",
    topics.map((topic, index) => card(topic, index, outlines[index])),
  );
  const names = watchlists.map(({ name }) => name);
  const allAlerts = h("a", { href: link({ page: "alerts" }) }, t("all"));
  return {
    title: now.terms[0]?.term ?? t("board"),
    content: [
      dateline(now, status),
      h(
        "div.board",
        h(
          "div.rail",
          section(t("hotTerms"), terms, before && t("changeHint", moment(before.at))),
          alerts.length > 0 && section(t("latestAlerts"), alertList(alerts), allAlerts),
          names.length > 0 && section(t("watchlists"), chips(names, watchlistLink)),
        ),
        section(t("hotTopics"), cards),
      ),
    ],
  };
}

function dateline({ at, articles, history_hours }, status) {
  const warming = !status.warming_up && history_hours <= status.window_hours;
  const time = wall(at);
  return h(
    "header.dateline",
    h("h1", h("time", { datetime: at }, clock(time)), fullDay(time)),
    facts(
      weekday(time),
      zone(at),
      t("dayArticles", number(articles)),
      status.fiction && h("span.badge", t("fiction")),
      warming && h("span.badge.mature", t("warmingThen")),
    ),
    reportButtons({ at }),
  );
}

function quiet({ at, articles }, hours) {
  const last = hours.findLast((hour) => hour.heat > 0 && Date.parse(hour.at) < Date.parse(at));
  const way = last ? [h("a.button", { href: link({ at: last.at }) }, t("lastHot"))] : [];
  return blank(t("quiet"), t("quietHint", articles), ...way);
}

function termRow(term, index, before, topics) {
  const topic = topics.find(({ id }) => id === term.topic_id);
  return h(
    "li",
    { "data-key": term.term },
    h(
      "a.stop",
      { href: termLink(term.term), title: topic?.label },
      h("span.rank", index + 1),
      h(
        "span.name",
        h("b", term.term),
        h("small", topic?.label ?? t("articles", number(term.articles))),
      ),
      topic
        ? sparkline(topic.timeline.counts, topic.stage)
        : sparkline(
            term.counts,
            "growth",
            term.counts.length,
            t(term.estimated ? "estimates" : "windows"),
          ),
      before && change(term, index, before.terms),
    ),
  );
}

/** A story keeps its place in the comparison when it finds a better name. */
function change({ term, topic_id }, index, earlier) {
  let was = earlier.findIndex((old) => old.term === term);
  if (was < 0 && topic_id) was = earlier.findIndex((old) => old.topic_id === topic_id);
  if (was < 0) return h("span.change.new", t("entered"));
  const [way, steps] = [was > index ? "up" : was < index ? "down" : "same", Math.abs(was - index)];
  return h(`span.change.${way}`, { role: "img", "aria-label": t(way, steps) }, steps || "");
}
