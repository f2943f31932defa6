// Notices new ticks, and a server that has gone.

import { address } from "./api.js";

const POLL = 30_000;
const CALM = 300; // a replay publishes faster than a page can be read

/** Calls `refresh` soon after anything may have changed. */
export function follow(refresh) {
  let source, timer;
  const soon = () => {
    timer ??= setTimeout(() => {
      timer = null;
      refresh();
    }, CALM);
  };
  // A browser allows six connections to a host, so a tab that nobody sees gives its own back.
  const connect = () => {
    source?.close();
    if (document.hidden) return;
    source = new EventSource(address("api/events"));
    for (const event of ["tick", "open", "error"]) source.addEventListener(event, soon);
  };
  document.addEventListener("visibilitychange", connect);
  setInterval(() => {
    if (document.hidden) return;
    if (source.readyState === EventSource.CLOSED) connect();
    soon(); // no event tells that ticks have stopped
  }, POLL);
  connect();
}
