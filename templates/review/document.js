// The list of lines. Only the lines that changed get new elements.

/** @import { Line } from "./types.js" */
import { byId, element } from "./dom.js";
import { isEditing, warnOfOutsideEdit } from "./editor.js";
import { isFiltering } from "./filter.js";
import { lineElement, lineSignature } from "./line.js";
import { act, selection } from "./selection.js";
import { currentId } from "./server.js";
import { lines, state } from "./store.js";
import { say } from "./words.js";

/** @type {Map<string, {node: HTMLElement, source: unknown, signature: string}>} */
const drawn = new Map();

/** @type {Map<string, HTMLElement>} */
const groupHeads = new Map();

/** @param {string} id */
export function nodeOf(id) {
  return drawn.get(id)?.node;
}

export function drawDocument() {
  const list = byId("rows");
  const hadFocus = list.contains(document.activeElement);
  byId("scroller").style.setProperty("--languages", String(state.other_languages.length + 1));
  followRewording();
  arrange(list, wantedNodes());
  for (const [id, { node }] of drawn) {
    showSelection(id, node);
    if (lines.has(id)) continue;
    if (isEditing(node)) warnOfOutsideEdit();
    else drawn.delete(id);
  }
  list.tabIndex = selection.cursor ? -1 : 0;
  byId("no-matches").hidden = selection.shown.length > 0 || !isFiltering();
  const cursor = isEditing() ? undefined : nodeOf(selection.cursor);
  const lostFocus = hadFocus && document.activeElement === document.body;
  const typing = document.activeElement?.matches("search *, textarea");
  if ((selection.reveal && !typing) || lostFocus) cursor?.focus({ preventScroll: true });
  if (selection.reveal && cursor) reveal(cursor);
  selection.reveal = false;
}

/** @param {HTMLElement} node */
function reveal(node) {
  const view = byId("scroller").getBoundingClientRect();
  const box = node.getBoundingClientRect();
  const far = box.bottom < view.top - box.height || box.top > view.bottom + box.height;
  node.scrollIntoView({ block: far ? "center" : "nearest" });
}

/** A line whose translation is being typed keeps its element when its new words are saved. */
function followRewording() {
  for (const [id, entry] of drawn) {
    if (lines.has(id) || currentId(id) === id || !isEditing(entry.node)) continue;
    drawn.delete(id);
    drawn.set(currentId(id), entry);
  }
}

/**
 * Renew a line's cells, but for the one that is being edited.
 * @param {HTMLElement} node
 * @param {HTMLElement} fresh
 */
function aroundEditor(node, fresh) {
  const cells = [...fresh.children];
  for (const [index, cell] of [...node.children].entries()) {
    if (cell.matches(".cell") && !isEditing(cell) && cells[index]) cell.replaceWith(cells[index]);
  }
  return node;
}

function wantedNodes() {
  /** @type {Set<HTMLElement>} */
  const nodes = new Set();
  for (const line of selection.shown) {
    // A match keeps its headings above it, which say where it is.
    for (const id of line.topics) nodes.add(nodeFor(/** @type {Line} */ (lines.get(id))));
    if (line.group !== "text") nodes.add(groupHead(line.group));
    nodes.add(nodeFor(line));
  }
  const rest = /** @type {HTMLSelectElement | null} */ (
    groupHeads.get("uncited")?.lastChild?.lastChild
  );
  if (rest) {
    rest.value = state.rest;
    /** @type {HTMLElement} */ (rest.parentElement).hidden = !state.has_notes;
  }
  return nodes;
}

/** @param {Line} line */
function nodeFor(line) {
  const source = line.row ?? line.change;
  const signature = lineSignature(line);
  const old = drawn.get(line.id);
  if (old && old.source === source && old.signature === signature) return old.node;
  const node = lineElement(line);
  if (old && isEditing(old.node)) return aroundEditor(old.node, node);
  drawn.set(line.id, { node, source, signature });
  return node;
}

/**
 * Make these the list's children, with few moves. The line that is being edited never moves,
 * since that would take its focus.
 * @param {HTMLElement} list
 * @param {Set<Element>} nodes
 */
function arrange(list, nodes) {
  for (const child of [...list.children]) {
    if (!nodes.has(child) && !isEditing(child)) child.remove();
  }
  const edited = [...list.children].find((child) => isEditing(child));
  let next = list.firstElementChild;
  for (const node of nodes) {
    if (node === edited) continue;
    if (next && next === edited && node.parentNode) next = next.nextElementSibling;
    if (node === next) next = node.nextElementSibling;
    else list.insertBefore(node, next);
  }
}

/**
 * @param {string} id
 * @param {HTMLElement} node
 */
function showSelection(id, node) {
  const marked = selection.marked.has(id);
  const current = id === selection.cursor;
  const selected = marked || (current && !selection.marked.size);
  const shown = [marked, current, selected].join();
  if (node.dataset.shown === shown) return;
  node.dataset.shown = shown;
  node.ariaSelected = String(selected);
  node.classList.toggle("cursor", current);
  node.tabIndex = current ? 0 : -1;
  /** @type {HTMLInputElement} */ (node.querySelector("input")).checked = marked;
}

/** @param {string} group */
function groupHead(group) {
  let head = groupHeads.get(group);
  if (head) return head;
  const title = element("h2", { role: "gridcell" }, say(`group_${group}`));
  head = element("div", { role: "row", class: "group" }, title);
  if (group === "uncited") head.append(restChoice());
  groupHeads.set(group, head);
  return head;
}

function restChoice() {
  const choice = element("select");
  for (const value of ["list", "fold", "omit"]) choice.add(new Option(say(`rest_${value}`), value));
  choice.addEventListener("change", () => act({ type: "rest", value: choice.value }));
  return element("label", { role: "gridcell" }, say("rest"), choice);
}
