// The topics, each with the number of its lines that need a person.

/** @import { Line } from "./types.js" */
import { button, byId, element, fill, withHtml } from "./dom.js";
import { goTo } from "./filter-bar.js";
import { selection } from "./selection.js";
import { lines } from "./store.js";
import { say } from "./words.js";

/** @typedef {{first: Line, waiting: number}} Part */

let drawnFrom = "";

export function drawOutline() {
  /** @type {Map<string, Part>} */
  const parts = new Map();
  for (const line of lines.values()) {
    const name = partOf(line);
    if (!name) continue;
    const part = parts.get(name) ?? { first: line, waiting: 0 };
    if (line.needs.length || line.group === "out") part.waiting += 1;
    parts.set(name, part);
  }
  const outline = byId("outline");
  const all = [...parts.values()];
  const signature = all
    .map(({ first, waiting }) => [first.id, first.topics.length, first.row?.folded, waiting])
    .join();
  if (signature !== drawnFrom) fill(outline, ...all.map(entry));
  drawnFrom = signature;
  const cursor = lines.get(selection.cursor);
  const current = outline.children[[...parts.keys()].indexOf((cursor && partOf(cursor)) ?? "")];
  const before = outline.querySelector("[aria-current]");
  if (current === before) return;
  before?.removeAttribute("aria-current");
  current?.setAttribute("aria-current", "true");
  current?.scrollIntoView({ block: "nearest" });
}

/** @param {Line} line */
function partOf(line) {
  if (line.row?.kind === "heading") return line.id;
  if (line.row) return line.topics.at(-1);
  return line.group === "cited" ? undefined : line.group;
}

/** @param {Part} part */
function entry({ first, waiting }) {
  const node = button("", () => goTo(first.id), { "data-id": first.id, tabindex: "-1" });
  const name = element("span", {}, !first.row && say(`group_${first.group}`));
  if (first.row) withHtml(name, first.row.html);
  fill(node, name, waiting > 0 && element("small", {}, waiting.toLocaleString()));
  node.title = name.textContent ?? "";
  node.classList.add(first.row ? "topic" : "below");
  node.classList.toggle("folded", Boolean(first.row?.folded));
  node.dataset.level = String(first.topics.length);
  node.style.setProperty("--level", String(first.topics.length));
  return node;
}
