// Describing the page as plain objects, and bringing the document in line with them.
// Strings only ever become text nodes, and elements are kept, so typing survives a redraw.

const SVG_TAGS = new Set(["svg", "path"]);
const LIVE_PROPERTIES = new Set(["value", "checked"]);
const drawn = new WeakMap();

/** `tag` may carry classes, as in "p.hint". Children that are false, null or "" are left out. */
export function h(tag, props, ...children) {
  const [name, ...classes] = tag.split(".");
  return {
    name,
    props: { class: classes.join(" ") || null, ...props },
    children: children.flat(Infinity).map((child) => (child === 0 ? "0" : child || "")),
  };
}

export function draw(parent, children) {
  const old = new Map([...parent.childNodes].map((node) => [drawn.get(node)?.identity, node]));
  const nodes = children.flatMap((child, index) => {
    if (child === "") return [];
    const identity = `${child.name} ${child.props?.key ?? child.props?.id ?? index}`;
    return update(old.get(identity) ?? create(child), child, identity);
  });
  const wanted = new Set(nodes);
  for (const node of [...parent.childNodes]) if (!wanted.has(node)) node.remove();
  nodes.forEach((node, index) => {
    if (parent.childNodes[index] !== node) parent.insertBefore(node, parent.childNodes[index]);
  });
}

function create({ name }) {
  if (!name) return document.createTextNode("");
  if (SVG_TAGS.has(name)) return document.createElementNS("http://www.w3.org/2000/svg", name);
  return document.createElement(name);
}

function update(node, child, identity) {
  const before = drawn.get(node)?.props ?? {};
  drawn.set(node, { identity, props: child.props });
  if (!child.name) {
    if (node.data !== String(child)) node.data = child;
    return node;
  }
  draw(node, child.children);
  for (const name of Object.keys({ ...before, ...child.props })) {
    const value = child.props[name];
    const current = LIVE_PROPERTIES.has(name) ? node[name] : before[name];
    if (name !== "key" && value !== current) assign(node, name, value);
  }
  return node;
}

function assign(node, name, value) {
  // A handler that happened to return false would cancel its event.
  if (name.startsWith("on")) node[name] = value ? (event) => void value(event) : null;
  else if (LIVE_PROPERTIES.has(name)) node[name] = value ?? "";
  else if (name.startsWith("--")) node.style.setProperty(name, value);
  else if (value == null || (value === false && !name.startsWith("aria-")))
    node.removeAttribute(name);
  else node.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : value);
}
