// The address holds all that a view shows, so any view can be shared: #/topic/ID?channel=NAME&at=TIME

import { currentChannel, queryString } from "./api.js";

export function currentRoute() {
  const [, page, subject, query] = location.hash.match(/^#?\/?([^/?]*)\/?([^?]*)\??(.*)/);
  const parameters = Object.fromEntries(new URLSearchParams(query));
  // A zone such as +08:00, as the API writes it, is read from a query string with a space.
  if (parameters.at) parameters.at = parameters.at.replace(/(:[\d.]+) /, "$1+").replace(" ", "T");
  return { ...parameters, page, subject: new URLSearchParams(`s=${subject}`).get("s") };
}

/** The address of a view. It keeps the present time and channel, unless others are given. */
export function link({ page = "", subject = "", at = currentRoute().at, ...parameters }) {
  const path = subject ? `${page}/${encodeURIComponent(subject)}` : page;
  return `#/${path}${queryString({ channel: currentChannel(), ...parameters, at })}`;
}

export const topicLink = (subject, at) => link({ page: "topic", subject, at });
export const termLink = (subject, at) => link({ page: "term", subject, at });
export const watchlistLink = (subject, at) => link({ page: "watchlist", subject, at });

/** Changes some parameters of the present view. Back undoes that, unless it `continues` a change. */
export function adjust(parameters, continues = false) {
  const address = link({ ...currentRoute(), ...parameters });
  if (continues) location.replace(address);
  else location.assign(address);
}

/** Looks at another time, from the first page of any list. Null is the latest. */
export const moveTo = (at, continues) => adjust({ at, articles: null, before: null }, continues);
