// Running commands from the keyboard and from buttons, and the list of keys.

/** @import { Command } from "./types.js" */
import { COMMANDS } from "./commands.js";
import { button, element, isComposing, openDialog } from "./dom.js";
import { say } from "./words.js";

const IS_MAC = navigator.userAgent.includes("Mac");

/** @type {Record<string, string>} */
const KEY_CAPS = {
  ArrowUp: "↑",
  ArrowDown: "↓",
  Escape: "Esc",
  Delete: "Del",
  Backspace: "⌫",
  Shift: "⇧",
  Ctrl: IS_MAC ? "⌘" : "Ctrl ",
  Alt: IS_MAC ? "⌥" : "Alt ",
};

/** @type {Record<string, string>} What a Chinese keyboard types for these keys. */
const ASCII_KEYS = { "？": "?", "、": "/", "【": "[", "】": "]", " ": "Space" };

function allCommands() {
  return Object.values(COMMANDS).flat();
}

/** @param {string} name */
export function commandNamed(name) {
  return /** @type {Command} */ (allCommands().find((command) => command.name === name));
}

/** @param {Command} command */
export function isAvailable(command) {
  return command.when?.() ?? true;
}

/** @param {Command} command */
export function commandButton(command, kind = "") {
  const node = button(say(`do_${command.name}`), command.run, { class: kind });
  const cap = keyCap(command.keys[0]);
  cap.ariaHidden = "true";
  node.append(cap);
  node.ariaKeyShortcuts = command.keys[0].replace("Ctrl", IS_MAC ? "Meta" : "Control");
  node.disabled = !isAvailable(command);
  return node;
}

/** @param {string} keys */
function keyCap(keys) {
  const caps = keys.split("+").map((key) => KEY_CAPS[key] ?? key.replace(/^.$/, key.toUpperCase()));
  return element("kbd", {}, caps.join(""));
}

/** @param {KeyboardEvent} event */
function keysOf(event) {
  const key = ASCII_KEYS[event.key] ?? event.key;
  const isLetter = /^[a-z]$/i.test(key);
  // Some layouts need Shift or AltGr for a symbol, which is then no part of its name.
  if (key.length === 1 && !isLetter && !event.metaKey && (event.altKey || !event.ctrlKey))
    return key;
  const parts = [];
  if (event.ctrlKey || event.metaKey) parts.push("Ctrl");
  if (event.altKey) parts.push("Alt");
  if (event.shiftKey) parts.push("Shift");
  return [...parts, isLetter ? key.toLowerCase() : key].join("+");
}

/** @param {KeyboardEvent} event */
export function onKey(event) {
  const target = /** @type {HTMLElement} */ (event.target);
  if (isComposing(event) || document.querySelector("dialog[open]")) return;
  if (target.matches("textarea, select, input:not([type=checkbox])")) return;
  const keys = keysOf(event);
  if (["Enter", "Space"].includes(keys) && target.matches("button, a, summary, input")) return;
  if (keys.startsWith("Arrow") && target.closest("#cards")) return;
  const command = allCommands().find((each) => each.keys.includes(keys));
  if (!command) return;
  event.preventDefault();
  // A key that is held down may move, but must not accept or delete a run of lines unseen.
  const repeats = COMMANDS.keys_move.includes(command) || command.name.startsWith("shift_");
  if (isAvailable(command) && (repeats || !event.repeat)) command.run();
}

export function showKeys() {
  const sections = Object.entries(COMMANDS).map(([title, commands]) => {
    const rows = commands.map(({ name, keys }) =>
      element("p", {}, element("span", {}, say(`do_${name}`)), ...keys.slice(0, 2).map(keyCap)),
    );
    return element("section", {}, element("h3", {}, say(title)), ...rows);
  });
  const body = element("div", { class: "key-list" }, ...sections);
  openDialog(say("do_help"), "keys", body, element("p", { class: "hint" }, say("keys_mouse")));
}
