// Typed text that is not in the files yet. The browser keeps it until it is saved or discarded.

/** @import { Typed } from "./types.js" */
import { button, byId, element } from "./dom.js";
import { act, selection } from "./selection.js";
import { connection, currentId } from "./server.js";
import { changed, lines, state } from "./store.js";
import { say } from "./words.js";

function prefix() {
  return `relnotes ${state.project} ${state.range} `;
}

export function newKey() {
  return prefix() + crypto.randomUUID();
}

/**
 * @param {string} key
 * @param {Typed} typed
 */
export function keep(key, typed) {
  try {
    localStorage.setItem(key, JSON.stringify(typed));
  } catch {
    // Storage is full or turned off. The text is still on the screen.
  }
}

/** @param {string} key */
export function forget(key) {
  try {
    localStorage.removeItem(key);
  } catch {
    // Storage is turned off, so it holds nothing.
  }
}

/**
 * Save typed text. If that fails, it stays on the screen with the reason.
 * @param {string} key
 * @param {Typed} typed
 */
export async function saveTyped(key, typed) {
  keep(key, typed);
  const refusal = await act({ ...typed.action, text: typed.text });
  if (!refusal) return forget(key);
  connection.failure = "";
  showUnsaved(key, { ...typed, reason: refusal.message, stale: refusal.stale });
  changed();
}

/** Show the text that an earlier tab left, unless it reached the files. */
export function recover() {
  for (const [key, stored] of storedTexts()) {
    /** @type {Typed} */
    const typed = JSON.parse(stored);
    if (!typed.reason && isInFiles(typed.text)) forget(key);
    else showUnsaved(key, typed);
  }
}

/** @returns {[string, string][]} */
function storedTexts() {
  try {
    return Object.entries(localStorage).filter(([key]) => key.startsWith(prefix()));
  } catch {
    return [];
  }
}

/** @param {string} text */
function isInFiles(text) {
  return JSON.stringify(state).includes(JSON.stringify(text.trim()));
}

/**
 * @param {string} key
 * @param {Typed} typed
 */
export function showUnsaved(key, typed) {
  keep(key, typed);
  const field = element("textarea", { "aria-label": say("editor") }, typed.text);
  field.addEventListener("input", () => keep(key, { ...typed, text: field.value }));
  const saveAs = (/** @type {Typed["action"]} */ action) => {
    box.remove();
    saveTyped(key, { ...typed, action, text: field.value, reason: undefined });
  };
  const discard = () => {
    box.remove();
    forget(key);
    changed();
  };
  const asNew = typed.stale && typed.asNew;
  // A translation's own line is gone, so saving it there would fail again.
  const needsLine = typed.stale && !asNew && typed.action.row;
  const atCursor = () => saveAs({ ...typed.action, row: selection.cursor });
  const box = element(
    "div",
    { class: "alert unsaved" },
    element("p", {}, say("unsaved", { reason: typed.reason ?? say("unsaved_closed") })),
    field,
    asNew && button(say("as_new"), () => saveAs(withLivingPlace(asNew))),
    needsLine && button(say("at_cursor"), atCursor),
    !asNew && !needsLine && button(say("retry"), () => saveAs(typed.action)),
    button(say("discard"), discard),
  );
  byId("unsaved").append(box);
}

/**
 * An insertion whose neighbour may be gone too. It then goes at the end.
 * @param {Typed["action"]} action
 */
function withLivingPlace(action) {
  if (!action.after || lines.has(currentId(action.after))) return action;
  return { ...action, after: state.order.at(-1) ?? null };
}
