// What still needs a person.

/** @import { Change, Row, State, Translation } from "./types.js" */

/** The most urgent first. Each has the word `need_NAME`. */
export const NEEDS = [
  "flagged",
  "breaking",
  "later",
  "uncited",
  "vague",
  "unreviewed",
  "outdated",
  "missing",
  "translation",
];

/** @type {Record<string, string>} */
const TRANSLATION_NEEDS = { missing: "missing", outdated: "outdated", unreviewed: "translation" };

/**
 * @param {Row} row
 * @param {State} state
 */
export function rowNeeds(row, state) {
  const needs = translationNeeds(row.translations);
  const changes = row.cites.flatMap((key) => state.changes[key] ?? []);
  const breaking = changes.filter((change) => change.breaking);
  if (row.flags.length || row.unknown.length) needs.push("flagged");
  if (row.unreviewed) needs.push("unreviewed");
  if (row.unreviewed && breaking.length) needs.push("breaking");
  // No open text explains it, so the list of breaking changes has only its title.
  if (row.folded && breaking.some((change) => !change.note)) needs.push("breaking");
  // Only an open topic keeps a later change out of the list below the text.
  if (row.folded && changes.some((change) => change.later)) needs.push("later");
  // An upgrade note is printed under the bullet that warns of its change.
  if (row.warns)
    needs.push(...breaking.flatMap((each) => translationNeeds(each.note_translations)));
  if (!row.folded && changes.some((change) => change.vague && quotes(row, change.title))) {
    needs.push("vague");
  }
  return byUrgency(needs);
}

/**
 * Whether a bullet still has a title as a draft from the titles wrote it: alone, in a list or
 * after a scope.
 * @param {Row} row
 * @param {string} title
 */
function quotes(row, title) {
  const parts = row.text.replaceAll("\\", "").split(/; |；/);
  return parts.some((part) => part === title || part.endsWith(`: ${title}`));
}

/**
 * The needs of a change whose title and upgrade note are printed.
 * @param {Change} change
 */
export function printedNeeds(change) {
  const needs = [change.translations, change.note_translations].flatMap(translationNeeds);
  if (change.vague) needs.push("vague");
  return byUrgency(needs);
}

/**
 * The needs of a change that the text does not cite.
 * @param {Change} change
 * @param {State} state
 */
export function changeNeeds(change, state) {
  const listed = !state.has_notes || state.rest === "list";
  const open = listed || change.breaking || change.later;
  const needs = [];
  if (change.breaking && !change.note) needs.push("breaking");
  if (change.later) needs.push("later");
  if (!listed) needs.push("uncited");
  if (change.vague && state.rest === "fold") needs.push("vague");
  if (open) needs.push(...printedNeeds(change));
  return byUrgency(needs);
}

/** @param {Record<string, Translation>} translations */
function translationNeeds(translations = {}) {
  return Object.values(translations).flatMap((each) => TRANSLATION_NEEDS[each.state] ?? []);
}

/** @param {string[]} needs */
function byUrgency(needs) {
  return NEEDS.filter((need) => needs.includes(need));
}
