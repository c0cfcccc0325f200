// The one text field in which anything is edited, in place.

/** @import { Action } from "./types.js" */
import { button, element, isComposing } from "./dom.js";
import { selection } from "./selection.js";
import { connection, sendLast } from "./server.js";
import { changed } from "./store.js";
import { forget, keep, newKey, saveTyped, showUnsaved } from "./unsaved.js";
import { say } from "./words.js";

/**
 * @typedef {object} Edit
 * @property {HTMLElement} host what the field covers
 * @property {string} text
 * @property {string} language
 * @property {Action} action saves the text
 * @property {Action} [asNew]
 * @property {boolean} [mayBeEmpty]
 * @property {boolean} [isOutdated] saving it unchanged then says that it still holds
 * @property {(isSaving: boolean) => void} [onTab]
 * @property {() => string | null | undefined} [read] the text in the files now, if its action
 *   would overwrite an outside edit
 */

/** @type {{edit: Edit, before: string, key: string, box: HTMLElement,
 *   field: HTMLTextAreaElement} | null} */
let open = null;

/** @type {WeakMap<HTMLElement, string>} Text on its way to the server, by its host. */
const onItsWay = new WeakMap();

/**
 * Whether the field is inside this element, which must then be left alone.
 * @param {Element} node
 */
export function isEditing(node = document.body) {
  return open !== null && node.contains(open.box);
}

/** Say that the edited text is gone from the files. */
export function warnOfOutsideEdit() {
  const hint = open?.box.querySelector(".hint");
  if (hint) hint.textContent = say("editor_changed");
}

/** @param {Edit} wanted */
export function openEditor(wanted) {
  if (open) return;
  const edit = { ...wanted, text: onItsWay.get(wanted.host) ?? wanted.text };
  const key = newKey();
  const field = element("textarea", { "aria-label": say("editor"), lang: edit.language });
  field.value = edit.text;
  const bar = element(
    "div",
    { class: "editor-bar" },
    element("span", { class: "hint" }, say(edit.isOutdated ? "editor_outdated" : "editor_keys")),
    button(say("save"), saveOnRequest, { class: "primary", tabindex: "-1" }),
    button(say("cancel"), () => close(false), { tabindex: "-1" }),
  );
  const box = element("div", { class: "editor" }, field, bar);
  open = { edit, before: wanted.text, key, box, field };
  bar.addEventListener("mousedown", (event) => event.preventDefault());
  field.addEventListener("keydown", onKey);
  field.addEventListener("input", () => {
    keep(key, { action: edit.action, asNew: edit.asNew, text: field.value });
  });
  // Going to another window, as to read a PR, is no reason to stop.
  field.addEventListener("blur", () => document.hasFocus() && close(true, false));
  edit.host.classList.add("editing");
  edit.host.append(box);
  field.focus();
  field.setSelectionRange(field.value.length, field.value.length);
  bar.scrollIntoView({ block: "nearest" });
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (isComposing(event) || !open) return;
  const { onTab } = open.edit;
  if (event.key === "Escape") close(false);
  else if (event.key === "Enter" && !event.shiftKey) saveOnRequest();
  else if (event.key === "Tab" && onTab) {
    const isSaving = hasNewText();
    close(true);
    onTab(isSaving);
  } else return;
  event.preventDefault();
  event.stopPropagation();
}

function hasNewText() {
  if (!open || open.field.value === open.edit.text) return false;
  return Boolean(open.edit.mayBeEmpty || open.field.value.trim());
}

/** Only Enter and the button confirm an outdated text. Leaving the field does not. */
function saveOnRequest() {
  close(true, true, Boolean(open?.edit.isOutdated && open.field.value.trim()));
}

/** @param {boolean} save */
function close(save, refocus = true, confirms = false) {
  if (!open) return;
  const { edit, before, key, box, field } = open;
  const saves = confirms || (save && hasNewText());
  open = null;
  box.remove();
  edit.host.classList.remove("editing");

  selection.reveal = refocus;
  if (!saves) {
    forget(key);
    return changed();
  }
  const typed = { action: edit.action, asNew: edit.asNew, text: field.value };
  const inFiles = edit.read?.();
  if (inFiles && ![before, edit.text, typed.text].includes(inFiles)) {
    showUnsaved(key, { ...typed, reason: say("changed_elsewhere") });
    return changed();
  }
  onItsWay.set(edit.host, field.value);
  edit.host.classList.add("saving");
  saveTyped(key, typed).then(() => {
    onItsWay.delete(edit.host);
    edit.host.classList.remove("saving");
  });
}

/** Save what is being typed when the tab closes, and ask first if saving is in doubt. */
export function guardClosing() {
  addEventListener("pagehide", () => {
    if (open && hasNewText()) sendLast({ ...open.edit.action, text: open.field.value });
  });
  addEventListener("beforeunload", (event) => {
    const unsaved = document.querySelector(".unsaved") || (connection.lost && hasNewText());
    if (connection.waiting || unsaved) event.preventDefault();
  });
}
