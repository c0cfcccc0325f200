// Which lines match the search and the filters.

/** @import { Change, Line, Row } from "./types.js" */
import { searchable } from "./dom.js";
import { changeOf, lines } from "./store.js";

export const filter = {
  /** @type {string[]} */
  words: [],
  state: "",
  label: "",
  author: "",
  /** @type {Set<string> | null} The changes that touch the path, as the server found them. */
  pathKeys: null,
};

/** @type {Record<string, (line: Line) => boolean>} The states beside the needs. */
export const STATES = {
  state_needs: (line) => line.needs.length > 0,
  state_breaking: (line) => line.keys.some((key) => changeOf(key)?.breaking),
  state_folded: (line) => Boolean(line.row?.folded),
  state_out: (line) => line.group === "out",
  state_changes: (line) => line.group !== "text",
};

/** @type {WeakMap<Row | Change, string>} */
const texts = new WeakMap();

export function isFiltering() {
  return Boolean(filter.words.length || filter.state || filtersChanges());
}

export function matchingLines() {
  return [...lines.values()].filter(matches);
}

/**
 * Whether a change has the label, the author and the path that are asked for.
 * @param {string} key
 */
export function changeMatches(key) {
  const change = changeOf(key);
  if (!change) return false;
  if (filter.label && !change.labels.some((label) => label.name === filter.label)) return false;
  if (filter.author && change.author !== filter.author) return false;
  return filter.pathKeys?.has(key) ?? true;
}

function filtersChanges() {
  return Boolean(filter.label || filter.author || filter.pathKeys);
}

/** @param {Line} line */
function matches(line) {
  if (line.group === "cited" && filter.state !== "state_changes") return false;
  if (filter.state && !hasState(line)) return false;
  if (filtersChanges() && !line.keys.some(changeMatches)) return false;
  if (!filter.words.length) return true;
  const text = [line.row, ...line.keys.map(changeOf)].map(textOf).join("\n");
  return filter.words.every((word) => text.includes(word));
}

/** @param {Line} line */
function hasState(line) {
  return STATES[filter.state]?.(line) ?? line.needs.includes(filter.state);
}

/** @param {Row | Change | undefined} item */
function textOf(item) {
  if (!item) return "";
  if (!texts.has(item)) {
    /** @type {(string | null)[]} */
    const parts = Object.values(item.translations ?? {}).map((each) => each.text);
    if ("text" in item) parts.push(item.text);
    else parts.push(item.reference, item.title, item.original_title, item.author, item.reason);
    texts.set(item, searchable(parts.join("\n")));
  }
  return texts.get(item);
}
