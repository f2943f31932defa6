// Says plainly when the data should not be trusted, or is not the latest.

import { fill, h } from "../dom.js";
import { isBy, moment, number } from "../format.js";
import { patchChildren } from "../patch.js";
import { language } from "../preferences.js";
import { currentRoute } from "../route.js";
import { t } from "../words.js";

const NOTABLE_BACKLOG = 10_000; // a smaller one is indexed before its notice could be read

/** `status` is the last that came, if any. `errors` are those of the last requests. */
export function showStatus(status, errors) {
  const state = stateOf(status, errors);
  const badge = document.querySelector("#state");
  // Screen readers speak every change, so nothing is redrawn that has not changed.
  if (badge.textContent !== t(state)) fill(badge, t(state));
  badge.className = state;
  const notices = h("div", requestNotice(state, errors), !errors.feed && feedNotices(status));
  patchChildren(document.querySelector("#notices"), notices.childNodes);
}

function stateOf(status, errors) {
  const { at } = currentRoute();
  if (errors.feed) return [401, 403].includes(errors.feed.status) ? "refused" : "offline";
  if (at && status.last_at && !isBy(status.last_at, at)) return "past";
  return status.stale ? "stale" : status.no_input ? "noInput" : status.mode;
}

const grave = (...content) => h("p.notice.grave", content);

function requestNotice(state, errors) {
  const reload = h("button", { onclick: () => location.reload() }, t("signIn"));
  if (state === "refused") return grave(t("refusedNotice"), " ", reload);
  if (state === "offline") return grave(t("offlineNotice"));
  return errors.page && grave(t("pageNotice"));
}

const feedNotices = (status) => [
  status.stalled_since
    ? grave(t("stalledNotice", moment(status.stalled_since)))
    : status.stale && grave(t("staleNotice", moment(status.last_at))),
  status.warming_up &&
    h(
      "p.notice",
      t("warmingNotice", status.window_hours),
      status.alerts_held_back && t("heldBackNotice"),
    ),
  status.unindexed > NOTABLE_BACKLOG &&
    h("p.notice", t("indexingNotice", number(status.unindexed))),
  status.failures.length > 0 && failures(status),
];

function failures({ failures, no_input }) {
  const names = failures.slice(0, 3).map(({ name }) => name);
  return h(
    no_input ? "details.notice.grave" : "details.notice",
    h(
      "summary",
      no_input ? t("noInputNotice") : t("problemsNotice", failures.length),
      names.join(t("comma")),
      failures.length > names.length && "…",
    ),
    failures.map(failure),
  );
}

/** The server words a cause in English, so a Chinese page has it only as a tooltip. */
function failure({ name, address, kind, cause, since, next_try }) {
  const reason = language() === "en" ? cause : t(`${kind}Fault`, cause.match(/HTTP \d+/)?.[0]);
  const next = next_try ? t("nextTry", moment(next_try)) : t("noNextTry");
  return h(
    "p",
    { title: `${address}\n${cause}` },
    h("b", name),
    ` · ${reason} · ${t("since", moment(since))} · ${next}`,
  );
}
