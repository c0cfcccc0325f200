// A dialog to choose one of many, by typing or by clicking.

import { element, fill, isComposing, openDialog, searchable } from "./dom.js";
import { say } from "./words.js";

const MOST_SHOWN = 200;

/** @typedef {{label: string, run: () => unknown, depth?: number, strong?: boolean}} Choice */

/**
 * @param {string} title
 * @param {Choice[]} choices
 * @param {(typed: string) => Choice} [fromTyped] a further choice, made of what was typed
 */
export function pick(title, choices, fromTyped) {
  const field = element("input", {
    role: "combobox",
    "aria-label": say("pick_filter"),
    "aria-controls": "choices",
    "aria-expanded": "true",
    placeholder: say("pick_filter"),
    autofocus: "",
  });
  const list = element("div", { id: "choices", role: "listbox", "aria-label": title });
  const dialog = openDialog(title, "picker", field, list);
  /** @type {Choice[]} */
  let shown = [];
  let at = 0;

  /** @param {Choice | undefined} choice */
  function choose(choice) {
    if (!choice) return;
    dialog.close();
    choice.run();
  }

  /** @param {number} index */
  function moveTo(index) {
    list.children[at]?.setAttribute("aria-selected", "false");
    at = Math.max(0, Math.min(index, shown.length - 1));
    list.children[at]?.setAttribute("aria-selected", "true");
    list.children[at]?.scrollIntoView({ block: "nearest" });
    field.setAttribute("aria-activedescendant", `choice-${at}`);
  }

  function narrow() {
    const words = searchable(field.value).split(/\s+/);
    shown = choices.filter(({ label }) => words.every((word) => searchable(label).includes(word)));
    shown = shown.slice(0, MOST_SHOWN);
    const typed = field.value.trim() && fromTyped?.(field.value.trim());
    if (typed && !shown.some((choice) => choice.label === typed.label)) shown.push(typed);
    fill(list, ...shown.map((choice, index) => option(choice, index, choose)));
    moveTo(0);
  }

  field.addEventListener("input", narrow);
  field.addEventListener("keydown", (event) => {
    if (isComposing(event)) return;
    if (event.key === "ArrowDown") moveTo(at + 1);
    else if (event.key === "ArrowUp") moveTo(at - 1);
    else if (event.key === "Enter") choose(shown[at]);
    else return;
    event.preventDefault();
    event.stopPropagation();
  });
  narrow();
}

/**
 * @param {Choice} choice
 * @param {number} index
 * @param {(choice: Choice) => void} choose
 */
function option(choice, index, choose) {
  const node = element("div", { role: "option", id: `choice-${index}` }, choice.label);
  node.classList.toggle("strong", Boolean(choice.strong));
  node.style.setProperty("--level", String(choice.depth ?? 0));
  node.addEventListener("click", () => choose(choice));
  return node;
}
