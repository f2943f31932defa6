// The address holds all that a view shows, so any view can be shared: #/topic/ID?at=TIME

import { queryString } from "./api.js";

export function currentRoute() {
  const [, page, subject, query] = location.hash.match(/^#?\/?([^/?]*)\/?([^?]*)\??(.*)/);
  const parameters = Object.fromEntries(new URLSearchParams(query));
  return { ...parameters, page, subject: new URLSearchParams(`s=${subject}`).get("s") };
}

/** The address of a view. It stays at the time being looked at, unless `at` says otherwise. */
export function link({ page = "", subject = "", at = currentRoute().at, ...parameters }) {
  const path = subject ? `${page}/${encodeURIComponent(subject)}` : page;
  return `#/${path}${queryString({ ...parameters, at })}`;
}

export const topicLink = (subject, at) => link({ page: "topic", subject, at });
export const termLink = (subject, at) => link({ page: "term", subject, at });

/** Changes some parameters of the present view, and leaves no trail in the browser's history. */
export const adjust = (parameters) => location.replace(link({ ...currentRoute(), ...parameters }));
