// Articles from the archive, and the pages of any long list.

import { h, outside } from "../dom.js";
import { exact, moment, number } from "../format.js";
import { currentRoute, link, topicLink } from "../route.js";
import { leadsTo } from "../scrolling.js";
import { t } from "../words.js";
import { facts } from "./common.js";

const BEFORE_MATCH = 20; // characters

/** `first` is the id of a first report. With `words`, a lead that has one of them is shown too. */
export const articleList = (articles, { first, words, linkTopics } = {}) =>
  h(
    "ol.rows.articles",
    articles.map((article) =>
      h(
        "li",
        { "data-key": article.id },
        facts(
          article.id === first && h("span.badge.growth", t("firstReport")),
          h("time", { datetime: article.published_at }, moment(article.published_at)),
          article.source,
          article.author?.id && `@${article.author.id}`,
          article.participants && t("participants", number(article.participants)),
          linkTopics &&
            article.topic_id &&
            h("a", { href: topicLink(article.topic_id) }, t("itsTopic")),
        ),
        outside(article.url, article.title),
        words && excerpt(article, words),
      ),
    ),
  );

/** The server compares more loosely, so where no word is found here the lead starts at its start. */
function excerpt({ title, lead }, words) {
  if (!lead || words.some((word) => placeIn(title, word) >= 0)) return null;
  const word = words.find((one) => placeIn(lead, one) >= 0);
  if (!word) return h("p.excerpt", lead);
  const [start, end] = [placeIn(lead, word), placeIn(lead, word) + word.length];
  const before = [...lead.slice(0, start)];
  return h(
    "p.excerpt",
    before.length > BEFORE_MATCH && "…",
    before.slice(-BEFORE_MATCH).join(""),
    h("mark", lead.slice(start, end)),
    lead.slice(end),
  );
}

/** Where a text has a word. Latin letters match only as whole words. */
function placeIn(text, word) {
  const literal = word.replace(/[^\p{L}\p{N}]/gu, (mark) => `\\u{${mark.codePointAt().toString(16)}}`);
  const before = /^[a-z]/i.test(word) ? "(?<![a-z])" : "";
  const after = /[a-z]$/i.test(word) ? "(?![a-z])" : "";
  return text.search(new RegExp(before + literal + after, "iu"));
}

/** Links to the pages around this one. The parameter `name` holds the offset, and is the list's id. */
export function pager(name, total, size) {
  const offset = offsetOf(name);
  if (!offset && total <= size) return null;
  const last = Math.max(0, Math.floor((total - 1) / size) * size);
  const to = (label, start, isThere) =>
    isThere &&
    h(
      "a.button",
      {
        "data-key": label,
        href: link({ ...currentRoute(), [name]: start }),
        onclick: leadsTo(name),
      },
      t(label),
    );
  const end = Math.min(offset + size, total);
  return h(
    "nav.pager",
    offset < total && h("span", t("range", exact(offset + 1), exact(end), exact(total))),
    to("previous", Math.min(last, Math.max(0, offset - size)), offset > 0),
    to("next", end, end < total),
    to("last", last, end < last),
  );
}

export const offsetOf = (name) => Math.max(0, parseInt(currentRoute()[name]) || 0);
