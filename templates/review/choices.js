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
  // A search finds the topic that is named for its word too, and the other matches may go there.
  const outside = (/** @type {string} */ topic) =>
    rows.filter((id) => id !== topic && !lines.get(id)?.topics.includes(topic));
  const move = (/** @type {Line} */ { id }) =>
    act({ type: "move", rows: rows.includes(id) ? outside(id) : rows, into: id });
  const whole = rows.filter((id) => state.rows[id].kind === "heading" && !outside(id).length);
  pick(say("pick_topic"), rowChoices(["heading"], move, whole));
}

/** @param {string[]} rows */
export function mergeRows(rows) {
  if (rows.length > 1) return act({ type: "merge", rows });
  const merge = (/** @type {Line} */ line) => act({ type: "merge", rows: [line.id, ...rows] });
  const kind = state.rows[rows[0]].kind === "heading" ? "heading" : "item";
  pick(say(`pick_merge_${kind}`), rowChoices([kind], merge, rows));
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
  // A name and Enter give the label to all, unless all have it.
  const present = [...new Set(had.flat())];
  const shared = present.filter((name) => !lacking.includes(name));
  const partial = present.filter((name) => lacking.includes(name));
  pick(
    say("pick_label"),
    [...shared.map(remove), ...lacking.map(add), ...partial.map(remove)],
    add,
  );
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
