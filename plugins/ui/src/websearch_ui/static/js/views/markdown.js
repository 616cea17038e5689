// Drawing the tree that the server makes of a Markdown text. It can hold only these elements.

import { h } from "../dom.js";
import { link } from "./controls.js";

const KEPT = new Set(
  "p ul ol li blockquote pre code em strong s hr table thead tbody tr th td".split(" "),
);

function element(node) {
  if (typeof node === "string") return node;
  const { tag, href, start } = node;
  const children = node.children.map(element);
  if (tag === "a") return /^https?:/i.test(href) ? link(href, children) : children;
  // The headings of another page have no place in the outline of this one.
  if (/^h\d$/.test(tag)) return h("p.heading", {}, children);
  if (tag === "table") return h("div.table", { tabindex: 0 }, h(tag, {}, children));
  return KEPT.has(tag) ? h(tag, { start }, children) : children;
}

/** `reply.formatted` pairs each Markdown text with its tree. Any other text shows as it is. */
export function formatted(reply, text) {
  const [, tree] = reply.formatted.find(([source]) => source === text) ?? [];
  return tree ? h("div.markdown", {}, tree.map(element)) : h("pre", {}, text);
}
