// The cursor and the marked lines. A command acts on the marked lines, or else on the cursor's.

/** @import { Action, Answer, Line } from "./types.js" */
import { changeMatches, matchingLines } from "./filter.js";
import { NEEDS } from "./needs.js";
import { currentId, sendAction } from "./server.js";
import { changed, citedBy, lines } from "./store.js";

export const selection = {
  cursor: "",
  /** @type {Set<string>} */
  marked: new Set(),
  /** @type {Line[]} The lines that match the filters. */
  shown: [],
  /** Whether the next drawing scrolls to the cursor and focuses it. */
  reveal: false,
};

/** Counts the person's own moves, so that a late answer does not take the cursor back. */
let moves = 0;

/** Where `stepToNeed` last stopped, and how urgent that line was then. */
let visited = { id: "", rank: -1 };

/** This need and all after it are met in reading order. */
const READING_RANK = NEEDS.indexOf("unreviewed");

/** Apply the filters, and drop from the selection what is no longer on the screen. */
export function updateSelection() {
  const before = selection.shown;
  selection.shown = matchingLines();
  const ids = new Set(selection.shown.map((line) => line.id));
  selection.marked = new Set([...selection.marked].map(currentId).filter((id) => ids.has(id)));
  selection.cursor = currentId(selection.cursor);
  if (!selection.cursor || ids.has(selection.cursor)) return;
  // A change that a draft has taken in is now at its bullet.
  const bullet = citedBy.get(selection.cursor)?.findLast((id) => ids.has(id));
  if (bullet) {
    selection.cursor = bullet;
    return;
  }
  const at = before.findIndex((line) => line.id === selection.cursor);
  const next = before.slice(at + 1).find((line) => ids.has(line.id));
  // A line that was reworded elsewhere has a new id, and the same place.
  const above = selection.shown[(next ? indexOf(next.id) : selection.shown.length) - 1];
  const reworded = above && !before.some((line) => line.id === above.id) ? above : undefined;
  selection.cursor = (reworded ?? next ?? above)?.id ?? "";
}

export function selectedLines() {
  if (selection.marked.size) return selection.shown.filter((line) => selection.marked.has(line.id));
  return [lines.get(selection.cursor) ?? []].flat();
}

export function selectedRows() {
  return selectedLines().flatMap((line) => (line.row ? line.id : []));
}

/** The changes that are selected as lines of their own. */
export function selectedChanges() {
  return selectedLines().flatMap((line) => (line.change ? line.id : []));
}

/** The selected changes, and those that the selected rows cite and the filters let through. */
export function concernedChanges() {
  return [...new Set(selectedLines().flatMap((line) => line.keys))].filter(changeMatches);
}

/**
 * @param {string} id
 * @param {Iterable<string>} marked
 */
export function select(id, marked = []) {
  moves += 1;
  selection.cursor = id;
  selection.marked = new Set(marked);
  selection.reveal = true;
  changed();
}

/** @param {Line[]} wanted */
export function selectLines(wanted) {
  const ids = wanted.map((line) => line.id);
  select(ids.includes(selection.cursor) ? selection.cursor : (ids[0] ?? ""), ids);
}

/** @param {string} id */
export function toggle(id) {
  const marked = new Set(selection.marked);
  if (!marked.delete(id)) marked.add(id);
  select(id, marked);
}

/** @param {string} id */
export function extendTo(id) {
  const ends = [indexOf(selection.cursor || id), indexOf(id)];
  const between = selection.shown.slice(Math.min(...ends), Math.max(...ends) + 1);
  select(id, [...selection.marked, ...between.map((line) => line.id)]);
}

/** @param {number} by */
export function step(by, extend = false) {
  const line = selection.shown[indexOf(selection.cursor) + by];
  if (!line) return;
  if (!extend) select(line.id, selection.marked);
  else if (!selection.marked.has(line.id)) extendTo(line.id);
  else {
    selection.marked.delete(selection.cursor);
    select(line.id, selection.marked);
  }
}

/**
 * Go to the next line that needs a person: the urgent kinds first, then in reading order.
 * @param {number} by
 */
export function stepToNeed(by) {
  const places = selection.shown.map((line, index) => ({ line, index, rank: rankOf(line) }));
  const here = places.find(({ line }) => line.id === selection.cursor);
  const waiting = places.filter((place) => place !== here && place.line.needs.length);
  if (!waiting.length) return select(selection.cursor);
  waiting.sort((a, b) => by * (a.rank - b.rank || a.index - b.index));
  let rank = here?.line.needs.length ? here.rank : waiting[0].rank;
  // Mending a line lowers its urgency, but the other lines of its kind still come next.
  if (currentId(visited.id) === selection.cursor) rank = visited.rank;
  const index = here?.index ?? -1;
  const next =
    waiting.find((each) => by * (each.rank - rank || each.index - index) > 0) ?? waiting[0];
  visited = { id: next.line.id, rank: next.rank };
  select(next.line.id);
}

/** @param {Line} line */
function rankOf(line) {
  return Math.min(NEEDS.indexOf(line.needs[0]), READING_RANK);
}

/**
 * Send an action, and select what it made unless the person has moved on.
 * @param {Action} action
 */
export function act(action) {
  const movesBefore = moves;
  return sendAction(action, (answer) => {
    if (moves === movesBefore) follow(answer.select ?? []);
  });
}

/**
 * Send an action that takes the selection elsewhere, and go on with the line after it.
 * @param {Action} action
 */
export function actAndGoOn(action) {
  const last = selectedLines().at(-1);
  const next = selection.shown[indexOf(last?.id ?? "") + 1];
  select(next?.id ?? selection.cursor);
  return sendAction(action);
}

/** @param {Answer["select"]} wanted */
export function follow(wanted = []) {
  const shown = new Set(matchingLines().map((line) => line.id));
  const ids = wanted.filter((id) => shown.has(id));
  if (!ids.length) return;
  // An action on a bullet's changes leaves the person at the bullet.
  const isAtRow = lines.get(selection.cursor)?.row !== undefined;
  if (isAtRow && ids.every((id) => lines.get(id)?.change)) return;
  const keepsMarks = selection.marked.size > 0 && ids.length > 1;
  if (!ids.includes(selection.cursor)) selection.cursor = ids[0];
  selection.marked = new Set(keepsMarks ? ids : []);
  selection.reveal = true;
}

/** @param {string} id */
function indexOf(id) {
  return selection.shown.findIndex((line) => line.id === id);
}
