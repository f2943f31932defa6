// Builds elements. Text only ever becomes a text node, so no headline can be markup.

export const h = (tag, ...rest) => build((name) => document.createElement(name), tag, ...rest);

export const svg = (tag, ...rest) =>
  build((name) => document.createElementNS("http://www.w3.org/2000/svg", name), tag, ...rest);

/** `tag` is "name.class.class". A property `onclick` is a listener, `style` holds CSS properties. */
function build(create, tag, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = create(name);
  const properties = children[0]?.constructor === Object ? children.shift() : {};
  if (classes.length) element.classList.add(...classes);
  for (const [key, value] of Object.entries(properties)) {
    if (key.startsWith("on")) element[key] = value;
    else if (key === "style")
      for (const pair of Object.entries(value)) element.style.setProperty(...pair);
    else if (value != null && value !== false) element.setAttribute(key, value);
  }
  return fill(element, children);
}

/** Replaces an element's children, leaving out those that are null or false. */
export function fill(element, ...children) {
  element.replaceChildren(
    ...children.flat(Infinity).filter((child) => child != null && child !== false && child !== ""),
  );
  return element;
}

/** Links to an article if its address is http or https, and is plain text otherwise. */
export function outside(url, text) {
  if (!/^https?:\/\//i.test(url ?? "")) return h("span", text);
  return h("a.outside", { href: url, target: "_blank", rel: "noopener noreferrer" }, text);
}
