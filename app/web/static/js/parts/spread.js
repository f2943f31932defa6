// How a story spread: its sources in order of arrival, and the posts and accounts that carried it.

import { h } from "../dom.js";
import { moment, number } from "../format.js";
import { t } from "../words.js";
import { articleList } from "./articles.js";
import { facts, section } from "./common.js";

const SOURCES_SHOWN = 12;

/** `filter(name, value, content)` is a link that narrows the list of articles. */
export function spreadSections({ first, sources, source_count, posts, accounts }, filter, isPast) {
  const latest = isPast && t("latestCounts");
  const some = source_count > sources.length && t("firstOf", sources.length, source_count);
  return [
    sources.length > 0 && section(t("arrivals"), arrivals(sources, first, filter), some),
    posts.length > 0 && section(t("leadingPosts"), articleList(posts), latest),
    accounts.length > 0 && section(t("leadingAccounts"), accountList(accounts, filter), latest),
  ];
}

function arrivals(sources, first, filter) {
  const most = Math.max(...sources.map(({ articles }) => articles));
  const list = (some) =>
    h(
      "ol.arrivals",
      some.map(({ source, articles, first: own }) =>
        h(
          "li",
          { "data-key": source, style: { "--share": articles / most } },
          filter("source", source, source),
          h("b", t("articles", number(articles))),
          facts(
            moment(own.published_at),
            first && (own.id === first.id ? t("firstReport") : delay(first, own)),
          ),
        ),
      ),
    );
  const others = sources.slice(SOURCES_SHOWN);
  return [
    list(sources.slice(0, SOURCES_SHOWN)),
    others.length > 0 && h("details.more", h("summary", t("more", others.length)), list(others)),
  ];
}

function delay(first, article) {
  const minutes = Math.floor(
    (Date.parse(article.published_at) - Date.parse(first.published_at)) / 6e4,
  );
  if (minutes < 120) return t("minutesLater", minutes);
  const hours = Math.floor(minutes / 60);
  return hours < 48 ? t("hoursLater", hours) : t("daysLater", Math.floor(hours / 24));
}

const accountList = (accounts, filter) =>
  h(
    "ol.rows.compact",
    accounts.map(({ id, followers, posts, participants, first_at }) =>
      h(
        "li",
        { "data-key": id },
        filter("author", id, `@${id}`),
        facts(
          moment(first_at),
          followers && t("followers", number(followers)),
          t("posts", number(posts)),
          participants && t("participants", number(participants)),
        ),
      ),
    ),
  );
