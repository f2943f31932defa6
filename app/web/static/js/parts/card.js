// A topic on the front page.

import { h, outside } from "../dom.js";
import { number, total } from "../format.js";
import { topicLink } from "../route.js";
import { t } from "../words.js";
import { sparkline } from "./charts.js";
import { badge, chips, facts, quotes, sourceCount } from "./common.js";
import { shortOutline } from "./outline.js";

const CHIP_EMS = 16;

export function card(topic, index, outline) {
  const sources = sourceCount(topic);
  const sentences = topic.summary.filter(({ text }) => text !== topic.label);
  // The leading card also tells the latest; the others link to it.
  const shown = index
    ? sentences.slice(0, 1)
    : [...new Set([...sentences.slice(0, 1), ...sentences.slice(-2)])];
  return h(
    "article.card",
    { "data-key": topic.id },
    h(
      "header",
      h("span.rank", index + 1),
      badge(topic.stage),
      facts(
        outline.articles > topic.article_count
          ? t("articlesOfAll", number(topic.article_count), number(outline.articles))
          : t("articles", number(topic.article_count)),
        sources && t("sources", sources),
        topic.participants && t("participants", number(topic.participants)),
      ),
    ),
    h("h3", h("a.stop", { href: topicLink(topic.id) }, topic.label)),
    h("div.gist", quotes(shown), otherSources(topic.summary, shown)),
    shortOutline(outline, topic.timeline),
    h("div.trend", sparkline(topic.timeline.counts, topic.stage)),
    chips(index ? fitting(topic.terms) : topic.terms),
  );
}

/** A link to the newest article of each source that the card does not quote. */
function otherSources(summary, shown) {
  const unquoted = summary.filter(({ url }) => url && !shown.some((quoted) => quoted.url === url));
  const bySource = new Map(unquoted.map(({ source, url }) => [source || t("original"), url]));
  return (
    bySource.size > 0 &&
    facts(t("seeAlso"), ...[...bySource].map(([source, url]) => outside(url, source)))
  );
}

/** The first names, as many as make one line. */
function fitting(terms) {
  const width = (term) => 2 + term.length - 0.45 * (term.match(/[ -~]/g)?.length ?? 0);
  return terms.filter(
    (_, index) => !index || total(terms.slice(0, index + 1).map(width)) <= CHIP_EMS,
  );
}
