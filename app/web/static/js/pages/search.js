// The events, terms and articles of the whole history that hold some words.

import { get } from "../api.js";
import { h } from "../dom.js";
import { exact, moment } from "../format.js";
import { articleList, offsetOf, pager } from "../parts/articles.js";
import { facts, listSection, topicList } from "../parts/common.js";
import { reportButtons } from "../parts/reports.js";
import { termLink } from "../route.js";
import { t } from "../words.js";

const SIZES = { topics: 8, terms: 8, articles: 30 };

export async function searchPage({ subject }) {
  // Each list has its own pages, and lists that start at the same offset share a request.
  const offsets = [...new Set(Object.keys(SIZES).map(offsetOf))];
  const answers = await Promise.all(
    offsets.map((offset) => get("search", { q: subject, offset, limit: SIZES.articles })),
  );
  const { totals } = answers[0];
  const list = (name, title, draw) => {
    const found = answers[offsets.indexOf(offsetOf(name))][name].slice(0, SIZES[name]);
    const content = [draw(found), pager(name, totals[name], SIZES[name])];
    return (
      totals[name] > 0 && listSection(name, t(title), content, t("inAll", exact(totals[name])))
    );
  };
  const words = subject.split(/[\s"“”#]+/).filter(Boolean);
  const word = words.join(" ");
  const content = h(
    "div.page.results",
    h(
      "header.title",
      h("h1", t("results", subject)),
      !Object.values(totals).some(Boolean) && h("p.verdict", t("noResults")),
      word && h("p", h("a.button", { href: termLink(word) }, t("lookUp"))),
      totals.articles > 0 && reportButtons({ query: subject }),
    ),
    h("div.side", list("topics", "hotTopics", topicList), list("terms", "hotTerms", termList)),
    list("articles", "allArticles", (found) => articleList(found, { words, linkTopics: true })),
  );
  return { title: subject, content };
}

const termList = (terms) =>
  h(
    "ul.rows",
    terms.map(({ term, at, rank }) =>
      h(
        "li",
        { "data-key": term },
        h("a.stop", { href: termLink(term) }, term),
        facts(t("lastOnList", moment(at)), `${t("bestRank")} ${rank}`),
      ),
    ),
  );
