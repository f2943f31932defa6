// One event: its timeline, summary and aspects, and how it went on the hot list.

import { find } from "../api.js";
import { h } from "../dom.js";
import { HOUR, hourly, isBy, moment, number, spacingOf } from "../format.js";
import { barChart, rankChart, timelineChart } from "../parts/charts.js";
import {
  alertList,
  badge,
  chips,
  facts,
  figures,
  quotes,
  section,
  stageOf,
  wordLink,
} from "../parts/common.js";
import { topicLink } from "../route.js";
import { t } from "../words.js";

const TURNS = 8;

export async function topicPage({ subject, at }, { hours }) {
  const [life, hot] = await Promise.all([
    find(`topics/${encodeURIComponent(subject)}`, { at }),
    find("terms", { at }),
  ]);
  if (!life) return null;
  const { topic, points, alerts } = life;
  const point = points.findLast((one) => !at || isBy(one.at, at)) ?? points[0];
  const toWord = wordLink(hot?.terms.map(({ term }) => term) ?? []);
  const spacing = spacingOf(hours);
  const sources = Object.entries(topic.sources);
  const { start, end } = topic.period;
  const content = h(
    "div.page",
    h(
      "header.title",
      facts(
        stageOf(topic),
        point && !end && t("place", point.rank),
        point && t("asOf", moment(point.at)),
        ...lineage(topic),
      ),
      h("h1", topic.label),
      chips(topic.terms, toWord),
      figures([
        ["dayCount", topic.article_count],
        ["sourceCount", sources.length || null],
        ["participantCount", topic.participants],
        ["bestRank", point && Math.min(...points.map(({ rank }) => rank))],
        ["hoursListed", (hourly(points).length * spacing) / HOUR],
      ]),
    ),
    h(
      "div.body",
      section(
        t("timeline"),
        timelineChart(topic),
        end ? t("period", moment(start), moment(end)) : t("ongoing", moment(start)),
      ),
      section(t("summary"), quotes(topic.summary)),
      topic.aspects.length > 0 && section(t("aspects"), aspects(topic, toWord)),
    ),
    h(
      "div.side",
      point && section(t("ranks"), rankChart(points, point.at, spacing)),
      point && section(t("course"), course(topic, points)),
      sources.length > 0 && section(t("sourceCount"), barChart(sources.slice(0, 10))),
      alerts.length > 0 && section(t("alerts"), alertList(alerts)),
    ),
  );
  return { title: topic.label, content };
}

const lineage = ({ merged_from, split_from }) => [
  ...merged_from.slice(-2).map((id) => h("a", { href: topicLink(id) }, t("mergedFrom"))),
  split_from && h("a", { href: topicLink(split_from) }, t("splitFrom")),
];

const aspects = (topic, toWord) =>
  h(
    "ul.aspects",
    topic.aspects.map(({ label, terms, article_count }) =>
      h(
        "li",
        { style: { "--share": article_count / topic.article_count } },
        h("b", t("articles", number(article_count))),
        h("h3", label),
        chips(terms, toWord),
      ),
    ),
  );

/** The headlines that have stood for the event, from its first to its last. */
function course(topic, points) {
  const firsts = new Map();
  for (const point of points) if (!firsts.has(point.label)) firsts.set(point.label, point);
  const stride = Math.ceil(firsts.size / TURNS);
  const turns = [...firsts.values()].filter(
    ({ label }, index) =>
      index % stride === 0 || index === firsts.size - 1 || label === topic.label,
  );
  return h(
    "ol.course",
    turns.map(({ at, stage, label, article_count }) =>
      h(
        "li",
        { "aria-current": label === topic.label && "true" },
        facts(moment(at), badge(stage), t("articles", number(article_count))),
        h("a.stop", { href: topicLink(topic.id, at) }, label),
      ),
    ),
  );
}
