// Keeps the screen in step with the address, the feed and the reader's preferences.

import { currentChannel, find, get } from "./api.js";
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
import { WHOLE_STREAM, channelName, hasChannels, markChannel } from "./parts/channels.js";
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
let feed = null; // {channel, isKnown, status, hours}
let place = null; // the channel, page and subject on the screen
let isDrawn = false; // the screen shows the address, as of the feed's last tick
let turn = 0;

async function refresh() {
  const channel = currentChannel();
  try {
    // For a channel that does not exist, the default one's status says which do.
    const own = await find("status");
    const status = own ?? (await get("status", { channel: null }));
    const isKnown = Boolean(own);
    const isSame = feed?.channel === channel && feed.isKnown === isKnown;
    const ticked = !isSame || status.last_at !== feed.status.last_at;
    const hours = ticked ? (isKnown ? await get("hours") : []) : feed.hours;
    if (channel !== currentChannel()) return; // the reader has moved on meanwhile
    if (ticked || status.unindexed !== feed.status.unindexed) isDrawn = false;
    feed = { channel, isKnown, status, hours };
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
  isDrawn = feed.channel === currentChannel();
  if (!isDrawn) return refresh();
  markPage(route);
  markChannel(feed.status, route);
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
  else draw(view, `${feed.channel}/${route.page}/${route.subject}`);
  errors.page = failure;
  showStatus(feed.status, errors);
}

async function viewOf(route) {
  const { channel, last_at } = feed.status;
  if (!feed.isKnown) return blank(t("missing"), t("noChannelHint", feed.channel));
  if (!last_at && channel !== WHOLE_STREAM) return blank(t("waiting"), t("emptyChannelHint"));
  if (!last_at) return blank(t("waiting"), t("waitingHint"));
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
  const channel = feed.isKnown && hasChannels(feed.status) && channelName(feed.status.channel);
  document.title = [title, channel, "Hotvent"].filter(Boolean).join(" · ");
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
