// One event: its whole life up to the time looked at, and every article of it.

import { find } from "../api.js";
import { h, outside } from "../dom.js";
import { exact, moment, number, spacingOf } from "../format.js";
import { articleList, offsetOf, pager } from "../parts/articles.js";
import { barChart, rankChart, timelineChart } from "../parts/charts.js";
import {
  alertList,
  badge,
  blank,
  chips,
  facts,
  figures,
  listSection,
  quotes,
  section,
  sourceCount,
} from "../parts/common.js";
import { firstReport, hoursListed, spellText } from "../parts/outline.js";
import { reportButtons } from "../parts/reports.js";
import { spreadSections } from "../parts/spread.js";
import { link, topicLink } from "../route.js";
import { leadsTo } from "../scrolling.js";
import { t } from "../words.js";

const TURNS = 8;
const PAGE_SIZE = 100;

export async function topicPage({ subject, at, source, author, aspect }, { status, hours }) {
  const [path, chosen] = [`topics/${encodeURIComponent(subject)}`, { source, author, aspect }];
  const [life, spread, page] = await Promise.all([
    find(path, { at }),
    find(`${path}/spread`, { at }),
    find(`${path}/articles`, { at, ...chosen, offset: offsetOf("articles"), limit: PAGE_SIZE }),
  ]);
  if (!life) return at ? notYet(await find(path)) : null;
  const { topic, rank, outline, points, alerts } = life;
  // An event that has left the list has only its last few articles, so it is told at its hottest.
  const told = rank ? topic : life.peak;
  const atPeak = !rank && t("atItsPeak");
  const filter = (name, value, content) =>
    h(
      "a.filter",
      {
        href: link({ page: "topic", subject, [name]: chosen[name] === value ? null : value }),
        "aria-current": chosen[name] === value && "true",
        onclick: leadsTo("articles"),
      },
      content,
    );
  const sources = Object.entries(told.sources).slice(0, 10);
  const content = h(
    "div.page",
    header(life, told, spread),
    h(
      "div.body",
      section(t("timeline"), timelineChart(life.timeline, outline.spells)),
      told.summary.length > 0 && section(t("summary"), quotes(told.summary), atPeak),
      told.aspects.length > 0 &&
        section(
          t("aspects"),
          aspects(told, spread.sources.length || page.total || aspect ? filter : null),
          atPeak,
        ),
    ),
    h(
      "div.side",
      spreadSections(spread, filter, life.at !== status.last_at),
      !spread.sources.length &&
        sources.length > 0 &&
        section(t("mainSources"), barChart(sources), atPeak || t("in24Hours")),
      section(t("onTheList"), [
        points.length > 0 && rankChart(points, life.at, spacingOf(hours)),
        spells(outline),
      ]),
      points.length > 0 && section(t("course"), course(told, points)),
      alerts.length > 0 && section(t("alerts"), alertList(alerts)),
    ),
    articles(page, outline, spread.first, told, chosen),
  );
  return { title: told.label, content };
}

function notYet(life) {
  if (!life) return null;
  const address = topicLink(life.topic.id, life.outline.spells[0]?.entered_at ?? null);
  return blank(t("notYet"), h("a.button", { href: address }, t("toFirstListing")));
}

function header(life, told, spread) {
  const { at, topic, rank, outline, merged_into, merged_from, split_from } = life;
  const { spells, archived } = outline;
  const ranks = spells.map(({ best_rank }) => best_rank).filter(Boolean);
  const state = merged_into ? "merged" : topic.period.end ? "ended" : "offList";
  const { first } = spread;
  const sources = archived ? spread.source_count : sourceCount(told);
  return h(
    "header.title",
    facts(badge(rank ? topic.stage : state), rank && t("place", rank), t("asOf", moment(at))),
    h("h1", told.label),
    merged_into && relative("mergedInto", merged_into),
    chips(told.terms),
    figures([
      ["allCount", exact(outline.articles)],
      ["dayCount", rank && exact(topic.article_count)],
      [archived ? "sourceCount" : "daySources", sources || null],
      ["participantCount", rank && topic.participants],
      ["bestRank", ranks.length ? Math.min(...ranks) : null],
      ["hoursListed", hoursListed(spells, at) || null],
    ]),
    h(
      "p.pointer.first",
      firstReport(outline, life.timeline),
      first && [" · ", first.source && `${first.source} · `, outside(first.url, first.title)],
    ),
    split_from && relative("splitFrom", split_from),
    merged_from.slice(-5).map((one) => relative("mergedFrom", one)),
    reportButtons({ topic: topic.id, at }),
    archived && outline.articles > 0 && h("p", h("button.button", { onclick: toArticles }, t("toArticles"))),
  );
}

const toArticles = () => document.querySelector("#articles").scrollIntoView();

const relative = (name, { id, label, at }) =>
  h(`p.pointer.${name}`, t(name, moment(at)), h("a", { href: topicLink(id) }, label));

const spells = (outline) =>
  h(
    "ol.spells",
    outline.spells.map((spell) =>
      h("li", spellText(spell), spell.best_rank && h("small", t("bestPlace", spell.best_rank))),
    ),
  );

/** Without an archive there is nothing to `filter`. */
const aspects = (topic, filter) =>
  h(
    "ul.aspects",
    topic.aspects.map(({ label, terms, article_count }) =>
      h(
        "li",
        { "data-key": label, style: { "--share": article_count / topic.article_count } },
        h("b", t("articles", number(article_count))),
        h("h3", filter ? filter("aspect", label, label) : label),
        chips(terms),
      ),
    ),
  );

function articles({ articles, total }, outline, first, told, chosen) {
  const filters = Object.values(chosen).filter(Boolean);
  const aspect = told.aspects.find(({ label }) => label === chosen.aspect);
  const whole = link({ page: "topic", subject: outline.id });
  const content = [
    filters.length > 0 &&
      h(
        "p.pointer",
        t("only", filters.join(" · ")),
        h("a", { href: whole, onclick: leadsTo("articles") }, t("showAll")),
      ),
    aspect?.article_count > aspect?.article_ids.length &&
      h("p.pointer", t("partOfAspect", aspect.article_count, aspect.article_ids.length)),
    !outline.archived &&
      h("p.pointer", t(total || filters.length ? "partlyArchived" : "notArchived")),
    outline.archived && !outline.articles && h("p.pointer", t("allMoved")),
    articleList(articles, { first: first?.id }),
    pager("articles", total, PAGE_SIZE),
  ];
  return listSection(
    "articles",
    t("allArticles"),
    content,
    total > 0 && t("oldestFirst", exact(total)),
  );
}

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
