// Any word: why it is or is not hot, its articles over time, its events and its sources.

import { find } from "../api.js";
import { h } from "../dom.js";
import { moment, number, spacingOf } from "../format.js";
import { offsetOf } from "../parts/articles.js";
import { barChart, rankChart } from "../parts/charts.js";
import { facts, figures, quotes, section } from "../parts/common.js";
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
import { termLink, topicLink } from "../route.js";
import { t } from "../words.js";

export async function termPage({ subject, at }, { status, hours }) {
  const path = `terms/${encodeURIComponent(subject)}`;
  const [life, page] = await Promise.all([
    find(path, { at }),
    find(`${path}/articles`, { at, offset: offsetOf("articles"), limit: PAGE_SIZE }),
  ]);
  if (!life) return null;
  const { verdict, points, topics, coverage } = life;
  const standing = life.standing?.at === verdict.at ? life.standing : null;
  const last = !verdict.rank && points.at(-1);
  const examples = page.total ? [] : (standing?.examples ?? []);
  const content = h(
    "div.page",
    h(
      "header.title",
      facts(
        placeBadge(verdict),
        t("asOf", moment(verdict.at)),
        last &&
          h("a", { href: termLink(subject, last.at) }, t("lastListed", moment(last.at), last.rank)),
      ),
      h("h1.word", verdict.word),
    ),
    h(
      "div.body",
      section(t(verdict.rank ? "whyHot" : "whyNot"), why(verdict, standing, topics)),
      volumeSection(coverage),
      standing && windows(standing, status.window_hours / 24),
      examples.length > 0 && section(t("examples"), quotes(examples)),
    ),
    h(
      "div.side",
      points.length > 0 && section(t("ranks"), rankChart(points, verdict.at, spacingOf(hours))),
      topicsSection(topics, coverage),
      sourcesSection(coverage),
    ),
    articlesSection(page, [subject]),
  );
  return { title: verdict.word, content };
}

function why(verdict, standing, topics) {
  const { rank, reason, articles, expected, estimated, from_archive, topic_id } = verdict;
  const topic = reason !== "absent" && topics.find(({ id }) => id === topic_id);
  const compared = articles > 0 && expected != null;
  const rows = [
    [t("actual"), articles],
    [t("expected"), expected, estimated && t("estimate")],
  ];
  const shown = (value, row) => approximately(value, estimated && row > 0);
  return [
    h(
      "p.verdict",
      reasonText(verdict),
      articles > 0 && t(from_archive ? "inLeads" : "inArticles", number(articles)),
      compared && t("expectation", approximately(expected, estimated)),
    ),
    topic && h("p.pointer", t("inTopic"), h("a", { href: topicLink(topic.id) }, topic.label)),
    compared && barChart(rows, 0, shown),
    rank &&
      figures([
        ["timeFactor", standing.term.time_factor, "timeFactorHint"],
        ["attentionFactor", standing.term.attention_factor, "attentionFactorHint"],
        ["score", standing.term.score, "scoreHint"],
      ]),
  ];
}

function windows({ term, window_sizes }, days) {
  const rows = term.counts.map((count, index) => {
    const [back, size] = [term.counts.length - 1 - index, window_sizes[index]];
    const label = back ? t("daysBefore", back * days, (back + 1) * days) : t("lastDays", days);
    return [label, count, size > 0 && t("shareOf", number(size), number((100 * count) / size))];
  });
  const shown = (count) => approximately(count, term.estimated);
  return section(
    t("windows"),
    barChart(rows, rows.length - 1, shown),
    term.estimated && t("estimates"),
  );
}
