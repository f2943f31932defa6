// The language and the theme: the browser's own, until the reader chooses.

const darkSystem = matchMedia("(prefers-color-scheme: dark)");
darkSystem.addEventListener("change", applyPreferences);

export const language = () =>
  localStorage.getItem("hotvent.language") ?? (navigator.language.startsWith("zh") ? "zh" : "en");

export const theme = () =>
  localStorage.getItem("hotvent.theme") ?? (darkSystem.matches ? "dark" : "light");

export const switchLanguage = () => choose("language", language() === "zh" ? "en" : "zh");
export const switchTheme = () => choose("theme", theme() === "dark" ? "light" : "dark");

export function applyPreferences() {
  document.documentElement.lang = language() === "zh" ? "zh-CN" : "en";
  document.documentElement.dataset.theme = theme();
}

function choose(name, value) {
  localStorage.setItem(`hotvent.${name}`, value);
  dispatchEvent(new Event("preferences"));
}
