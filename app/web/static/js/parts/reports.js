// Buttons that download the briefing, or the report of a topic or of some words.

import { inChannel } from "../api.js";
import { h } from "../dom.js";
import { language } from "../preferences.js";
import { t } from "../words.js";

const FORMATS = { html: "HTML", md: "Markdown", xlsx: "Excel" };

/** `subject` may have `at`, and `topic` or `query`. */
export const reportButtons = (subject) =>
  h(
    "p.reports",
    t(subject.topic || subject.query ? "eventReport" : "briefing"),
    Object.entries(FORMATS).map(([format, name]) => {
      const href = inChannel("api/report", { ...subject, format, language: language() });
      return h("a.button", { href, download: "" }, name);
    }),
  );
