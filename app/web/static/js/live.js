// Notices new ticks, and a server that has gone.

import { address, currentChannel, inChannel } from "./api.js";

const POLL = 5_000;
const RETRY = 2_000;
const MIN_INTERVAL = 300; // a replay publishes faster than a page can be read

/** Calls `refresh` soon after anything may have changed. */
export function follow(refresh) {
  let source, channel, timer, retry;
  let last = 0;
  const soon = () => {
    if (document.hidden) return;
    timer ??= setTimeout(
      () => {
        [timer, last] = [null, performance.now()];
        refresh();
      },
      last + MIN_INTERVAL - performance.now(),
    );
  };
  // A browser allows six connections to a host, so a tab that nobody sees gives its own back.
  const connect = () => {
    source?.close();
    clearTimeout(retry);
    if (document.hidden) return;
    soon();
    channel = currentChannel();
    source = new EventSource(address(inChannel("api/events")));
    for (const event of ["tick", "open", "error"]) source.addEventListener(event, soon);
    // Left to itself the browser would fetch every tick that it missed; only the last is wanted.
    source.addEventListener("error", ({ target }) => {
      target.close();
      retry = setTimeout(connect, RETRY);
    });
  };
  document.addEventListener("visibilitychange", connect);
  addEventListener("hashchange", () => currentChannel() !== channel && connect());
  setInterval(soon, POLL); // no event tells that ticks have stopped
  connect();
}
