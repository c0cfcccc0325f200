// The buttons for the selection.

import { COMMANDS } from "./commands.js";
import { draw, element } from "./dom.js";
import { commandButton, commandNamed, isAvailable } from "./keys.js";
import { concernedChanges, selectedChanges, selection } from "./selection.js";
import { say } from "./words.js";

/** These wait behind "More actions". */
const RARE = ["shift_up", "shift_down", "outdent", "indent", "bullet", "topic", "paragraph"];

let showsAll = false;

export function drawTools() {
  const text = COMMANDS.keys_text.filter(isAvailable);
  const usual = text.filter((command) => !RARE.includes(command.name));
  const rare = text.filter((command) => RARE.includes(command.name));
  rare.push(...["select_topic", "name"].map(commandNamed).filter(isAvailable));
  const forChanges = COMMANDS.keys_changes.filter(isAvailable);
  const changesHead = say("for_changes", { count: concernedChanges().length });
  const changeTools = forChanges.length ? group(changesHead, forChanges) : null;
  const changesFirst = selection.marked.size > 0 || selectedChanges().length > 0;
  const more = element(
    "details",
    {},
    element("summary", { "data-name": "more" }, say("more_actions")),
    group("", rare),
    !changesFirst && changeTools,
  );
  more.open = showsAll;
  more.addEventListener("toggle", () => {
    showsAll = more.open;
  });
  const count = selection.marked.size;
  const head = count ? say("selected", { count }) : "";
  const parts = [group(head, usual), changesFirst ? changeTools : null, more];
  draw(
    "tools",
    parts.map((part) => part?.textContent),
    () => parts,
  );
}

/**
 * @param {string} title
 * @param {import("./types.js").Command[]} commands
 */
function group(title, commands) {
  const buttons = commands.map((each) =>
    commandButton(each, each.name === "accept" ? "primary" : ""),
  );
  return element("div", { class: "buttons" }, title && element("h2", {}, title), ...buttons);
}
