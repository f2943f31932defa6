// One watchlist: how each of its words stands, and the articles, events and alerts of them all.

import { find, get } from "../api.js";
import { h } from "../dom.js";
import { moment, number } from "../format.js";
import { offsetOf } from "../parts/articles.js";
import { alertList, facts, section } from "../parts/common.js";
import {
  PAGE_SIZE,
  approximately,
  articlesSection,
  placeBadge,
  reasonText,
  sourcesSection,
  topicsSection,
  volumeSection,
} from "../parts/coverage.js";
import { link, termLink } from "../route.js";
import { t } from "../words.js";

export async function watchlistPage({ subject, at }) {
  const path = `watchlists/${encodeURIComponent(subject)}`;
  const [life, page, alerts] = await Promise.all([
    find(path, { at }),
    find(`${path}/articles`, { at, offset: offsetOf("articles"), limit: PAGE_SIZE }),
    get("alerts", { at, watchlist: subject, limit: 5 }),
  ]);
  if (!life) return null;
  const { name, verdicts, topics, coverage } = life;
  const allAlerts = h("a", { href: link({ page: "alerts", watchlist: name }) }, t("all"));
  const content = h(
    "div.page",
    h(
      "header.title",
      facts(
        h("span.badge.watch", t("watchlist")),
        verdicts[0] && t("asOf", moment(verdicts[0].at)),
      ),
      h("h1.word", name),
    ),
    h(
      "div.body",
      section(t("itsWords"), h("ul.rows", verdicts.map(wordRow))),
      volumeSection(coverage),
    ),
    h(
      "div.side",
      alerts.length > 0 && section(t("latestAlerts"), alertList(alerts), allAlerts),
      topicsSection(topics, coverage),
      sourcesSection(coverage),
    ),
    articlesSection(
      page,
      verdicts.map(({ word }) => word),
    ),
  );
  return { title: name, content };
}

const wordRow = (verdict) =>
  h(
    "li",
    { "data-key": verdict.word },
    h("a.stop", { href: termLink(verdict.word) }, verdict.word),
    facts(
      placeBadge(verdict),
      verdict.articles > 0 && t("dayArticles", number(verdict.articles)),
      verdict.articles > 0 &&
        verdict.expected != null &&
        `${t("expected")} ${approximately(verdict.expected, verdict.estimated)}`,
      !verdict.rank && reasonText(verdict),
    ),
  );
