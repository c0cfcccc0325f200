// The actions that first ask where to, or which.

/** @import { Line } from "./types.js" */
import { pick } from "./picker.js";
import { act, actAndGoOn, selectedRows } from "./selection.js";
import { changeOf, lines, state } from "./store.js";
import { say } from "./words.js";

/**
 * @param {string[]} kinds
 * @param {(line: Line) => unknown} run
 * @param {string[]} except
 */
export function rowChoices(kinds, run, except = []) {
  return [...lines.values()].flatMap((line) => {
    if (!line.row || !kinds.includes(line.row.kind) || except.includes(line.id)) return [];
    const strong = line.row.kind === "heading";
    const translations = strong ? Object.values(line.row.translations) : [];
    const names = new Set([line.row.text, ...translations.map((each) => each.text)]);
    const label = [...names].filter(Boolean).join(" · ");
    return { label, depth: line.topics.length, strong, run: () => run(line) };
  });
}

/** @param {string[]} rows */
export function moveRows(rows) {
  const move = (/** @type {Line} */ line) => act({ type: "move", rows, into: line.id });
  pick(say("pick_topic"), rowChoices(["heading"], move, rows));
}

/** @param {string[]} rows */
export function mergeRows(rows) {
  if (rows.length > 1) return act({ type: "merge", rows });
  const merge = (/** @type {Line} */ line) => act({ type: "merge", rows: [line.id, ...rows] });
  pick(say("pick_merge"), rowChoices(["item"], merge, rows));
}

/**
 * Cite changes on a bullet, or give each a bullet in a topic.
 * @param {string[]} changes
 * @param {Line} line
 */
export function citeAction(changes, line) {
  if (line.row?.kind === "heading") return { type: "cite", changes, into: line.id, move: true };
  return { type: "cite", changes, row: line.id, move: true };
}

/**
 * Move changes from the selection to a line. Other bullets, such as a highlight, still cite them.
 * @param {string[]} changes
 * @param {Line} line
 */
function moveCitations(changes, line) {
  const action = citeAction(changes, line);
  const rows = selectedRows();
  return rows.length ? act({ ...action, rows }) : actAndGoOn(action);
}

/** @param {string[]} changes */
export function citeChanges(changes) {
  const choices = rowChoices(["heading", "item"], (line) => moveCitations(changes, line));
  choices.sort((a, b) => Number(b.strong) - Number(a.strong));
  pick(say("pick_cite"), choices);
}

/** @param {string[]} changes */
export function chooseLabel(changes) {
  const had = changes.map((key) => changeOf(key)?.labels.map((label) => label.name) ?? []);
  const add = (/** @type {string} */ name) => ({
    label: say("add_label", { name }),
    run: () => act({ type: "labels", changes, add: [name], remove: [] }),
  });
  const remove = (/** @type {string} */ name) => ({
    label: say("remove_label", { name }),
    run: () => act({ type: "labels", changes, add: [], remove: [name] }),
  });
  const lacking = state.labels.filter((name) => had.some((names) => !names.includes(name)));
  pick(say("pick_label"), [...[...new Set(had.flat())].map(remove), ...lacking.map(add)], add);
}

/** @param {string[]} changes */
export function chooseSection(changes) {
  const choices = state.sections.map(({ id, title }) => ({
    label: title,
    run: () => act({ type: "section", changes, section: id }),
  }));
  pick(say("pick_section"), choices);
}

/** @param {string[]} changes */
export function toggleBreaking(changes) {
  const value = !changes.every((key) => changeOf(key)?.breaking);
  return act({ type: "breaking", changes, value });
}
