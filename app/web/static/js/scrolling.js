// Remembers how far each entry of the browser's history was scrolled. Pages are drawn too late
// for the browser to do that itself.

const positions = new Map();
let drawn = null;
let target = null;

history.scrollRestoration = "manual";
addEventListener("scroll", () => {
  if (drawn === history.state?.entry) positions.set(drawn, scrollY);
});
addEventListener("pagehide", () => history.replaceState({ ...history.state, scroll: scrollY }, ""));

/** A listener for a link that changes one section: that section is then brought into view. */
export const leadsTo = (id) => () => {
  target = id;
};

/** Call it when a view has been drawn. `isNewPage` is false if only its parameters changed. */
export function restoreScroll(isNewPage) {
  if (!history.state?.entry) history.replaceState({ entry: Math.random() }, "");
  const { entry, scroll } = history.state;
  const before = positions.get(entry) ?? scroll;
  if (entry !== drawn && before != null) scrollTo(0, before);
  else if (isNewPage) scrollTo(0, 0);
  else if (target) document.getElementById(target)?.scrollIntoView();
  [drawn, target] = [entry, null];
  positions.set(entry, scrollY);
}
