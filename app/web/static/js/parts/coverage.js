// What the pages of a word and of a watchlist share.

import { h } from "../dom.js";
import { exact, number } from "../format.js";
import { t } from "../words.js";
import { articleList, pager } from "./articles.js";
import { barChart, timelineChart } from "./charts.js";
import { listSection, section, topicList } from "./common.js";

export const PAGE_SIZE = 30;

export const placeBadge = ({ rank }) =>
  rank ? h("span.badge.growth", t("place", rank)) : h("span.badge", t("notListed"));

export const reasonText = ({ reason, rank, from_archive }) =>
  t(reason === "absent" && from_archive ? "absentFromLeads" : `${reason}Reason`, rank);

export const approximately = (value, estimated) => `${estimated ? "≈" : ""}${number(value)}`;

export const volumeSection = ({ total, timeline }) =>
  total > 0 && section(t("overTime"), timelineChart(timeline), t("inArchive", exact(total)));

export const topicsSection = (topics, { topics: counts }) =>
  topics.length > 0 && section(t("itsTopics"), topicList(topics, { counts }));

export function sourcesSection({ sources, sampled, total }) {
  const rows = Object.entries(sources).slice(0, 10);
  const note = sampled < total && t("amongNewest", exact(sampled));
  return rows.length > 0 && section(t("mainSources"), barChart(rows), note);
}

export const articlesSection = ({ articles, total }, words) =>
  total > 0 &&
  listSection(
    "articles",
    t("allArticles"),
    [articleList(articles, { words, linkTopics: true }), pager("articles", total, PAGE_SIZE)],
    t("newestFirst", exact(total)),
  );
