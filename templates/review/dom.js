// Making elements. A string child is always text, never markup.

import { say } from "./words.js";

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {Child[]} children
 */
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  fill(node, ...children);
  return node;
}

/**
 * Replace an element's children. If that takes the focus away, its successor gets it.
 * @param {Element} node
 * @param {Child[]} children
 */
export function fill(node, ...children) {
  const focused = node.contains(document.activeElement) ? document.activeElement : null;
  const name = focused?.getAttribute("data-name");
  node.replaceChildren(...children.flatMap((child) => child || []));
  if (!name) return;
  const successor = node.querySelector(`[data-name="${CSS.escape(name)}"]`);
  if (successor instanceof HTMLElement) successor.focus({ preventScroll: true });
}

/**
 * @param {string} label
 * @param {() => unknown} run
 * @param {Record<string, string>} attributes
 */
export function button(label, run, attributes = {}) {
  const node = element("button", { type: "button", "data-name": label, ...attributes }, label);
  node.addEventListener("click", () => run());
  return node;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Show HTML that the server rendered from Markdown and made safe.
 * @param {HTMLElement} node
 * @param {string} html
 */
export function withHtml(node, html) {
  node.innerHTML = html;
  for (const link of node.querySelectorAll("a")) link.target = "_blank";
  return node;
}

/**
 * @param {string} text
 * @param {string} kind
 */
export function tag(text, kind = "") {
  return element("span", { class: `tag ${kind}` }, text);
}

/**
 * Open a modal dialog, which is removed when it closes.
 * @param {string} title
 * @param {string} kind
 * @param {Child[]} children
 */
export function openDialog(title, kind, ...children) {
  const close = button(say("close"), () => dialog.close(), { class: "quiet" });
  const head = element("div", { class: "bar" }, element("h2", {}, title), close);
  const dialog = element("dialog", { class: kind, "aria-label": title }, head, ...children);
  dialog.setAttribute("closedby", "any");
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

let toastTimer = 0;

/** @param {string} text */
export function toast(text) {
  byId("toast").textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(byId("toast")), 3000);
}

/**
 * Whether a key belongs to an input method. Safari ends the composition before its last key.
 * @param {KeyboardEvent} event
 */
export function isComposing(event) {
  return event.isComposing || event.keyCode === 229;
}

/**
 * Text as it is compared: without case, and with full-width letters as plain ones.
 * @param {string} text
 */
export function searchable(text) {
  return text.normalize("NFKC").toLowerCase();
}

/** @type {Map<string, string>} */
const signatures = new Map();

/**
 * Fill an element only if what it shows has changed. No alert is then announced twice, and no
 * button is replaced in the middle of a click.
 * @param {string} id
 * @param {unknown[]} sources
 * @param {() => Child[]} make
 */
export function draw(id, sources, make) {
  const signature = JSON.stringify(sources);
  if (signatures.get(id) !== signature) fill(byId(id), ...make());
  signatures.set(id, signature);
}

/**
 * A change's title as text, with what stands in backticks as code.
 * @param {string} title
 */
export function titleText(title) {
  const parts = title.split(/`([^`]+)`/);
  const nodes = parts.map((part, index) => (index % 2 ? element("code", {}, part) : part));
  return element("span", { class: "text" }, ...nodes);
}
