// Selecting, editing and dragging lines with the mouse.

import { citeAction } from "./choices.js";
import { byId } from "./dom.js";
import { editLine } from "./editing.js";
import { goTo } from "./filter-bar.js";
import {
  act,
  extendTo,
  select,
  selectedChanges,
  selectedRows,
  selection,
  toggle,
} from "./selection.js";
import { lines } from "./store.js";

/** @type {{rows: string[], changes: string[]} | null} */
let dragged = null;

export function listenToMouse() {
  const list = byId("rows");
  list.addEventListener("click", onClick);
  list.addEventListener("mousedown", (event) => {
    if (event.shiftKey && !targetOf(event).closest(".editor")) event.preventDefault();
  });
  list.addEventListener("dragstart", onDragStart);
  document.addEventListener("dragover", onDragOver);
  document.addEventListener("drop", onDrop);
  document.addEventListener("dragend", () => {
    dragged = null;
    clearDropMark();
  });
}

/** @param {Event} event */
function targetOf(event) {
  const target = /** @type {Node} */ (event.target);
  return /** @type {HTMLElement} */ (target instanceof Element ? target : target.parentElement);
}

/** @param {Event} event */
function lineAt(event) {
  const node = /** @type {HTMLElement | null} */ (targetOf(event).closest("[data-id]"));
  const line = lines.get(node?.dataset.id ?? "");
  return node && line ? { node, line } : null;
}

/** @param {MouseEvent} event */
function onClick(event) {
  const target = targetOf(event);
  const id = lineAt(event)?.line.id;
  if (!id || target.closest(".editor, a")) return;
  // A heading that only stands above the matches leads to its whole topic.
  if (!selection.shown.some((line) => line.id === id)) return goTo(id);
  const language = target.closest(".cell")?.getAttribute("lang");
  const again = id === selection.cursor && !selection.marked.size;
  const copying = event.detail === 1 && !getSelection()?.isCollapsed;
  if (event.shiftKey) extendTo(id);
  else if (target.matches("input")) toggle(id);
  else if (event.ctrlKey || event.metaKey) {
    if (!selection.marked.size && selection.cursor && !again)
      selection.marked.add(selection.cursor);
    toggle(id);
  } else if (again && language && !copying) editLine(id, language);
  else select(id);
}

/** @param {DragEvent} event */
function onDragStart(event) {
  const found = lineAt(event);
  if (!found || !targetOf(event).matches(".handle")) return;
  const { line, node } = found;
  if (selection.marked.has(line.id)) dragged = { rows: selectedRows(), changes: selectedChanges() };
  else if (line.row) dragged = { rows: [line.id], changes: [] };
  else dragged = { rows: [], changes: [line.id] };
  event.dataTransfer?.setData("text/plain", line.row?.text ?? line.change?.title ?? "");
  event.dataTransfer?.setDragImage(node, 0, 0);
}

/**
 * Where a drop would land: beside a line, or in it for a change and in the outline.
 * @param {DragEvent} event
 */
function dropAt(event) {
  const found = lineAt(event);
  if (!dragged || !found?.line.row || dragged.rows.includes(found.line.id)) return null;
  if (!dragged.rows.length || found.node.closest("nav")) return { ...found, place: "into" };
  const box = found.node.getBoundingClientRect();
  return { ...found, place: event.clientY < box.top + box.height / 2 ? "before" : "after" };
}

/** @param {DragEvent} event */
function onDragOver(event) {
  const drop = dropAt(event);
  if (drop?.node.dataset.drop !== drop?.place || !drop) clearDropMark();
  if (!drop) return;
  event.preventDefault();
  drop.node.dataset.drop = drop.place;
}

/** @param {DragEvent} event */
function onDrop(event) {
  const drop = dropAt(event);
  if (!drop || !dragged) return;
  event.preventDefault();
  clearDropMark();
  if (dragged.rows.length) act({ type: "move", rows: dragged.rows, [drop.place]: drop.line.id });
  else act(citeAction(dragged.changes, drop.line));
}

function clearDropMark() {
  document.querySelector("[data-drop]")?.removeAttribute("data-drop");
}
