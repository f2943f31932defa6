// Says plainly when the data should not be trusted.

import { fill, h } from "../dom.js";
import { moment } from "../format.js";
import { t } from "../words.js";

/** `status` is null when the server cannot be reached. */
export function showStatus(status) {
  const state = !status ? "offline" : status.stale ? "stale" : status.mode;
  const badge = fill(document.querySelector("#state"), t(state));
  badge.className = state;

  const area = document.querySelector("#notices");
  const notices = fill(
    h("div"),
    status ? noticesOf(status) : h("p.notice.grave", t("offlineNotice")),
  );
  // Screen readers speak every change, so nothing is redrawn that has not changed.
  if (notices.textContent !== area.textContent) fill(area, [...notices.children]);
}

const noticesOf = ({ stale, last_at, warming_up, window_hours, problems }) => [
  stale && h("p.notice.grave", t("staleNotice", moment(last_at))),
  warming_up && h("p.notice", t("warmingNotice", window_hours)),
  problems.length > 0 &&
    h(
      "details.notice",
      h("summary", t("problemsNotice", problems.length)),
      problems.map((one) => h("p", one)),
    ),
];
