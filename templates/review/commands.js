// Every command with its keys. The buttons, the keyboard and the list of keys all read this table.

/** @import { Command, Line } from "./types.js" */
import { editCardNote } from "./cards.js";
import {
  chooseLabel,
  chooseSection,
  citeChanges,
  mergeRows,
  moveRows,
  rowChoices,
  toggleBreaking,
} from "./choices.js";
import { byId, toast } from "./dom.js";
import { addBlock, editLine, editName } from "./editing.js";
import { clearFilters, goTo } from "./filter-bar.js";
import { showKeys } from "./keys.js";
import { pick } from "./picker.js";
import { showPreview } from "./preview.js";
import {
  act,
  actAndGoOn,
  concernedChanges,
  follow,
  select,
  selectedChanges,
  selectedLines,
  selectedRows,
  selection,
  selectLines,
  step,
  stepToNeed,
  toggle,
} from "./selection.js";
import { connection, send, sendAction } from "./server.js";
import { changeOf, lines, state } from "./store.js";
import { say } from "./words.js";

const isOne = () => selectedLines().length === 1;
const isEditable = () => isOne() && selectedLines()[0].group !== "out";
const hasRows = () => selectedRows().length > 0;
const headings = () => selectedRows().filter((id) => state.rows[id].kind === "heading");
const hasBullets = () => hasRows() && !headings().length;
const areAlike = () => hasRows() && [0, selectedRows().length].includes(headings().length);
const listed = () => concernedChanges().filter((key) => changeOf(key)?.state === "listed");
const leftOut = () => concernedChanges().filter((key) => changeOf(key)?.state !== "listed");
const hasListed = () => listed().length > 0;
const hasDoubtedChange = () =>
  selectedLines().some(
    (line) => line.needs.includes("translation") || line.needs.includes("outdated"),
  );
const listedLines = () => selectedChanges().filter((key) => changeOf(key)?.state === "listed");

/**
 * @param {string} type
 * @param {object} fields
 */
const onRows =
  (type, fields = {}) =>
  () =>
    act({ type, rows: selectedRows(), ...fields });

/** @type {Record<string, Command[]>} By the word that heads them in the list of keys. */
export const COMMANDS = {
  keys_move: [
    { name: "next", keys: ["n"], run: () => stepToNeed(1) },
    { name: "previous", keys: ["Shift+n"], run: () => stepToNeed(-1) },
    { name: "down", keys: ["j", "ArrowDown"], run: () => step(1) },
    { name: "up", keys: ["k", "ArrowUp"], run: () => step(-1) },
    { name: "extend_down", keys: ["Shift+j", "Shift+ArrowDown"], run: () => step(1, true) },
    { name: "extend_up", keys: ["Shift+k", "Shift+ArrowUp"], run: () => step(-1, true) },
    { name: "mark", keys: ["x", "Space"], run: () => toggle(selection.cursor) },
    { name: "select_topic", keys: ["Shift+x"], run: selectTopic, when: hasRows },
    { name: "select_all", keys: ["Ctrl+a"], run: () => selectLines(selection.shown) },
    { name: "clear", keys: ["Escape"], run: clear },
    { name: "go", keys: ["g"], run: chooseTopic },
    { name: "search", keys: ["/"], run: () => byId("filter-words").focus() },
    { name: "details", keys: ["d"], run: () => byId("cards").focus() },
  ],
  keys_text: [
    { name: "accept", keys: ["a"], run: accept, when: () => hasRows() || hasDoubtedChange() },
    {
      name: "edit",
      keys: ["e", "Enter"],
      run: () => editLine(selectedLines()[0].id),
      when: isEditable,
    },
    {
      name: "translate",
      keys: ["t"],
      run: () => editLine(selectedLines()[0].id, state.other_languages[0]),
      when: () => isEditable() && state.other_languages.length > 0,
    },
    { name: "move", keys: ["v"], run: () => moveRows(selectedRows()), when: hasRows },
    { name: "merge", keys: ["m"], run: () => mergeRows(selectedRows()), when: areAlike },
    {
      name: "split",
      keys: ["s"],
      run: split,
      when: () => isOne() && selectedLines()[0].keys.length > 1,
    },
    { name: "fold", keys: ["f"], run: fold, when: () => headings().length > 0 },
    {
      name: "highlight",
      keys: ["h"],
      run: highlight,
      when: hasBullets,
    },
    { name: "internal", keys: ["i"], run: toInternal, when: () => hasRows() || hasListed() },
    {
      name: "delete",
      keys: ["Delete", "Backspace"],
      run: () => actAndGoOn({ type: "delete", rows: selectedRows() }),
      when: hasRows,
    },
    { name: "shift_up", keys: ["Alt+ArrowUp"], run: onRows("shift", { by: -1 }), when: hasRows },
    { name: "shift_down", keys: ["Alt+ArrowDown"], run: onRows("shift", { by: 1 }), when: hasRows },
    { name: "outdent", keys: ["["], run: onRows("indent", { by: -1 }), when: hasRows },
    { name: "indent", keys: ["]"], run: onRows("indent", { by: 1 }), when: hasRows },
    { name: "bullet", keys: ["o"], run: () => addBlock("item") },
    { name: "topic", keys: ["Shift+o"], run: () => addBlock("heading") },
    { name: "paragraph", keys: ["Shift+p"], run: () => addBlock("paragraph") },
  ],
  keys_changes: [
    {
      name: "cite",
      keys: ["c"],
      run: () => citeChanges(listed()),
      when: () => hasListed() && state.has_notes,
    },
    {
      name: "hide",
      keys: ["Shift+h"],
      run: () => actAndGoOn({ type: "hide", changes: listed() }),
      when: hasListed,
    },
    {
      name: "show",
      keys: ["r"],
      run: () => act({ type: "show", changes: leftOut() }),
      when: () => leftOut().length > 0,
    },
    { name: "labels", keys: ["l"], run: () => chooseLabel(listed()), when: hasListed },
    { name: "breaking", keys: ["b"], run: () => toggleBreaking(listed()), when: hasListed },
    {
      name: "note",
      keys: ["u"],
      run: () => editCardNote(listed()[0]),
      when: () => listed().length === 1,
    },
    { name: "section", keys: ["Shift+s"], run: () => chooseSection(listed()), when: hasListed },
  ],
  keys_page: [
    {
      name: "undo",
      keys: ["Ctrl+z", "z"],
      run: () => travel("undo"),
      when: () => state.can_undo || connection.waiting > 0,
    },
    {
      name: "redo",
      keys: ["Ctrl+Shift+z", "Ctrl+y", "Shift+z"],
      run: () => travel("redo"),
      when: () => state.can_redo || connection.waiting > 0,
    },
    { name: "name", keys: ["Shift+e"], run: () => editName() },
    { name: "preview", keys: ["p"], run: showPreview },
    { name: "help", keys: ["?"], run: showKeys },
  ],
};

