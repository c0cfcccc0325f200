// The server's state as the page last heard it, and the lines that follow from it.

/** @import { Answer, Change, Line, State } from "./types.js" */
import { changeNeeds, printedNeeds, rowNeeds } from "./needs.js";

export const state = /** @type {State} */ ({});

/** @type {Map<string, Line>} Every line, in the order of the screen. */
export const lines = new Map();

/** @type {Map<string, string[]>} For each change, the rows that cite it. */
export const citedBy = new Map();

/** @type {Map<string, Change>} Left-out changes that the server sends only when asked. */
const fetched = new Map();

/** @type {(() => void)[]} */
const listeners = [];

/** @param {() => void} listener */
export function onChange(listener) {
  listeners.push(listener);
}

/** Draw the page again. Each view leaves alone what has not changed. */
export function changed() {
  for (const listener of listeners) listener();
}

/**
 * Take in a whole state, or what differs from the last one.
 * @param {Answer} answer
 */
export function receive(answer) {
  if (answer.unchanged) return;
  const { rows = {}, changes = {}, ...rest } = answer;
  Object.assign(state, rest);
  state.rows = Object.assign(answer.full ? {} : state.rows, rows);
  state.changes = Object.assign(answer.full ? {} : state.changes, changes);
  makeLines();
}

/** @param {Record<string, Change>} changes */
export function addLeftOut(changes) {
  for (const [key, change] of Object.entries(changes)) fetched.set(key, change);
  makeLines();
}

/**
 * @param {string} key
 * @returns {Change | undefined}
 */
export function changeOf(key) {
  return state.changes[key] ?? fetched.get(key);
}

/** @param {string} code */
export function languageName(code) {
  return state.language_names[code] ?? code;
}

function makeLines() {
  lines.clear();
  citedBy.clear();
  addTextLines();
  /** @type {Record<string, Line[]>} */
  const groups = { breaking: [], uncited: [], cited: [], out: [] };
  for (const key of new Set([...state.change_order, ...fetched.keys()])) {
    const change = /** @type {Change} */ (changeOf(key));
    const group = groupOf(key, change);
    /** @type {string[]} */
    let needs = [];
    if (group === "uncited") needs = changeNeeds(change, state);
    if (group === "breaking") needs = printedNeeds(change);
    groups[group].push({ id: key, group, change, keys: [key], topics: [], needs });
  }
  for (const line of Object.values(groups).flat()) lines.set(line.id, line);
}

/**
 * @param {string} key
 * @param {Change} change
 * @returns {Line["group"]}
 */
function groupOf(key, change) {
  if (change.state !== "listed") return "out";
  const rows = citedBy.get(key);
  if (!state.has_notes || !rows) return "uncited";
  return change.breaking && !rows.some((id) => state.rows[id].warns) ? "breaking" : "cited";
}

function addTextLines() {
  /** @type {string[]} */
  let topics = [];
  for (const id of state.order) {
    const row = state.rows[id];
    if (row.kind === "heading") topics = topics.filter((t) => state.rows[t].level < row.level);
    lines.set(id, { id, group: "text", row, keys: row.cites, topics, needs: rowNeeds(row, state) });
    if (row.kind === "heading") topics = [...topics, id];
    for (const key of row.cites) citedBy.set(key, [...(citedBy.get(key) ?? []), id]);
  }
}
