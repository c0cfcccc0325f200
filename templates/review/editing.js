// What can be typed: a line in any language, a new block, an upgrade note and the release's name.

/** @import { Action, Line } from "./types.js" */
import { nodeOf } from "./document.js";
import { byId, element } from "./dom.js";
import { openEditor } from "./editor.js";
import { cell } from "./line.js";
import { selection } from "./selection.js";
import { currentId, whenSaved } from "./server.js";
import { changeOf, lines, state } from "./store.js";

/**
 * @param {string} id
 * @param {string} language
 * @param {boolean} isBeingReworded its translations are outdated, though the page has yet to hear so
 */
export function editLine(id, language = state.language, isBeingReworded = false) {
  const line = lines.get(currentId(id));
  const host = line && nodeOf(line.id)?.querySelector(`.cell[lang="${CSS.escape(language)}"]`);
  if (!line || line.group === "out" || !(host instanceof HTMLElement)) return;
  const languages = [state.language, ...state.other_languages];
  const following = languages[(languages.indexOf(language) + 1) % languages.length];
  const goOn = (/** @type {boolean} */ isSaving) =>
    editLine(id, following, isSaving && language === state.language);
  const read = () => {
    const now = lines.get(currentId(id));
    return now && textAndAction(now, language).text;
  };
  // The server itself refuses to reword a row that has changed.
  const isReworded = line.row && language === state.language;
  const edit = textAndAction(line, language);
  openEditor({
    host,
    language,
    onTab: following === language ? undefined : goOn,
    read: isReworded ? undefined : read,
    ...edit,
    isOutdated: edit.isOutdated || isBeingReworded,
  });
}

/**
 * @param {Line} line
 * @param {string} language
 * @returns {{text: string, action: Action, asNew?: Action, isOutdated?: boolean}}
 */
function textAndAction({ id, row, change }, language) {
  if (language !== state.language) {
    const translation = (row ?? change)?.translations?.[language];
    const subject = row ? { row: id } : { change: id, field: "title" };
    return {
      text: translation?.text ?? "",
      action: { type: "translate", language, ...subject },
      isOutdated: translation?.state === "outdated",
    };
  }
  if (!row) return { text: change?.title ?? "", action: { type: "title", change: id } };
  const after = state.order[state.order.indexOf(id) - 1] ?? null;
  const asNew = { type: "insert", kind: row.kind, level: row.level, cites: row.cites, after };
  return { text: row.text, action: { type: "reword", row: id }, asNew };
}

/**
 * Type a new block below the cursor. A new topic goes after the cursor's topic.
 * @param {"item" | "heading" | "paragraph"} kind
 */
export function addBlock(kind) {
  const line = lines.get(selection.cursor);
  let after = line?.row ? line.id : (state.order.at(-1) ?? null);
  let level = 1;
  const topic = line?.row?.kind === "heading" ? line.id : line?.topics.at(-1);
  if (kind === "heading" && topic) {
    level = state.rows[topic].level;
    after = state.order.findLast((id) => lines.get(id)?.topics.includes(topic)) ?? topic;
  }
  const host = cell(state.language);
  const node = element("div", { class: `line ${kind}` }, element("div"), host);
  const neighbour = after ? nodeOf(after) : undefined;
  if (neighbour?.isConnected) neighbour.after(node);
  else byId("rows").prepend(node);
  /** @type {Action} */
  const action = { type: "insert", kind, cites: [], after };
  if (kind === "heading") action.level = level;
  const [other] = state.other_languages;
  const translate = async () => {
    const known = new Set(state.order);
    await whenSaved();
    if (lines.get(selection.cursor)?.row && !known.has(selection.cursor))
      editLine(selection.cursor, other);
  };
  const onTab = other ? translate : undefined;
  openEditor({ host, text: "", language: state.language, action, asNew: action, onTab });
}

/**
 * @param {string} key
 * @param {HTMLElement} host
 * @param {string} language
 */
export function editNote(key, host, language = state.language) {
  if (language === state.language) {
    const read = () => changeOf(key)?.note ?? "";
    const action = { type: "note", change: key };
    return openEditor({ host, language, action, read, text: read(), mayBeEmpty: true });
  }
  const read = () => changeOf(key)?.note_translations[language]?.text ?? "";
  const action = { type: "translate", change: key, field: "note", language };
  const isOutdated = changeOf(key)?.note_translations[language]?.state === "outdated";
  openEditor({ host, language, action, read, text: read(), isOutdated });
}

/**
 * @param {string} key
 * @param {HTMLElement} host
 */
export function editTitle(key, host) {
  const read = () => changeOf(key)?.title ?? "";
  const action = { type: "title", change: key };
  openEditor({ host, language: state.language, action, read, text: read() });
}

/** @param {string} language */
export function editName(language = state.language) {
  const read = () => state.name[language] ?? "";
  const action = { type: "name", language };
  openEditor({ host: byId("name"), language, action, read, text: read(), mayBeEmpty: true });
}
