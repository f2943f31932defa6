// One term: why it is hot, and when it has been.

import { find } from "../api.js";
import { h } from "../dom.js";
import { moment, number, spacingOf } from "../format.js";
import { barChart, rankChart } from "../parts/charts.js";
import { facts, figures, quotes, section, topicList } from "../parts/common.js";
import { t } from "../words.js";

export async function termPage({ subject, at }, { status, hours }) {
  const [life, hot] = await Promise.all([
    find(`terms/${encodeURIComponent(subject)}`, { at }),
    find("terms", { at }),
  ]);
  if (!life) return null;
  const { standing, points, topics } = life;
  const { term, rank, examples } = standing;
  const content = h(
    "div.page",
    h(
      "header.title",
      facts(
        h(rank ? "span.badge.growth" : "span.badge", rank ? t("place", rank) : t("notListed")),
        t("asOf", moment(standing.at)),
        standing.at !== hot?.at && t("notThen"),
      ),
      h("h1.word", term.term),
    ),
    h(
      "div.body",
      section(t(rank ? "whyHot" : "howItStands"), why(standing)),
      section(t("windows"), windows(standing, status.window_hours / 24)),
      examples.length > 0 && section(t("examples"), quotes(examples)),
    ),
    h(
      "div.side",
      points.length > 0 && section(t("ranks"), rankChart(points, standing.at, spacingOf(hours))),
      topics.length > 0 && section(t("itsTopics"), topicList(topics)),
    ),
  );
  return { title: term.term, content };
}

const why = ({ term, rank }) => [
  h("p.verdict", t("verdict", number(term.articles), number(term.expected))),
  barChart(
    [
      [t("actual"), term.articles],
      [t("expected"), term.expected],
    ],
    0,
  ),
  rank &&
    figures([
      ["timeFactor", term.time_factor, "timeFactorHint"],
      ["attentionFactor", term.attention_factor, "attentionFactorHint"],
      ["score", term.score, "scoreHint"],
    ]),
];

function windows({ term, window_sizes }, days) {
  const rows = term.counts.map((count, index) => {
    const [back, size] = [term.counts.length - 1 - index, window_sizes[index]];
    const label = back ? t("daysBefore", back * days, (back + 1) * days) : t("lastDays", days);
    return [label, count, size > 0 && t("shareOf", number(size), number((100 * count) / size))];
  });
  return barChart(rows, rows.length - 1);
}
