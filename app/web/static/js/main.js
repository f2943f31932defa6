// Keeps the screen in step with the address, the feed and the reader's preferences.

import { Refusal, get } from "./api.js";
import { fill } from "./dom.js";
import { onKey } from "./keys.js";
import { follow } from "./live.js";
import { alertsPage } from "./pages/alerts.js";
import { boardPage } from "./pages/board.js";
import { cloudPage } from "./pages/cloud.js";
import { searchPage } from "./pages/search.js";
import { termPage } from "./pages/term.js";
import { topicPage } from "./pages/topic.js";
import { blank } from "./parts/common.js";
import { drawFrame, markPage } from "./parts/masthead.js";
import { showStatus } from "./parts/notices.js";
import { drawSlider, moveSlider } from "./parts/slider.js";
import { applyPreferences } from "./preferences.js";
import { currentRoute } from "./route.js";
import { t } from "./words.js";

// A page is `async (route, feed) => ({title, content})`, or null if its subject does not exist.
const PAGES = new Map([
  ["", boardPage],
  ["topic", topicPage],
  ["term", termPage],
  ["cloud", cloudPage],
  ["alerts", alertsPage],
  ["search", searchPage],
]);

const main = document.querySelector("#page");
let feed = null; // {status, hours}
let place = null; // the page and subject on the screen, if it could be drawn
let turn = 0;

async function refresh() {
  try {
    const status = await get("status");
    const changed = status.last_at !== feed?.status.last_at;
    const first = !feed?.status.last_at;
    feed = { status, hours: changed ? await get("hours") : feed.hours };
    showStatus(status);
    // One who is looking back is not disturbed by the present.
    if (first || place === null || (changed && !currentRoute().at)) await show();
    else moveSlider(feed.hours);
  } catch {
    showStatus(null);
  }
}

async function show() {
  if (!feed) return;
  const route = currentRoute();
  const mine = ++turn;
  markPage(route);
  moveSlider(feed.hours);
  const view = await viewOf(route);
  if (mine !== turn) return;
  const before = place;
  const focused = keyOf(document.activeElement);
  place = view.unreachable ? null : `${route.page}/${route.subject}`;
  document.title = `${view.title} · Hotvent`;
  fill(main, view.content);
  if (before && before !== place) {
    scrollTo(0, 0);
    main.focus({ preventScroll: true });
  } else if (focused) {
    const again = [...main.querySelectorAll("a, button, input")].find(
      (one) => keyOf(one) === focused,
    );
    again?.focus({ preventScroll: true });
  }
}

async function viewOf(route) {
  if (!feed.status.last_at) return blank(t("waiting"), t("waitingHint"));
  try {
    return (await PAGES.get(route.page)?.(route, feed)) ?? blank(t("missing"), t("missingHint"));
  } catch (error) {
    return { ...blank(t("failed"), error.message), unreachable: !(error instanceof Refusal) };
  }
}

/** Names a control of the page, so that the focus can return to it after the page is redrawn. */
function keyOf(element) {
  if (element === main || !main.contains(element)) return null;
  return (
    element.id ||
    `${element.className} ${element.hash?.split("?")[0]} ${element.hostname}${element.pathname}`
  );
}

function start() {
  applyPreferences();
  drawFrame();
  drawSlider();
  place = null;
  refresh();
}

addEventListener("hashchange", show);
addEventListener("preferences", start);
addEventListener("keydown", onKey);
start();
follow(refresh);
