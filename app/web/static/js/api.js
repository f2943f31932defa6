// Reads the feed API.

const TIMEOUT = 10_000; // a server that has hung keeps its connections open

class RequestError extends Error {
  constructor(status, reason) {
    super(reason);
    this.status = status;
  }
}

export function queryString(parameters) {
  const given = Object.entries(parameters).filter(([, value]) => value);
  return given.length ? `?${new URLSearchParams(given)}`.replaceAll("%3A", ":") : "";
}

/** An address beside this page, without any user name and password that the page's own has. */
export const address = (path) => new URL(path, location.origin + location.pathname);

/** The channel in the page's address. Null is the server's default. */
export const currentChannel = () =>
  new URLSearchParams(location.hash.replace(/^[^?]*/, "")).get("channel") || null;

/** A path of the server with its query string, in the present channel. */
export const inChannel = (path, parameters) =>
  path + queryString({ channel: currentChannel(), ...parameters });

export async function get(path, parameters = {}) {
  const response = await fetch(address(inChannel(`api/${path}`, parameters)), {
    signal: AbortSignal.timeout(TIMEOUT),
  });
  if (response.ok) return response.json();
  const answer = await response.json().catch(() => ({})); // a proxy answers in HTML
  throw new RequestError(response.status, answer.error);
}

/** Like `get`, but null where there is no such thing. */
export const find = (path, parameters) =>
  get(path, parameters).catch((error) => (error.status === 404 ? null : Promise.reject(error)));
