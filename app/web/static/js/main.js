// Keeps the screen in step with the address, the feed and the reader's preferences.

import { get } from "./api.js";
import { fill, h } from "./dom.js";
import { onKey } from "./keys.js";
import { follow } from "./live.js";
import { alertsPage } from "./pages/alerts.js";
import { boardPage } from "./pages/board.js";
import { cloudPage } from "./pages/cloud.js";
import { searchPage } from "./pages/search.js";
import { termPage } from "./pages/term.js";
import { topicPage } from "./pages/topic.js";
import { watchlistPage } from "./pages/watchlist.js";
import { blank } from "./parts/common.js";
import { PAGES as TABS, drawFrame, markPage } from "./parts/masthead.js";
import { showStatus } from "./parts/notices.js";
import { drawSlider, moveSlider } from "./parts/slider.js";
import { patchChildren } from "./patch.js";
import { applyPreferences } from "./preferences.js";
import { currentRoute } from "./route.js";
import { restoreScroll } from "./scrolling.js";
import { t } from "./words.js";

// A page is `async (route, feed) => ({title, content})`, or null if its subject does not exist.
const PAGES = new Map([
  ["", boardPage],
  ["topic", topicPage],
  ["term", termPage],
  ["watchlist", watchlistPage],
  ["cloud", cloudPage],
  ["alerts", alertsPage],
  ["search", searchPage],
]);

const main = document.querySelector("#page");
const errors = { feed: null, page: null }; // of the last requests
let feed = null; // {status, hours}
let place = null; // the page and subject on the screen
let isDrawn = false; // the screen shows the address, as of the feed's last tick
let turn = 0;

async function refresh() {
  try {
    const status = await get("status");
    const ticked = status.last_at !== feed?.status.last_at;
    if (ticked || status.unindexed !== feed.status.unindexed) isDrawn = false;
    feed = { status, hours: ticked ? await get("hours") : feed.hours };
    errors.feed = null;
  } catch (error) {
    errors.feed = error;
  }
  showStatus(feed?.status, errors);
  if (!isDrawn && !errors.feed) await show();
}

/** A request that fails leaves the screen as it is, and the next `refresh` tries again. */
async function show() {
  if (!feed) return;
  const [route, mine] = [currentRoute(), ++turn];
  isDrawn = true;
  markPage(route);
  moveSlider(feed.hours);
  showStatus(feed.status, errors);
  let view, failure;
  try {
    view = await viewOf(route);
  } catch (error) {
    failure = error;
  }
  if (mine !== turn) return;
  if (failure) isDrawn = false;
  else draw(view, `${route.page}/${route.subject}`);
  errors.page = failure;
  showStatus(feed.status, errors);
}

async function viewOf(route) {
  if (!feed.status.last_at) return blank(t("waiting"), t("waitingHint"));
  const isWhole = route.subject || TABS.some(({ page }) => page === route.page);
  const page = isWhole && PAGES.get(route.page);
  try {
    return (page && (await page(route, feed))) || blank(t("missing"), t("missingHint"));
  } catch (error) {
    if (error.status === 400) return blank(t("failed"), error.message);
    throw error;
  }
}

function draw({ title, content }, next) {
  const before = place;
  place = next;
  document.title = `${title} · Hotvent`;
  if (before === place) patchChildren(main, h("div", content).childNodes);
  else fill(main, content);
  restoreScroll(before !== place);
  if (before && before !== place) main.focus({ preventScroll: true });
}

function start() {
  applyPreferences();
  drawFrame();
  drawSlider();
  isDrawn = false;
  refresh();
}

addEventListener("hashchange", show);
addEventListener("preferences", start);
addEventListener("keydown", onKey);
start();
follow(refresh);
