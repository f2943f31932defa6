// What stands above and below every page.

import { inChannel } from "../api.js";
import { fill, h } from "../dom.js";
import { switchLanguage, switchTheme } from "../preferences.js";
import { link } from "../route.js";
import { t } from "../words.js";

export const PAGES = [
  { page: "", name: "board" },
  { page: "cloud", name: "cloud" },
  { page: "alerts", name: "alerts" },
];

export function drawFrame() {
  const focused = document.activeElement.id;
  fill(
    document.querySelector("#masthead"),
    h("button.skip", { onclick: () => document.querySelector("#page").focus() }, t("skip")),
    h("a.brand", { href: "#/" }, h("img", { src: "static/icon.svg", alt: "" }), "Hotvent"),
    h("nav"),
    h(
      "form",
      { role: "search", onsubmit: search },
      h("input", {
        id: "search",
        type: "search",
        maxlength: 100,
        placeholder: t("search"),
        "aria-label": t("search"),
      }),
    ),
    h("span", { id: "state" }),
    h(
      "button.tool",
      { id: "language", title: t("switchLanguage"), onclick: switchLanguage },
      t("otherLanguage"),
    ),
    h("button.tool", {
      id: "theme",
      title: t("switchTheme"),
      "aria-label": t("switchTheme"),
      onclick: switchTheme,
    }),
  );
  const hint = (keys, name) =>
    h(
      "span",
      [...keys].map((key) => h("kbd", key)),
      t(name),
    );
  fill(
    document.querySelector("#colophon"),
    h(
      "p.keys",
      hint("/", "search"),
      hint("jk", "keyMove"),
      hint("[]", "keyHour"),
      hint("{}", "keyDay"),
      hint("n", "toLatest"),
      hint("123", "keyPages"),
    ),
    h(
      "p",
      h("a", { id: "atom", href: "alerts.atom" }, t("subscribe")),
      h("a", { href: "openapi.json" }, "OpenAPI"),
    ),
  );
  if (focused) document.getElementById(focused)?.focus();
}

// The tabs keep a time that the reader chose on one of them, but not that of an alert or a link.
let chosenTime = null;

export const tabLink = (page) => link({ page, at: chosenTime });

export function markPage(route) {
  if (!route.at || PAGES.some(({ page }) => page === route.page)) chosenTime = route.at ?? null;
  const nav = document.querySelector("#masthead nav");
  PAGES.forEach(({ page, name }, index) => {
    const tab = nav.children[index] ?? nav.appendChild(h("a", t(name)));
    tab.href = tabLink(page);
    tab.ariaCurrent = page === route.page ? "page" : null;
  });
  document.querySelector(".brand").href = link({ at: null });
  for (const feed of document.querySelectorAll("#atom, link[rel=alternate]"))
    feed.href = inChannel("alerts.atom");
  const box = document.querySelector("#search");
  if (box !== document.activeElement) box.value = route.page === "search" ? route.subject : "";
}

function search(event) {
  event.preventDefault();
  const subject = document.querySelector("#search").value.trim();
  if (subject) location.assign(link({ page: "search", subject, at: null }));
}
