// Small pieces that several pages use.

import { h, outside } from "../dom.js";
import { moment, number } from "../format.js";
import { termLink, topicLink } from "../route.js";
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

export const section = (title, content, note) =>
  h("section", { "data-key": title }, heading(title, note), content);

/** A section with pages. Its `id` is the parameter that holds the offset. */
export const listSection = (id, title, content, note) =>
  h("section", { id }, heading(title, note), content);

export const badge = (name) => h(`span.badge.${name}`, t(name));

/** Old history names only the first twenty sources. */
export function sourceCount({ source_count, sources }) {
  const named = Object.keys(sources).length;
  return source_count ?? (named < 20 ? named : `${named}+`);
}

export const chips = (terms, href = termLink) =>
  h(
    "p.chips",
    terms.map((term) => h("a", { href: href(term) }, term)),
  );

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
        h(
          "div",
          h("dt", t(name)),
          h("dd", typeof value === "string" ? value : number(value)),
          hint && h("dd.hint", t(hint)),
        ),
      ),
  );

/** Real sentences, each with its source and a link to its article. */
export const quotes = (sentences) =>
  h(
    "ul.quotes",
    sentences.map(({ text, url, source, published_at }) =>
      h(
        "li",
        { "data-key": text },
        outside(url, text),
        h("cite", [source, published_at && moment(published_at)].filter(Boolean).join(" · ")),
      ),
    ),
  );

const TOPICS_SHOWN = 8;

/** `counts` are how many articles of each event hold the word that the page is about. */
export function topicList(briefs, { counts = {} } = {}) {
  const list = (some) =>
    h(
      "ul.rows",
      some.map(({ id, at, label, rank }) =>
        h(
          "li",
          { "data-key": id },
          h("a.stop", { href: topicLink(id) }, label),
          facts(
            rank ? t("hottestAt", moment(at), rank) : moment(at),
            counts[id] && t("mentions", number(counts[id])),
          ),
        ),
      ),
    );
  const others = briefs.slice(TOPICS_SHOWN);
  return [
    list(briefs.slice(0, TOPICS_SHOWN)),
    others.length > 0 && h("details.more", h("summary", t("more", others.length)), list(others)),
  ];
}

export const alertLink = ({ topic_id, terms, label, at }) =>
  topic_id ? topicLink(topic_id, at) : termLink(terms[0] ?? label, at);

export const alertList = (alerts) =>
  h(
    "ul.rows.compact",
    alerts.map((alert) =>
      h(
        "li",
        { "data-key": alert.id },
        facts(badge(alert.kind), moment(alert.at)),
        h("a", { href: alertLink(alert) }, alert.label),
      ),
    ),
  );
