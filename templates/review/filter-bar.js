// The search field, the filters, and the counts of what needs a person.

import { button, byId, draw, element, fill, isComposing, searchable, toast } from "./dom.js";
import { filter, isFiltering, STATES } from "./filter.js";
import { NEEDS } from "./needs.js";
import { select, selection, selectLines } from "./selection.js";
import { request } from "./server.js";
import { addLeftOut, changed, lines, state } from "./store.js";
import { say } from "./words.js";

const FIELDS = ["words", "state", "label", "author", "path"];
const URGENT = ["flagged", "breaking"];

/** The text shows these as a dot, which their buttons explain. */
const DOTTED = ["unreviewed", "translation"];

let leftOut = { query: "", offset: 0 };

/** @param {string} name */
function field(name) {
  return /** @type {HTMLInputElement} */ (byId(`filter-${name}`));
}

export function listenToFilters() {
  const states = Object.keys(STATES).map((name) => new Option(say(name), name));
  const needs = NEEDS.map((name) => new Option(say(`need_${name}`), name));
  fill(field("state"), new Option(say("any_state"), ""), states[0], ...needs, ...states.slice(1));
  byId("filters").addEventListener("input", (event) => {
    if (event.target === field("path")) searchPath();
    else if (!(/** @type {InputEvent} */ (event).isComposing)) readFilters();
  });
  byId("filters").addEventListener("compositionend", readFilters);
  byId("filters").addEventListener("keydown", leaveField);
  byId("select-matches").addEventListener("click", () => {
    byId("select-matches").blur();
    selectLines(selection.shown);
  });
  byId("clear-filters").addEventListener("click", clearFilters);
  byId("more-left-out").addEventListener("click", fetchLeftOut);
}

/** @param {KeyboardEvent} event */
function leaveField(event) {
  const target = /** @type {HTMLElement} */ (event.target);
  const leaves = ["Enter", "ArrowDown"].includes(event.key) && target.matches("input");
  if (isComposing(event) || !(leaves || event.key === "Escape")) return;
  event.preventDefault();
  event.stopPropagation();
  target.blur();
  select(leaves ? (selection.shown[0]?.id ?? "") : selection.cursor);
}

function readFilters() {
  filter.words = searchable(field("words").value).split(/\s+/).filter(Boolean);
  filter.state = field("state").value;
  filter.label = field("label").value;
  filter.author = field("author").value;
  byId("scroller").scrollTop = 0;
  selection.reveal = !isFiltering();
  changed();
}

async function searchPath() {
  const path = field("path").value.trim();
  const asked = path && request(`search?path=${encodeURIComponent(path)}`);
  const found = asked && (await asked.catch(() => ({ keys: [] })));
  if (path !== field("path").value.trim()) return;
  filter.pathKeys = found ? new Set(found.keys) : null;
  readFilters();
}

export function clearFilters() {
  for (const name of FIELDS) field(name).value = "";
  filter.pathKeys = null;
  readFilters();
}

/**
 * Select a line, even if the filters hide it.
 * @param {string} id
 */
export function goTo(id) {
  if (!selection.shown.some((line) => line.id === id)) clearFilters();
  select(id);
  document.querySelector(".cursor")?.scrollIntoView({ block: "start" });
}

async function fetchLeftOut() {
  const query = field("words").value.trim();
  if (query !== leftOut.query) leftOut = { query, offset: 0 };
  try {
    const found = await request(`left-out?q=${encodeURIComponent(query)}&offset=${leftOut.offset}`);
    leftOut.offset += found.order.length;
    if (leftOut.offset >= found.total) toast(say("all_left_out"));
    addLeftOut(found.changes);
    changed();
  } catch (error) {
    toast(/** @type {Error} */ (error).message);
  }
}

export function drawFilters() {
  const count = selection.shown.length;
  byId("select-matches").textContent = say("select_matches", { count });
  byId("select-matches").hidden = !isFiltering() || !count;
  byId("clear-filters").hidden = !isFiltering();
  const changes = Object.values(state.changes);
  offer(
    "label",
    changes.flatMap((change) => change.labels.map((label) => label.name)),
  );
  offer(
    "author",
    changes.flatMap((change) => change.author || []),
  );
  const buttons = NEEDS.map(needButton);
  draw("needs", [filter.state, ...buttons.map((each) => each?.textContent)], () => buttons);
}

/**
 * @param {"label" | "author"} name
 * @param {string[]} found
 */
function offer(name, found) {
  const values = [...new Set([...found, filter[name]])].filter(Boolean);
  const signature = `:${values.join()}`;
  if (field(name).dataset.values === signature) return;
  field(name).dataset.values = signature;
  values.sort((a, b) => a.localeCompare(b));
  fill(field(name), new Option(say(`any_${name}`), ""), ...values.map((each) => new Option(each)));
  field(name).value = filter[name];
}

/** @param {string} need */
function needButton(need) {
  const count = [...lines.values()].filter((line) => line.needs.includes(need)).length;
  const pressed = filter.state === need;
  if (!count && !pressed) return null;
  const choose = () => {
    field("state").value = pressed ? "" : need;
    readFilters();
    if (!pressed) select(selection.shown[0]?.id ?? "");
  };
  const kind = URGENT.includes(need) ? "chip urgent" : "chip";
  const node = button(say(`need_${need}`), choose, { class: kind, "aria-pressed": `${pressed}` });
  if (DOTTED.includes(need)) node.prepend(element("span", { class: "dot" }));
  node.append(" ", element("b", {}, count.toLocaleString()));
  return node;
}
