// Small pieces that several pages use.

import { h, outside } from "../dom.js";
import { moment, number } from "../format.js";
import { link, termLink, topicLink } from "../route.js";
import { t } from "../words.js";

/** A page that has only a message. */
export const blank = (title, ...rest) => ({
  title,
  content: h(
    "div.blank",
    h("h1", title),
    rest.map((one) => h("p", one)),
  ),
});

export const heading = (title, note) =>
  h("header.heading", h("h2", title), note && h("span", note));

export const section = (title, content, note) => h("section", heading(title, note), content);

export const badge = (name) => h(`span.badge.${name}`, t(name));

export const stageOf = (topic) => badge(topic.period.end ? "ended" : topic.stage);

export const chips = (terms, href = termLink) =>
  h(
    "p.chips",
    terms.map((term) => h("a", { href: href(term) }, term)),
  );

/** Links to a word's page if it is on the hot list, and otherwise to a search for it. */
export const wordLink = (listed) => (word) =>
  listed.includes(word) ? termLink(word) : link({ page: "search", subject: word });

export const facts = (...items) =>
  h(
    "p.facts",
    items.filter(Boolean).map((item) => h("span", item)),
  );

export const figures = (rows) =>
  h(
    "dl.figures",
    rows
      .filter(([, value]) => value != null)
      .map(([name, value, hint]) =>
        h("div", h("dt", t(name)), h("dd", number(value)), hint && h("dd.hint", t(hint))),
      ),
  );

/** Real sentences, each with its source and a link to its article. */
export const quotes = (sentences) =>
  h(
    "ul.quotes",
    sentences.map(({ text, url, source, published_at }) =>
      h(
        "li",
        outside(url, text),
        h("cite", [source, published_at && moment(published_at)].filter(Boolean).join(" · ")),
      ),
    ),
  );

export const topicList = (briefs) =>
  h(
    "ul.rows",
    briefs.map(({ id, at, label, article_count, rank }) =>
      h(
        "li",
        h("a.stop", { href: topicLink(id, at) }, label),
        facts(moment(at), t("articles", number(article_count)), t("place", rank)),
      ),
    ),
  );

export const alertLink = (alert) =>
  alert.topic_id
    ? topicLink(alert.topic_id, alert.at)
    : link({ page: "search", subject: alert.terms[0] ?? alert.label });

export const alertList = (alerts) =>
  h(
    "ul.rows.compact",
    alerts.map((alert) =>
      h(
        "li",
        facts(badge(alert.kind), moment(alert.at)),
        h("a", { href: alertLink(alert) }, alert.label),
      ),
    ),
  );
