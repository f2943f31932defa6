// Changes what is on the screen only where it differs, so selected text and the focus stay.

/** Makes an element's children like some new ones. Those with a `data-key` may change places. */
export function patchChildren(element, fresh) {
  const unused = new Map();
  for (const child of element.childNodes) {
    if (!unused.has(kindOf(child))) unused.set(kindOf(child), []);
    unused.get(kindOf(child)).push(child);
  }
  const wanted = [...fresh].map((node) => {
    const old = unused.get(kindOf(node))?.shift();
    return old ? patch(old, node) : node;
  });
  for (const child of [...unused.values()].flat()) child.remove();
  // A node that is moved loses its selection and focus, so the others move around that one.
  const inUse = [
    getSelection().isCollapsed ? null : getSelection().anchorNode,
    document.activeElement,
  ];
  const fixed = inUse.map((used) => wanted.find((node) => node.contains(used))).find(Boolean);
  let next = element.firstChild;
  for (const node of wanted) {
    if (node === next || node === fixed) next = node.nextSibling;
    else element.insertBefore(node, next);
  }
}

const kindOf = (node) => `${node.nodeName} ${node.id} ${node.classList?.[0]} ${node.dataset?.key}`;

function patch(old, fresh) {
  if (old.nodeType === Node.TEXT_NODE) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return old;
  }
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === old.getAttribute(name)) continue; // `open` is the reader's
    if (name === "style") old.style.cssText = fresh.style.cssText;
    else if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
    if (name === "value" && old !== document.activeElement) old.value = value;
  }
  for (const name of ["onclick", "onchange"]) old[name] = fresh[name];
  patchChildren(old, fresh.childNodes);
  return old;
}
