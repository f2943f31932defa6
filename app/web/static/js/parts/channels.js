// The row of links that switches between the channels.

import { fill, h } from "../dom.js";
import { link } from "../route.js";
import { t } from "../words.js";

export const WHOLE_STREAM = "all";
const row = document.querySelector("#channels");

export const channelName = (channel) => (channel === WHOLE_STREAM ? t("wholeStream") : channel);

export const hasChannels = ({ channels }) => channels.some((name) => name !== WHOLE_STREAM);

/** A link keeps the view and its time, but a topic belongs to one channel. */
export function markChannel(status, { page, subject, channel, start, end }) {
  row.hidden = !hasChannels(status);
  row.ariaLabel = t("channels");
  const view = page === "topic" ? {} : { page, subject, start, end };
  const before = row.querySelector("[aria-current]");
  if (row.children.length !== status.channels.length)
    fill(
      row,
      status.channels.map(() => h("a")),
    );
  status.channels.forEach((name, index) => {
    const tab = row.children[index];
    if (tab.textContent !== channelName(name)) fill(tab, channelName(name));
    tab.href = link({ ...view, channel: index ? name : null });
    tab.ariaCurrent = name === (channel || status.channels[0]) ? "true" : null;
  });
  const current = row.querySelector("[aria-current]");
  if (current && current !== before)
    row.scrollLeft = current.offsetLeft - (row.clientWidth - current.offsetWidth) / 2;
}
