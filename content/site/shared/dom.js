/**
 * @typedef {Node | string | number | false | null | undefined} Child
 * @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes
 */

/**
 * Replaces a node's children. Strings become text; false and null are skipped.
 * @param {Element} node
 * @param {...(Child | Child[])} children
 * @returns {void}
 */
export function fill(node, ...children) {
  const present = children.flat().filter((child) => child || child === 0);
  node.replaceChildren(...Array.from(present, (child) => (child instanceof Node ? child : String(child))));
}

/**
 * @template {Element} T
 * @param {T} node
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 * @returns {T}
 */
function build(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name.slice("on".length), value);
    else if (value === true) node.setAttribute(name, "");
    else if (typeof value === "string" || typeof value === "number") node.setAttribute(name, String(value));
  }
  fill(node, ...children);
  return node;
}

/**
 * Builds an HTML element. A function under `onclick` and the like becomes a listener.
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} [attributes]
 * @param {...(Child | Child[])} children
 * @returns {HTMLElementTagNameMap[T]}
 */
export function el(tag, attributes = {}, ...children) {
  return build(document.createElement(tag), attributes, children);
}

/**
 * Builds an SVG element.
 * @template {keyof SVGElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} [attributes]
 * @param {...(Child | Child[])} children
 * @returns {SVGElementTagNameMap[T]}
 */
export function svg(tag, attributes = {}, ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * An element that the page is known to hold.
 * @param {string} id
 * @returns {HTMLElement}
 */
export function byId(id) {
  const node = document.getElementById(id);
  if (!node) throw new Error(`the page has no #${id}`);
  return node;
}

/**
 * Text for screen readers only.
 * @param {string} text
 * @returns {HTMLElement}
 */
export function spoken(text) {
  return el("span", { class: "visually-hidden" }, text);
}

/**
 * Reads text out through the page's #announcer live region.
 * @param {string} text
 * @returns {void}
 */
export function announce(text) {
  // A fresh node is read out even when the words are the same as last time.
  fill(byId("announcer"), el("p", {}, text));
}