function accept() {
  const rows = selectedRows();
  const changes = listedLines();
  const [line] = selectedLines();
  const outdated = isOne() && outdatedLanguage(line);
  // An outdated translation cannot be accepted unread, so its field opens.
  if (outdated) editLine(line.id, outdated);
  // A line that needed a person leads to the next such line, so one key works through them all.
  else if (isOne() && line.needs.length) stepToNeed(1);
  else if (isOne()) step(1);
  else select(selection.cursor);
  if (rows.length) sendAction({ type: "accept", rows });
  if (changes.length) sendAction({ type: "accept", changes });
}

/** @param {Line} line */
function outdatedLanguage(line) {
  const translations = (line.row ?? line.change)?.translations ?? {};
  return state.other_languages.find((code) => translations[code]?.state === "outdated");
}

function toInternal() {
  const rows = selectedRows();
  const changes = listedLines();
  if (rows.length) actAndGoOn({ type: "to_internal", rows });
  if (changes.length) (rows.length ? sendAction : actAndGoOn)({ type: "to_internal", changes });
}

async function highlight() {
  const refusal = await actAndGoOn({ type: "highlight", rows: selectedRows() });
  if (!refusal) toast(say("highlighted"));
}

function split() {
  const [line] = selectedLines();
  act({ type: "split", row: line.id, changes: line.keys.slice(1) });
}

function fold() {
  const rows = headings();
  act({ type: "fold", rows, folded: !rows.every((id) => state.rows[id].has_fold_mark) });
}

function selectTopic() {
  const line = lines.get(selection.cursor);
  const topic = line?.row?.kind === "heading" ? line.id : line?.topics.at(-1);
  if (!topic) return;
  selectLines(selection.shown.filter((each) => each.id === topic || each.topics.includes(topic)));
}

function chooseTopic() {
  pick(
    say("pick_go"),
    rowChoices(["heading"], (line) => goTo(line.id)),
  );
}

function clear() {
  if (selection.marked.size || document.activeElement?.closest("aside")) select(selection.cursor);
  else clearFilters();
}

/** @param {"undo" | "redo"} direction */
function travel(direction) {
  const before = new Set(state.order);
  send(direction, {}, (answer) => {
    toast(say(direction === "undo" ? "undid" : "redid"));
    const touched = answer.full
      ? state.order.filter((id) => !before.has(id))
      : Object.keys(answer.rows ?? {});
    follow(answer.select?.length ? answer.select : touched.slice(0, 1));
    selection.reveal = true; // A row that moved back may be far away.
  });
}
