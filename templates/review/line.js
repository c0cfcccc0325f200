// The elements of one line: a block of the text or a change, in each language.

/** @import { Change, Line, Row, Translation } from "./types.js" */
import { element, tag, titleText, withHtml } from "./dom.js";
import { changeOf, state } from "./store.js";
import { say } from "./words.js";

const SHOWN_CITATIONS = 3;
const TAGGED_NEEDS = ["later", "vague"];

/**
 * What a line's elements depend on, beside its row or change.
 * @param {Line} line
 */
export function lineSignature(line) {
  return [line.group, line.needs, isBreaking(line), state.other_languages].join();
}

/** @param {Line} line */
export function lineElement(line) {
  const { row, change } = line;
  const mark = element("input", { type: "checkbox", tabindex: "-1" });
  mark.setAttribute("aria-label", say("select_row"));
  const handle = element("span", { class: "handle", draggable: "true", title: say("drag") });
  const node = element(
    "div",
    { role: "row", class: `line ${row?.kind ?? "change"}`, tabindex: "-1", "data-id": line.id },
    element("div", { role: "gridcell", class: "gutter" }, handle, mark),
  );
  node.dataset.need = line.needs[0] ?? "";
  node.style.setProperty("--level", String(row?.level ?? 0));
  node.dataset.level = String(row?.level ?? 0);
  if (row) node.append(rowCell(line, row));
  if (change) node.append(changeCell(line, change));
  for (const language of state.other_languages) {
    if (change && line.group === "out") {
      node.append(element("div", { role: "gridcell", class: "reason" }, reasonOf(change)));
    } else node.append(translationCell(language, (row ?? change)?.translations?.[language]));
  }
  return node;
}

/**
 * @param {string} language
 * @param {import("./dom.js").Child[]} children
 */
export function cell(language, ...children) {
  return element("div", { role: "gridcell", class: "cell", lang: language }, ...children);
}

/** @param {Line} line */
function isBreaking(line) {
  return line.keys.some((key) => changeOf(key)?.breaking);
}

/**
 * @param {Line} line
 * @param {Row} row
 */
function rowCell(line, row) {
  return cell(
    state.language,
    withHtml(element("span", { class: "text" }), row.html),
    citations(row.cites),
    row.has_fold_mark && tag(say("folded")),
    isBreaking(line) && tag(say("need_breaking"), "urgent"),
    line.needs.includes("vague") && tag(say("need_vague"), "warning"),
    row.unreviewed && unreviewedDot(),
    ...row.flags.map((text) => problem(say("flag", { text }))),
    ...row.unknown.map((reference) => problem(say("unknown", { reference }))),
    row.code && element("pre", {}, row.code),
  );
}

/** @param {string} text */
function problem(text) {
  return element("span", { class: "problem" }, text);
}

/** @param {string[]} keys */
function citations(keys) {
  if (!keys.length) return null;
  let text = say("cites", { count: keys.length });
  if (keys.length <= SHOWN_CITATIONS) text = keys.map((key) => changeOf(key)?.reference).join(" ");
  return element("span", { class: "cites" }, text);
}

/**
 * @param {Line} line
 * @param {Change} change
 */
function changeCell(line, change) {
  const needs = line.needs.filter((need) => TAGGED_NEEDS.includes(need));
  const out = line.group === "out";
  return cell(
    state.language,
    titleText(change.title),
    element("span", { class: "cites" }, change.reference),
    change.breaking && tag(say("need_breaking"), "urgent"),
    ...needs.map((need) => tag(say(`need_${need}`), "warning")),
    out && !state.other_languages.length && element("div", { class: "reason" }, reasonOf(change)),
  );
}

/**
 * @param {string} language
 * @param {Translation | undefined} translation
 */
function translationCell(language, translation) {
  if (!translation) return cell(language);
  const text = element("span", { class: "text" }, translation.text);
  if (translation.html) withHtml(text, translation.html);
  const node = cell(language, text);
  node.dataset.state = translation.state;
  if (translation.state === "done" || translation.state === "same") return node;
  if (translation.state === "unreviewed") node.append(unreviewedDot());
  else node.append(tag(say(`translation_${translation.state}`), "warning"));
  if (translation.state === "outdated" && translation.previous) {
    const previous = say("translation_previous", { text: translation.previous });
    node.append(element("span", { class: "previous" }, previous));
  }
  return node;
}

/**
 * Why a change is not in the notes.
 * @param {Change} change
 */
export function reasonOf(change) {
  if (change.state === "hidden") return say("reason_hidden");
  if (change.state === "excluded") return say("reason_excluded", { rule: change.reason });
  return say(`reason_${change.reason}`);
}

/** Most of a draft is unreviewed, and a word on each line would drown the text. */
function unreviewedDot() {
  const label = say("need_unreviewed");
  return element("span", { class: "dot", role: "img", "aria-label": label, title: label });
}
