// The terms and events of the whole history that hold some words.

import { find, get } from "../api.js";
import { h } from "../dom.js";
import { moment } from "../format.js";
import { facts, section, topicList } from "../parts/common.js";
import { termLink } from "../route.js";
import { t } from "../words.js";

export async function searchPage({ subject }) {
  const [{ terms, topics }, word] = await Promise.all([
    get("search", { q: subject }),
    find(`terms/${encodeURIComponent(subject)}`),
  ]);
  const termList = h(
    "ul.rows",
    terms.map(({ term, at, rank }) =>
      h(
        "li",
        h("a.stop", { href: termLink(term, at) }, term),
        facts(moment(at), `${t("bestRank")} ${rank}`),
      ),
    ),
  );
  const content = h(
    "div.page",
    h(
      "header.title",
      h("h1", t("results", subject)),
      word && h("p", h("a.button", { href: termLink(subject, null) }, t("lookUp", subject))),
    ),
    h(
      "div.body",
      section(t("hotTopics"), topics.length ? topicList(topics) : h("p.verdict", t("noResults"))),
    ),
    h("div.side", terms.length > 0 && section(t("hotTerms"), termList)),
  );
  return { title: subject, content };
}
